#include "worker/request_handler.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "host/host_arrays.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "runner/activity.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/loaded_case.hpp"
#include "suite/planning.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "worker/portable_fallback.hpp"
#include "worker/precompile.hpp"
#include "worker/protocol.hpp"
#include "worker/simulation.hpp"

namespace clbench {

WorkerResponse RequestHandler::handle_request(const WorkerRequest& request) {
  monitor_.begin_activity({.phase = Phase::planning});
  monitor_.set_active_case(0);
  monitor_.set_run_timeout(std::nullopt);
  if (!std::holds_alternative<EvaluateRequest>(request) &&
      !std::holds_alternative<PrecompileRequest>(request))
    evaluation_runner_.release_buffers();
  try {
    return std::visit(
        [&](const auto& alternative) -> WorkerResponse {
          auto outcome = handle(alternative);
          if (!outcome) return std::move(outcome).error();
          return *std::move(outcome);
        },
        request);
  } catch (const HostProgramError& error) {
    return error.get_failure();
  } catch (const InputError& error) {
    return CaseFailure{
        .status = Status::launch_error, .message = error.what(), .is_input_error = true};
  } catch (const std::bad_alloc&) {
    return make_fatal_failure(Status::skipped, "the host has too little free memory").error();
  } catch (const std::exception& error) {
    return make_fatal_failure(Status::crashed,
                              fmt::format("internal error in the worker: {}", error.what()))
        .error();
  }
}

Outcome<DeviceEnumeration> RequestHandler::handle(const ListDevicesRequest& request) {
  monitor_.begin_activity({.phase = Phase::loading_drivers, .timeout = default_timeout});
  DeviceEnumeration enumeration = driver_.list_devices([&](size_t platform_index) {
    monitor_.begin_activity({Phase::listing_platform, platform_index, default_timeout});
    return !std::ranges::contains(request.skipped_platforms, platform_index);
  });
  pool_.emplace(driver_, enumeration.devices, monitor_, host_memory_bytes_);
  return enumeration;
}

Outcome<SuitesLoaded> RequestHandler::handle(const LoadSuitesRequest& request) {
  suites_ = Suites(request.suites.begin(), request.suites.end());
  const auto runner = std::make_shared<HostRunner>([this] { monitor_.restart_timeout(); });
  for (Suite& suite : suites_) suite.set_host_runner(runner);
  return {};
}

Outcome<BuildResponse> RequestHandler::handle(const BuildProgramRequest& request) {
  const Program program = request.build.make_program();
  const DeviceContext context = CLBENCH_TRY(get_pool().open_device(request.device));
  const BuildResult build = CLBENCH_TRY(build_program(context, program, request.build.timeout));
  BuildResponse response{build.info};
  if (request.build.needs_binary)
    response.binary = CLBENCH_TRY(context.session.get_binary(program));
  return response;
}

Outcome<std::vector<SupportedImageFormat>> RequestHandler::handle(
    const ListImageFormatsRequest& request) {
  return get_pool().open_device(request.device).and_then([](const DeviceContext& context) {
    return context.session.list_image_formats();
  });
}

Outcome<CaseReport> RequestHandler::handle(const RunCaseRequest& request) {
  return run_case_with_fallback(get_pool(), make_task(request.benchmark_case, request.device));
}

Outcome<CaseReport> RequestHandler::handle(const EvaluateRequest& request) {
  monitor_.set_run_timeout(request.run_timeout);
  return evaluation_runner_.evaluate_case(
      get_pool(), make_task(request.benchmark_case, request.device), request.best_time);
}

Outcome<RunFinished> RequestHandler::handle(const PrecompileRequest& request) {
  const Settings& settings = request.benchmark_case.settings;
  // Without a runner, planning starts no generator, and the generated inputs are not available.
  Suite suite = suites_.at(request.benchmark_case.suite_index);
  suite.set_host_runner(nullptr);
  Plan plan = plan_case(suite, request.benchmark_case, get_pool().get_devices().at(request.device));
  const auto* kernels = std::get_if<KernelBenchmarkSpec>(
      &suite.get_spec().benchmarks.at(request.benchmark_case.benchmark_index).form);
  if (kernels && kernels->generator) {
    for (Buffer& buffer : plan.buffers) buffer.initial_values.reset();
  }
  const DeviceContext context = CLBENCH_TRY(get_pool().open_device(request.device));
  CLBENCH_TRY(check_resource_limits(plan, context.device, context.host_memory_bytes));
  if (request.is_build_only) {
    CLBENCH_TRY(build_program(context, plan.program, settings.timeout));
  } else {
    CLBENCH_TRY(precompile_plan(context, std::move(plan), settings));
  }
  return {};
}

Outcome<InterleavedResult> RequestHandler::handle(const InterleavedRequest& request) {
  std::vector<CaseTask> tasks;
  for (const Case& benchmark_case : request.cases)
    tasks.push_back(make_task(benchmark_case, request.device));
  return measure_interleaved_with_fallback(get_pool(), std::move(tasks), request.options);
}

Outcome<RunFinished> RequestHandler::handle(const SaveSnapshotRequest& request) {
  const Case& benchmark_case = request.benchmark_case;
  Plan plan =
      plan_case(suites_.at(benchmark_case.suite_index), benchmark_case, request.planned_device);
  const DeviceContext context = CLBENCH_TRY(get_pool().open_device(request.planned_device.index));
  CLBENCH_TRY(save_snapshot(context, std::move(plan), benchmark_case.settings, request.snapshot));
  return {};
}

Outcome<RunFinished> RequestHandler::handle(const SimulateRequest& request) {
  const std::vector<DeviceInfo>& devices = get_pool().get_devices();
  if (devices.empty() || !devices.front().is_simulator)
    return make_failure(Status::skipped, "the `oclgrind` launcher did not provide its device");
  const Case& benchmark_case = request.benchmark_case;
  DeviceInfo planned_device = request.planned_device;
  planned_device.is_simulator = true;
  Plan plan = plan_case(suites_.at(benchmark_case.suite_index), benchmark_case, planned_device);
  // A pool of its own opens the device again, with the detectors of this request.
  set_simulation_environment(request.options);
  DevicePool pool(driver_, devices, monitor_, host_memory_bytes_);
  const DeviceContext context = CLBENCH_TRY(pool.open_device(0));
  CLBENCH_TRY(simulate_plan(context, std::move(plan), benchmark_case.settings, request.options));
  return {};
}

DevicePool& RequestHandler::get_pool() {
  if (!pool_) throw std::logic_error("a request came before the devices were listed");
  return *pool_;
}

CaseTask RequestHandler::make_task(const Case& benchmark_case, size_t device) {
  const auto make_plan = [this, benchmark_case, device](const Settings& settings) {
    Case seeded_case = benchmark_case;
    seeded_case.settings = settings;
    Plan plan = plan_case(suites_.at(seeded_case.suite_index), seeded_case,
                          get_pool().get_devices().at(device));
    if (!seeded_case.saves_outputs) {
      for (Buffer& buffer : plan.buffers) buffer.save.reset();
    }
    return plan;
  };
  return {make_case_identity(suites_, benchmark_case, device), make_plan, benchmark_case.is_stored};
}

}  // namespace clbench
