#include "cli/exit_code.hpp"

#include <algorithm>

#include "plan/status.hpp"
#include "results/case_failure.hpp"
#include "results/comparison.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"

namespace clbench {

ExitCode get_exit_code(const Run& run) {
  const auto fails_run = [&](const CaseResult& result) {
    if (result.value_indexes.empty()) return has_failed(result);
    return result.status != Status::skipped &&
           std::ranges::none_of(run.tuning_results, [&](const TuningResult& tuning) {
             return tuning.group == result.group && tuning.device == result.device;
           });
  };
  if (run.interrupted || std::ranges::any_of(run.cases, fails_run)) return ExitCode::failed;
  const bool lacks_winner =
      run.tuning_results.size() < run.searches.size() &&
      std::ranges::any_of(
          run.cases, [](const CaseResult& result) { return !result.value_indexes.empty(); });
  return !lacks_winner && std::ranges::any_of(run.cases, has_run, &CaseResult::status)
             ? ExitCode::ok
             : ExitCode::no_device;
}

ExitCode get_exit_code(const Comparison& comparison) {
  if (std::ranges::contains(comparison.cases, Verdict::failed, &ComparedCase::verdict))
    return ExitCode::failed;
  if (comparison.fails()) return ExitCode::regressed;
  return comparison.has_decided_cases() ? ExitCode::ok : ExitCode::no_device;
}

}  // namespace clbench
