#include "runner/case_result.hpp"

#include <algorithm>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "plan/timing.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "runner/timing.hpp"

namespace clbench {
namespace {

// The checks of the failed run replace the earlier ones of the same buffers.
std::vector<Check> merge_checks(std::vector<Check> checks,
                                const std::vector<Check>& failed_checks) {
  std::erase_if(checks, [&](const Check& check) {
    return std::ranges::any_of(failed_checks, [&](const Check& failed) {
      return failed.buffer == check.buffer && failed.label == check.label;
    });
  });
  checks.insert(checks.end(), failed_checks.begin(), failed_checks.end());
  return checks;
}

void add_timing(const TimingResult& timing, CaseResult& result) {
  const bool is_on_host = timing.clock == ClockSource::host;
  const Summary time = summarize_samples(timing.samples_ns,
                                         is_on_host ? Nanoseconds() : timing.clock_info.resolution);
  result.time = time;
  result.samples_ns = timing.samples_ns;
  result.extra_samples_ns = timing.extra_samples_ns;
  result.clock = timing.clock;
  result.controls_ns = timing.controls_ns;
  result.steps = timing.steps;
  if (is_on_host)
    result.notes.push_back("timed with the host's clock, because " + timing.clock_info.problem);
  if (!timing.baseline) return;
  const Phases phases = result.phases.value_or(Phases());
  const double baseline_ns = timing.baseline->duration.count();
  result.cpu = {timing.baseline->name, baseline_ns, baseline_ns / time.median,
                baseline_ns / (time.median + (phases.upload + phases.download).count())};
}

}  // namespace

CaseResult make_case_result(const CaseIdentity& identity, const StageResults& stages) {
  const PreparationRecord& preparation = stages.preparation;
  CaseResult result{.id = identity.id,
                    .suite = identity.suite,
                    .suite_file = identity.suite_file,
                    .name = identity.name,
                    .workload = identity.workload,
                    .device = identity.device,
                    .params = identity.params,
                    .settings = identity.settings,
                    .status = Status::crashed,
                    .message = "internal error: the case ended without a verification",
                    .notes = stages.notes,
                    .phases = preparation.phases,
                    .device_bytes = preparation.device_bytes,
                    .work = preparation.work,
                    .build_log = preparation.build_log,
                    .build_options = preparation.build_options,
                    .source_hash = preparation.source_hash};
  if (const auto& verification = stages.verification) {
    result.status = verification->get_status();
    result.message = verification->vacuous_reason;
    result.checks = verification->checks;
    result.buffers = verification->fingerprints;
    if (result.phases) {
      result.phases->download = verification->download_duration;
      result.phases->check = verification->check_duration;
    }
  }
  if (const auto& failure = stages.failure) {
    result.status = has_run(failure->status) ? Status::crashed : failure->status;
    result.message = failure->message;
    result.checks = merge_checks(result.checks, failure->checks);
    if (!failure->build_log.empty()) result.build_log = failure->build_log;
  }
  if (stages.timing && has_run(result.status)) add_timing(*stages.timing, result);
  return result;
}

CaseResult make_failed_result(const CaseIdentity& identity, const CaseFailure& failure) {
  return make_case_result(identity, {.failure = failure});
}

}  // namespace clbench
