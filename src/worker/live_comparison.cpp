#include "worker/live_comparison.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/case.hpp"
#include "plan/status.hpp"
#include "results/comparison.hpp"
#include "results/interleaved.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "support/enum_names.hpp"
#include "worker/sanitizer.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

CaseResult check_alone(Case benchmark_case, size_t device, Supervisor& supervisor) {
  benchmark_case.settings.check_only = true;
  return supervisor.run_case(benchmark_case, device);
}

// Some failures show only after several runs, so this takes samples too.
CaseResult run_alone(Case benchmark_case, size_t device, Supervisor& supervisor) {
  benchmark_case.settings.samples = 0;
  benchmark_case.settings.max_time =
      std::min(benchmark_case.settings.max_time, Settings().max_time);
  benchmark_case.settings.cpu_baseline = false;
  return supervisor.run_case(benchmark_case, device);
}

void compare_after_failure(const CasePair& pair, const InterleavedFailure& interleaved,
                           size_t device, Supervisor& supervisor, Comparison& comparison) {
  const CaseResult candidate = run_alone(pair.candidate.value(), device, supervisor);
  if (is_failure(candidate.status)) {
    comparison.add_case({.candidate = &candidate});
    return;
  }
  const CaseResult baseline = run_alone(pair.baseline.value(), device, supervisor);
  std::optional<Obstacle> obstacle = pair.obstacle;
  if (has_run(baseline.status)) {
    const char* active_side = interleaved.active_case_index == 0 ? "OLD" : "NEW";
    obstacle = {
        NotComparedCause::interference,
        fmt::format("OLD and NEW each pass alone, but together {} ended as {}: {}", active_side,
                    get_name(interleaved.failure.status), interleaved.failure.message)};
  } else if (pair.shares_winner && !obstacle) {
    obstacle = {NotComparedCause::old_failed,
                "OLD is wrong with NEW's winner; give it its own with --old-tuned"};
  }
  comparison.add_case({.baseline = &baseline, .candidate = &candidate, .obstacle = obstacle});
}

void compare_both_sides(const CasePair& pair, size_t device, Supervisor& supervisor,
                        Comparison& comparison) {
  const Case& baseline_case = pair.baseline.value();
  const Case& candidate_case = pair.candidate.value();
  const InterleavedOutcome outcome =
      supervisor.measure_interleaved({baseline_case, candidate_case}, device,
                                     {InterleavedOptions::Purpose::gate, comparison.test});
  if (!outcome) {
    compare_after_failure(pair, outcome.error(), device, supervisor, comparison);
    return;
  }
  const CaseResult& baseline = outcome->results.at(0);
  CaseResult candidate = outcome->results.at(1);
  if (candidate_case.settings.soak > 1) {
    CaseResult soaked = check_alone(candidate_case, device, supervisor);
    if (!has_run(soaked.status)) candidate = std::move(soaked);
  }
  comparison.add_case({&baseline, &candidate, pair.obstacle, outcome->agreement, [&] {
                         return compare_paired_samples(baseline.samples_ns, candidate.samples_ns,
                                                       comparison.test);
                       }});
}

void compare_pair(const CasePair& pair, size_t device, Supervisor& supervisor,
                  Comparison& comparison) {
  if (pair.baseline && pair.candidate) {
    compare_both_sides(pair, device, supervisor, comparison);
  } else if (pair.candidate) {
    const CaseResult candidate = run_alone(*pair.candidate, device, supervisor);
    comparison.add_case({.candidate = &candidate, .obstacle = pair.obstacle});
  } else {
    const CaseResult baseline{.id = pair.get_id(), .device = device};
    comparison.add_case({.baseline = &baseline});
  }
}

// Only the candidate is sanitized: a defect in the baseline must not block its fix.
void sanitize_and_compare_pair(CasePair pair, size_t device, Supervisor& supervisor,
                               Comparison& comparison) {
  const Case& candidate_case = pair.candidate.value();
  const CaseResult checked = check_alone(candidate_case, device, supervisor);
  if (!should_sanitize(checked.status)) {
    compare_pair(pair, device, supervisor, comparison);
    return;
  }
  const SanitizerReport report = sanitize_case(candidate_case, device, supervisor);
  if (report.kind == SanitizerReport::Kind::defective) {
    const CaseResult candidate =
        supervisor.override_with_failure(candidate_case, checked, Status::wrong, report.message);
    comparison.add_case({.candidate = &candidate});
    return;
  }
  if (report.kind == SanitizerReport::Kind::incomplete && !pair.obstacle)
    pair.obstacle = {NotComparedCause::unverified_outputs, "NEW is " + report.message};
  compare_pair(pair, device, supervisor, comparison);
  std::string& message = comparison.cases.back().message;
  for (const std::string& note : report.notes) message += (message.empty() ? "" : "\n") + note;
}

}  // namespace

std::vector<CasePair> pair_cases(const std::vector<Case>& cases, size_t candidate_suite_index) {
  std::vector<CasePair> pairs;
  std::map<std::string, size_t> index_by_id;
  for (const Case& benchmark_case : cases) {
    const auto [entry, is_new] = index_by_id.try_emplace(benchmark_case.id, pairs.size());
    CasePair& pair = is_new ? pairs.emplace_back() : pairs[entry->second];
    (benchmark_case.suite_index == candidate_suite_index ? pair.candidate : pair.baseline) =
        benchmark_case;
    if (pair.baseline && pair.candidate) pair.baseline->settings = pair.candidate->settings;
  }
  return pairs;
}

void compare_live(const CasePair& pair, size_t device, Supervisor& supervisor,
                  Comparison& comparison) {
  if (pair.candidate && pair.candidate->settings.sanitize) {
    sanitize_and_compare_pair(pair, device, supervisor, comparison);
  } else {
    compare_pair(pair, device, supervisor, comparison);
  }
}

}  // namespace clbench
