#include "cli/winner_selection.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "plan/case.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "runner/case_result.hpp"
#include "support/stopwatch.hpp"
#include "tuning/final_round.hpp"
#include "worker/sanitizer.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

Outcome<> run_soak_and_sanitizer(Case candidate, size_t device, Supervisor& supervisor) {
  if (candidate.settings.soak == 1 && !candidate.settings.sanitize) return {};
  candidate.settings.check_only = true;
  const CaseResult result = run_and_sanitize_case(candidate, device, supervisor);
  if (result.status == Status::passed) return {};
  return std::unexpected(
      CaseFailure{.status = result.status, .message = result.message, .checks = result.checks});
}

// `round_duration` is the sum of the times of `case_count` cases.
void limit_sampling(Settings& settings, size_t case_count, Seconds round_duration, Seconds max_time,
                    const InterleavedOptions& options) {
  constexpr double min_round_count = 5;
  settings.max_time = std::min(settings.max_time * double(case_count), max_time);
  const double round_count = max_time / round_duration;
  if (settings.samples == 0 && round_count < double(options.test.get_min_round_count()))
    settings.samples = uint64_t(std::max(round_count, min_round_count));
}

}  // namespace

void select_winner(const TuningGroup& group, const std::function<Case(size_t)>& get_case,
                   const FinalRoundOptions& options, Supervisor& supervisor, Run& run) {
  std::set<size_t> verified_indexes;
  const auto measure = [&](const std::vector<size_t>& indexes,
                           const InterleavedOptions& interleaved_options) -> InterleavedOutcome {
    const size_t device = run.cases[indexes.front()].device;
    std::vector<Case> candidates;
    Seconds round_duration{};
    for (const size_t index : indexes) {
      Case& candidate = candidates.emplace_back(get_case(index));
      candidate.saves_outputs = false;
      round_duration += Nanoseconds(run.cases[index].time.value_or(Summary()).median);
      if (!options.runs_soak_and_sanitizer || verified_indexes.contains(index)) continue;
      if (const Outcome<> verified = run_soak_and_sanitizer(candidate, device, supervisor);
          !verified)
        return std::unexpected(InterleavedFailure{candidates.size() - 1, verified.error()});
      verified_indexes.insert(index);
    }
    for (Case& candidate : candidates) {
      limit_sampling(candidate.settings, indexes.size(), round_duration, options.max_time,
                     interleaved_options);
    }
    return supervisor.measure_interleaved(candidates, device, interleaved_options);
  };
  const FinalRoundOutcome outcome =
      select_best_configuration(group, run.cases, measure, options.max_candidate_count);

  for (const auto& [index, failure] : outcome.failures) {
    CaseResult& result = run.cases[index];
    CaseResult failed =
        make_failed_result(supervisor.get_identity(get_case(index), result.device), failure);
    failed.status = failure.status;  // which may be `unchecked`
    failed.build_options = std::move(result.build_options);
    failed.source_hash = std::move(result.source_hash);
    failed.group = std::move(result.group);
    failed.value_indexes = std::move(result.value_indexes);
    result = std::move(failed);
  }
  if (outcome.tuning_result) run.tuning_results.push_back(*outcome.tuning_result);
  run.notes.insert(run.notes.end(), outcome.notes.begin(), outcome.notes.end());
}

}  // namespace clbench
