#include "worker/sanitizer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "runner/loaded_case.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "support/unique_fd.hpp"
#include "worker/launch_sampling.hpp"
#include "worker/oclgrind_log.hpp"
#include "worker/protocol.hpp"
#include "worker/simulation.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

// Oclgrind's race detector takes about 50 bytes for each byte of a buffer.
constexpr size_t max_race_detection_bytes = size_t{2} << 20U;
constexpr double timeout_divisor = 10;
constexpr size_t max_cause_length = 300;

struct SimulationResult {
  Diagnostics defects;
  Outcome<> outcome;

  [[nodiscard]] bool is_clean() const { return defects.empty() && outcome; }
  [[nodiscard]] bool has_failed_with(Status status) const {
    return defects.empty() && !outcome && outcome.error().status == status;
  }
};

class CaseSanitizer {
 public:
  CaseSanitizer(const Case& benchmark_case, size_t device, Supervisor& supervisor)
      : case_(benchmark_case),
        supervisor_(supervisor),
        device_(supervisor.get_devices().at(device)) {
    device_.nvidia_capability = 0;  // Oclgrind runs only the portable form of a built-in kernel
    plan_ = supervisor.make_plan(case_, device_);
    inline_setup(plan_);
  }

  SanitizerReport sanitize() {
    const bool is_small = is_small_plan(plan_);
    SimulationResult result = is_small ? simulate({}) : SimulationResult();
    if (!has_sampled_read_back(plan_.steps)) {
      if (!is_small || result.has_failed_with(Status::timeout))
        result = simulate_sampled_launches();
    } else if (!is_small) {
      result.outcome =
          make_failure(Status::skipped, fmt::format("steps with a read-back are simulated in full, "
                                                    "with up to {} of buffers; use a smaller size",
                                                    format_bytes(max_race_detection_bytes)));
    }
    if (!result.defects.empty()) {
      return {SanitizerReport::Kind::defective, format_diagnostics(result.defects, plan_), notes_};
    }
    if (result.has_failed_with(Status::wrong))
      return {SanitizerReport::Kind::defective, result.outcome.error().message, notes_};
    if (result.outcome) return {SanitizerReport::Kind::clean, "", notes_};
    return {SanitizerReport::Kind::incomplete,
            "not sanitized: " + describe_failure(result.outcome.error())};
  }

 private:
  [[nodiscard]] Seconds get_time_limit() const {
    return get_driver_timeout(case_.settings) / timeout_divisor;
  }

  [[nodiscard]] std::string describe_failure(const CaseFailure& failure) const {
    if (failure.status == Status::timeout) {
      return fmt::format(
          "Oclgrind did not finish within {} s; use a smaller size, or raise --timeout, of which "
          "Oclgrind gets a tenth",
          get_time_limit().count());
    }
    return fmt::format("Oclgrind cannot {} the case: {}",
                       failure.status == Status::build_error ? "build" : "run",
                       truncate_text(failure.message, max_cause_length));
  }

  void add_note(const std::string& text) {
    const std::string note = "--sanitize: " + text;
    if (!contains(notes_, note)) notes_.push_back(note);
  }

  SimulationResult simulate_once(const SimulationOptions& options) {
    SimulateRequest request{device_, case_, options};
    request.benchmark_case.settings.timeout = get_time_limit();
    Supervisor& simulator = supervisor_.get_simulator();
    SimulationResult result{.outcome = simulator.simulate(request)};
    for (Diagnostic& diagnostic : simulator.take_diagnostics()) {
      // After a fatal error the buffers are incomplete, so later diagnostics may be false.
      if (diagnostic.kind == Diagnostic::Kind::fatal_error) {
        result.outcome = make_failure(Status::crashed, format_diagnostics({diagnostic}, plan_));
        break;
      }
      result.defects.push_back(std::move(diagnostic));
    }
    return result;
  }

  // Oclgrind's tracking of uninitialized values fails on some built-in functions, such as sincos.
  SimulationResult simulate(SimulationOptions options) {
    SimulationResult result = simulate_once(options);
    if (!result.has_failed_with(Status::crashed)) return result;
    options.detects_uninitialized_values = false;
    add_note("uninitialized values were not detected, because Oclgrind fails to track them here");
    return simulate_once(options);
  }

  // Races are detected on truncated buffers. Execution is exact up to the first access beyond
  // them, so only the races before that access count.
  SimulationResult detect_races_in_truncated_buffers(const Snapshot& snapshot, size_t max_bytes) {
    add_note(fmt::format(
        "data races were detected only until a work-group's first access beyond {} of a buffer",
        format_bytes(double(max_bytes))));
    SimulationResult result = simulate_once({snapshot, max_bytes, true, false});
    const auto first_invalid_access = std::ranges::find_if(result.defects, [](const auto& defect) {
      return defect.kind != Diagnostic::Kind::data_race;
    });
    if (first_invalid_access != result.defects.end()) result.outcome = {};
    result.defects.erase(first_invalid_access, result.defects.end());
    return result;
  }

  SimulationResult simulate_launch(const SampledLaunch& sample, const Snapshot& snapshot) {
    const std::set<size_t> buffer_indexes = sample.get_buffer_indexes();
    size_t total_bytes = 0;
    size_t image_bytes = 0;
    for (const size_t index : buffer_indexes) {
      const Buffer& buffer = plan_.buffers[index];
      total_bytes += buffer.get_byte_size();
      if (!buffer.image.empty()) image_bytes += buffer.get_byte_size();
    }
    const bool detects_races = total_bytes <= max_race_detection_bytes;
    SimulationResult result = simulate({.snapshot = snapshot, .detects_races = detects_races});
    if (detects_races || !result.outcome) return result;
    if (image_bytes > max_race_detection_bytes) {
      add_note(fmt::format("data races were not detected in a launch with over {} of images",
                           format_bytes(max_race_detection_bytes)));
      return result;
    }
    SimulationResult races = detect_races_in_truncated_buffers(
        snapshot, std::bit_floor(max_race_detection_bytes / buffer_indexes.size()));
    races.defects.insert(races.defects.end(), result.defects.begin(), result.defects.end());
    return races;
  }

  SimulationResult simulate_sampled_launches() {
    const std::vector<SampledLaunch> samples = sample_launches(plan_.steps);
    add_note(
        fmt::format("Oclgrind ran only the first and the last work-group of {}",
                    samples.size() == 1 ? "1 launch" : fmt::format("{} launches", samples.size())));
    const UniqueFd file(check_syscall(memfd_create("snapshot", MFD_CLOEXEC), "memfd_create"));
    for (size_t index = 0; index < samples.size(); ++index) {
      const Snapshot snapshot{index, fmt::format("/proc/{}/fd/{}", getpid(), file.get())};
      if (const Outcome<> saved = supervisor_.save_snapshot({device_, case_, snapshot}); !saved) {
        return {.outcome = make_failure(Status::crashed,
                                        "the device did not compute the inputs "
                                        "of a launch: " +
                                            saved.error().message)};
      }
      SimulationResult result = simulate_launch(samples[index], snapshot);
      if (!result.is_clean()) return result;
    }
    return {};
  }

  const Case& case_;
  Supervisor& supervisor_;
  DeviceInfo device_;
  Plan plan_;
  StringList notes_;
};

}  // namespace

SanitizerReport sanitize_case(const Case& benchmark_case, size_t device, Supervisor& supervisor) {
  return CaseSanitizer(benchmark_case, device, supervisor).sanitize();
}

CaseResult run_and_sanitize_case(const Case& benchmark_case, size_t device,
                                 Supervisor& supervisor) {
  CaseResult result = supervisor.run_case(benchmark_case, device);
  if (!benchmark_case.settings.sanitize || !should_sanitize(result.status)) return result;
  const SanitizerReport report = sanitize_case(benchmark_case, device, supervisor);
  if (report.kind == SanitizerReport::Kind::defective) {
    result =
        supervisor.override_with_failure(benchmark_case, result, Status::wrong, report.message);
  } else if (report.kind == SanitizerReport::Kind::incomplete && has_run(result.status)) {
    result.status = Status::unchecked;
    result.message = report.message + (result.message.empty() ? "" : "\n" + result.message);
  }
  result.notes.insert(result.notes.end(), report.notes.begin(), report.notes.end());
  return result;
}

}  // namespace clbench
