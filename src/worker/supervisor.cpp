#include "worker/supervisor.hpp"

#include <algorithm>
#include <cstddef>
#include <expected>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "runner/activity.hpp"
#include "runner/case_result.hpp"
#include "runner/case_runner.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/build_request.hpp"
#include "worker/oclgrind_log.hpp"
#include "worker/protocol.hpp"
#include "worker/worker_connection.hpp"

namespace clbench {
namespace {

std::string format_device_list(const std::vector<DeviceInfo>& devices) {
  StringList titles;
  for (const DeviceInfo& device : devices)
    titles.push_back(fmt::format("{}, driver {}", device.get_title(), device.driver));
  return titles.empty() ? "none" : join(titles, "; ");
}

}  // namespace

void Supervisor::terminate_worker() {
  if (!worker_) return;
  const int process_id = worker_->get_process_id();
  worker_.reset();
  std::error_code ignored;
  for (const Path& path : saved_files_)
    remove(AtomicFile::get_temporary_path(path, process_id), ignored);
}

template <class Request>
Outcome<typename Request::Response> Supervisor::exchange(const Request& request) try {
  const std::string message = CLBENCH_TRY(worker_->exchange(serialize_request(request)));
  auto response = deserialize_response(message);
  if (response) {
    if (auto* expected_response = std::get_if<typename Request::Response>(&*response))
      return std::move(*expected_response);
    if (auto* failure = std::get_if<CaseFailure>(&*response))
      return std::unexpected(std::move(*failure));
  }
  return make_fatal_failure(
      Status::crashed,
      fmt::format(
          "invalid response from the worker ({}: {}); a kernel may have written out of bounds",
          format_count(message.size(), "byte"),
          response ? "it answers another request" : response.error()));
} catch (const Interrupted&) {
  terminate_worker();  // its response would be taken for that of the next request
  throw;
}

Outcome<> Supervisor::start_worker() {
  while (!worker_) {
    worker_ = spawn_worker_();
    has_sent_suites_ = false;
    const Outcome<DeviceEnumeration> enumeration = exchange(ListDevicesRequest{skipped_platforms_});
    worker_->take_printf_output();
    if (!enumeration) {
      const Activity activity = worker_->get_activity();
      terminate_worker();
      if (devices_ || activity.phase != Phase::listing_platform || !activity.number ||
          std::ranges::contains(skipped_platforms_, *activity.number)) {
        return std::unexpected(enumeration.error());
      }
      skipped_platforms_.push_back(*activity.number);
      problems_.push_back("a platform is left out: " + enumeration.error().message);
    } else if (!devices_) {
      devices_ = enumeration->devices;
      problems_.insert(problems_.end(), enumeration->problems.begin(), enumeration->problems.end());
    } else if (format_device_list(enumeration->devices) != format_device_list(*devices_)) {
      // An index would now name another device, whose times would be recorded under the old name.
      terminate_worker();
      return make_failure(
          Status::crashed,
          fmt::format("the devices changed when the worker was restarted, from [{}] to [{}]",
                      format_device_list(*devices_), format_device_list(enumeration->devices)));
    }
  }
  return {};
}

const std::vector<DeviceInfo>& Supervisor::get_devices() {
  if (!devices_) {
    if (const Outcome<> started = start_worker(); !started) {
      problems_.push_back(
          started.error().message +
          "; to find the faulty driver, point OCL_ICD_VENDORS at one .icd file at a time");
    }
  }
  return devices_ ? *devices_ : devices_.emplace();
}

template <class Request>
Outcome<typename Request::Response> Supervisor::send_request(const Request& request) {
  const auto send_suites = [&]() -> Outcome<> {
    if (has_sent_suites_ || suites_.empty()) return {};
    LoadSuitesRequest load_request;
    for (const Suite& suite : suites_) load_request.suites.push_back(suite.get_source());
    return exchange(load_request).transform([&](SuitesLoaded /*response*/) {
      has_sent_suites_ = true;
    });
  };
  auto outcome = start_worker().and_then(send_suites).and_then([&] { return exchange(request); });
  printf_output_ = worker_ ? worker_->take_printf_output() : "";
  diagnostics_ = worker_ ? worker_->take_diagnostics() : Diagnostics();
  active_case_index_ = worker_ ? worker_->get_active_case() : 0;
  final_phase_ = worker_ ? worker_->get_activity().phase : Phase::idle;
  if (!outcome) {
    has_met_input_error_ |= outcome.error().is_input_error;
    if (outcome.error().requires_worker_restart) terminate_worker();
  }
  return outcome;
}

Outcome<BuildResponse> Supervisor::build(const BuildRequest& request, size_t device) {
  return send_request(BuildProgramRequest{device, request});
}

Outcome<std::vector<SupportedImageFormat>> Supervisor::list_image_formats(size_t device) {
  return send_request(ListImageFormatsRequest{device});
}

void Supervisor::set_suites(Suites suites, std::vector<Path> saved_files) {
  suites_ = std::move(suites);
  saved_files_ = std::move(saved_files);
  has_sent_suites_ = false;
  simulator_.reset();
}

Plan Supervisor::make_plan(const Case& benchmark_case, const DeviceInfo& device) const {
  return plan_case(suites_.at(benchmark_case.suite_index), benchmark_case, device);
}

std::optional<CaseFailure> Supervisor::find_diagnosed_failure(const Case& benchmark_case,
                                                              size_t device) const {
  if (diagnostics_.empty()) return std::nullopt;
  const bool is_fatal_error = diagnostics_.front().kind == Diagnostic::Kind::fatal_error;
  return CaseFailure{.status = is_fatal_error ? Status::crashed : Status::wrong,
                     .message = format_diagnostics(
                         diagnostics_, make_plan(benchmark_case, devices_.value().at(device)))};
}

CaseResult Supervisor::override_with_failure(const Case& benchmark_case, const CaseResult& result,
                                             Status status, const std::string& message) const {
  CaseResult failed = make_failed_result(
      get_identity(benchmark_case, result.device),
      {.status = status,
       .message = is_failure(result.status) ? message + '\n' + result.message : message,
       .build_log = result.build_log,
       .checks = result.checks});
  failed.work = result.work;
  failed.printf_output = result.printf_output;
  failed.build_options = result.build_options;
  failed.source_hash = result.source_hash;
  return failed;
}

void Supervisor::record_build_duration(const CaseResult& result) {
  if (result.phases)
    longest_build_duration_ = std::max(longest_build_duration_, result.phases->build);
}

template <class Request>
CaseResult Supervisor::request_case_result(const Request& request) {
  const Case& benchmark_case = request.benchmark_case;
  const size_t device = request.device;
  Outcome<CaseReport> report = send_request(request);
  if (report && report->requires_worker_restart) terminate_worker();
  CaseResult result =
      report ? std::move(report->result)
             : make_failed_result(get_identity(benchmark_case, device), report.error());
  result.printf_output = std::move(printf_output_);
  record_build_duration(result);
  if (const auto failure = find_diagnosed_failure(benchmark_case, device))
    return override_with_failure(benchmark_case, result, failure->status, failure->message);
  return result;
}

CaseResult Supervisor::run_case(const Case& benchmark_case, size_t device) {
  return request_case_result(RunCaseRequest{device, benchmark_case});
}

CaseResult Supervisor::evaluate_case(const EvaluateRequest& request) {
  return request_case_result(request);
}

Outcome<> Supervisor::precompile(const PrecompileRequest& request) {
  return send_request(request).transform([](RunFinished /*response*/) {});
}

InterleavedOutcome Supervisor::measure_interleaved(const std::vector<Case>& cases, size_t device,
                                                   const InterleavedOptions& options) {
  Outcome<InterleavedResult> outcome = send_request(InterleavedRequest{device, cases, options});
  const size_t case_index = std::min(active_case_index_, cases.size() - 1);
  if (auto failure = find_diagnosed_failure(cases[case_index], device))
    outcome = std::unexpected(*std::move(failure));
  if (outcome) {
    for (const CaseResult& result : outcome->results) record_build_duration(result);
  }
  return std::move(outcome).transform_error(
      [&](CaseFailure failure) { return InterleavedFailure{case_index, std::move(failure)}; });
}

Supervisor& Supervisor::get_simulator() {
  if (!simulator_) {
    simulator_ = std::make_unique<Supervisor>(spawn_simulator_);
    simulator_->set_suites(suites_, {});
  }
  return *simulator_;
}

Outcome<> Supervisor::save_snapshot(const SaveSnapshotRequest& request) {
  return send_request(request).transform([](RunFinished /*response*/) {});
}

Outcome<> Supervisor::simulate(const SimulateRequest& request) {
  const Outcome<RunFinished> outcome = send_request(request);
  // An invalid access or a fatal error may have corrupted the simulator's own state.
  if (!diagnostics_.empty()) terminate_worker();
  return outcome.transform([](RunFinished /*response*/) {});
}

}  // namespace clbench
