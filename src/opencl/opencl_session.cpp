#include "opencl/opencl_session.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "opencl/api.hpp"
#include "opencl/compiler.hpp"
#include "opencl/context.hpp"
#include "opencl/harness.hpp"
#include "opencl/image.hpp"
#include "opencl/opencl_execution.hpp"
#include "opencl/session.hpp"
#include "opencl/staged_copier.hpp"
#include "opencl/timestamp_validator.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/signature.hpp"
#include "support/lru_cache.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

constexpr size_t max_cached_programs = 32;

class OpenClSession final : public Session {
 public:
  OpenClSession(const DeviceInfo& device_info, const cl::Device& handle)
      : context_(device_info, handle),
        compiler_(context_),
        timestamps_(Nanoseconds(
            std::max<size_t>(handle.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>(), 1))) {}

  Outcome<BuildInfo> build(const Program& program) override {
    return translate_driver_errors([&] {
      return compile(program).transform([](const auto& compiled) { return compiled->info; });
    });
  }

  Outcome<std::string> get_binary(const Program& program) override {
    return translate_driver_errors([&]() -> Outcome<std::string> {
      const auto compiled = CLBENCH_TRY(compile(program));
      const auto bytes = compiled->program.getInfo<CL_PROGRAM_BINARIES>().at(0);
      return std::string(bytes.begin(), bytes.end());
    });
  }

  Outcome<std::unique_ptr<Execution>> load(const ExecutionPlan& plan,
                                           bool has_guard_zones) override {
    return translate_driver_errors([&]() -> Outcome<std::unique_ptr<Execution>> {
      DeviceResources* resources = CLBENCH_TRY(get_resources());
      auto compiled = CLBENCH_TRY(compile_for_execution(plan.program));
      return load_execution(*resources, plan, std::move(compiled), has_guard_zones);
    });
  }

  Outcome<std::vector<SupportedImageFormat>> list_image_formats() override {
    return translate_driver_errors([&]() -> Outcome<std::vector<SupportedImageFormat>> {
      return query_image_formats(context_);
    });
  }

  Outcome<> calibrate_clock() override {
    return translate_driver_errors([&] {
      return get_resources().transform([&](DeviceResources* resources) {
        timestamps_.calibrate([&](uint32_t iteration_count) {
          return time_command([&] { return resources->harness.spin(iteration_count); });
        });
      });
    });
  }

  [[nodiscard]] ClockInfo get_clock_info() const override {
    return {timestamps_.get_problem(), timestamps_.get_resolution()};
  }

  Outcome<std::map<std::string, Nanoseconds>> run_control_kernels() override {
    return translate_driver_errors([&] {
      return get_resources().transform([&](DeviceResources* resources) {
        const auto time_control = [&](cl::Event (Harness::*run_control)()) {
          const ClockReading reading =
              time_command([&] { return (resources->harness.*run_control)(); });
          return timestamps_.validate(reading).value_or(reading.host);
        };
        return std::map<std::string, Nanoseconds>{
            {"compute", time_control(&Harness::run_compute_control)},
            {"memory", time_control(&Harness::run_memory_control)}};
      });
    });
  }

 private:
  using CompileOutcome = Outcome<std::shared_ptr<const CompiledProgram>>;

  // Failed builds are cached too: a sweep over launch sizes compiles a faulty source once.
  CompileOutcome compile(const Program& program) {
    const CompileOutcome outcome = programs_.get_or_create(program.get_cache_key(), [&] {
      return compiler_.compile(program).transform([](CompiledProgram compiled) {
        return std::make_shared<const CompiledProgram>(std::move(compiled));
      });
    });
    size_t count = 0;
    programs_.evict_if([&](const std::string& /*key*/, const CompileOutcome& /*program*/) {
      return ++count > max_cached_programs;
    });
    return outcome;
  }

  // No two executions share program-scope variables.
  CompileOutcome compile_for_execution(const Program& program) {
    auto compiled = CLBENCH_TRY(compile(program));
    if (!compiled->has_program_variables) return compiled;
    const std::string program_key = program.get_cache_key();
    if (executed_program_keys_.insert(program_key).second) return compiled;
    programs_.evict_if([&](const std::string& key, const CompileOutcome& /*program*/) {
      return key == program_key;
    });
    return compile(program);
  }

  // The harness is built at its first use, which `clbench build` never reaches.
  Outcome<DeviceResources*> get_resources() {
    if (!resources_) {
      auto compiled = CLBENCH_TRY(compiler_.compile(make_harness_program(context_.device_info))
                                      .transform_error(prefix_message(
                                          "clbench's own kernels do not build on this device: ")));
      resources_ = std::make_unique<DeviceResources>(DeviceResources{
          context_, Harness(context_, std::move(compiled)), StagedCopier(context_), timestamps_});
    }
    return resources_.get();
  }

  ClockReading time_command(const std::function<cl::Event()>& enqueue_command) const {
    const Stopwatch stopwatch;
    const cl::Event event = enqueue_command();
    context_.queue.finish();
    const Nanoseconds host_duration = stopwatch.get_elapsed();
    return {get_event_duration(event, event), host_duration};
  }

  Context context_;
  Compiler compiler_;
  TimestampValidator timestamps_;
  std::unique_ptr<DeviceResources> resources_;
  LruCache<CompileOutcome> programs_;
  std::set<std::string> executed_program_keys_;  // of those with program-scope variables
};

}  // namespace

std::unique_ptr<Session> make_opencl_session(const DeviceInfo& device_info,
                                             const cl::Device& handle) {
  return std::make_unique<OpenClSession>(device_info, handle);
}

}  // namespace clbench
