#include "cli/capture_backend.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "capture/application.hpp"
#include "capture/replay.hpp"
#include "capture/suite_builder.hpp"
#include "capture/suite_text.hpp"
#include "capture/trace_format.hpp"
#include "cli/console.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "suite/evaluation.hpp"
#include "suite/expand.hpp"
#include "suite/planning.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "worker/build_request.hpp"
#include "worker/protocol.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

// Every sample is checked, so more samples find more of the outputs that vary.
Settings make_replay_settings(const TracedLaunch& launch, ReplayMode mode) {
  constexpr Seconds sampling_time{0.1};
  constexpr double max_sample_count = 30;
  const Seconds launch_time = Nanoseconds(double(std::max<uint64_t>(launch.time_ns, 1)));
  return {.cache = CacheMode::hot,
          .samples = uint64_t(std::clamp(sampling_time / launch_time, 1.0, max_sample_count)),
          .timeout = default_timeout + 10 * launch_time,
          .check_only = mode == ReplayMode::hash_outputs};
}

class WorkerCaptureBackend final : public CaptureBackend {
 public:
  WorkerCaptureBackend(Path suite_directory, InterruptCounter& interrupts)
      : suite_directory_(std::move(suite_directory)), interrupts_(interrupts) {}

  std::expected<BuildInfo, std::string> build_program(const ProgramSpec& program,
                                                      const TracedLaunch& launch) override {
    constexpr Seconds build_timeout{600};
    constexpr size_t max_log_length = 600;
    if (interrupts_.count_later_interrupts() > 1) return std::unexpected("clbench was interrupted");
    if (interrupts_.get_signal() != 0 && !std::exchange(has_logged_interrupt_, true))
      log_note(
          "finishing the suite; further interrupts skip the replay, then the remaining kernels");
    // The signatures rarely depend on the device, so another one can stand in.
    const DeviceInfo* device = find_device(launch);
    const std::vector<DeviceInfo>& devices = supervisor_.get_devices();
    if (devices.empty()) return std::unexpected("clbench finds no device to build its program on");

    BuildRequest request{.options = program.options ? evaluate_text(*program.options, {}) : "",
                         .timeout = build_timeout};
    for (const TextSpec& source : program.sources)
      request.files.push_back(suite_directory_ / source.text);
    for (const auto& define : program.defines)
      request.defines.push_back(define.name + '=' + evaluate_text(define.spec, {}));
    Progress progress(1);
    progress.begin_step("building " + launch.kernel_name);
    const Outcome<BuildResponse> response =
        supervisor_.build(request, (device ? *device : devices.front()).index);
    if (response) return response->info;
    return std::unexpected("its captured source does not build: " +
                           truncate_text(response.error().message, max_log_length));
  }

  ReplayResult replay_suite(const SuiteSpec& suite, const TracedLaunch& launch,
                            ReplayMode mode) override {
    if (interrupts_.count_later_interrupts() > 0)
      return {Status::skipped, "not replayed, because clbench was interrupted"};
    const DeviceInfo* device = find_device(launch);
    if (!device) {
      return {Status::skipped,
              fmt::format("not replayed, because clbench does not find the device {}",
                          launch.device_name)};
    }
    Progress progress(1);
    progress.begin_step("replaying " + launch.kernel_name);
    try {
      const Suites suites{Suite({"suite.json", format_suite(suite), suite_directory_})};
      std::vector<Case> cases =
          expand_cases(suites, {.defaults = make_replay_settings(launch, mode)});
      cases.front().is_stored = mode == ReplayMode::hash_outputs;
      supervisor_.set_suites(suites, check_cases(suites, cases, 1, {}));
      return make_replay_result(supervisor_.run_case(cases.front(), device->index));
    } catch (const InputError& error) {
      return {Status::launch_error, error.what()};
    }
  }

 private:
  static ReplayResult make_replay_result(const CaseResult& result) {
    ReplayResult replay{result.status, result.message};
    for (const Check& check : result.checks) {
      if (check.stats.mismatch_count > 0) replay.mismatched_buffers.insert(check.buffer);
    }
    for (const BufferFingerprint& buffer : result.buffers) {
      if (!buffer.output_hash.empty()) replay.output_hashes[buffer.name] = buffer.output_hash;
    }
    return replay;
  }

  const DeviceInfo* find_device(const TracedLaunch& launch) {
    const std::vector<DeviceInfo>& devices = supervisor_.get_devices();
    const auto found = std::ranges::find_if(devices, [&](const DeviceInfo& device) {
      return device.name == boost::trim_copy(launch.device_name) &&
             device.platform == boost::trim_copy(launch.platform_name);
    });
    return found == devices.end() ? nullptr : &*found;
  }

  Path suite_directory_;
  InterruptCounter& interrupts_;
  Supervisor supervisor_;
  bool has_logged_interrupt_ = false;
};

}  // namespace

std::unique_ptr<CaptureBackend> make_capture_backend(const Path& suite_directory,
                                                     InterruptCounter& interrupts) {
  return std::make_unique<WorkerCaptureBackend>(suite_directory, interrupts);
}

}  // namespace clbench
