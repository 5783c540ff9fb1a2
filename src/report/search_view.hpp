// Joins a search of a run with its evaluations and its winner.
#pragma once

#include <string>
#include <vector>

#include "data/number.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {

// Points into a Run.
struct SearchView {
  const SearchRecord* record = nullptr;
  const TuningResult* winner = nullptr;  // null if no configuration passed
  std::vector<const CaseResult*> evaluations;
  std::string title;  // the group, and the device if the run has several

  // The tuned parameters that have several values among the evaluations.
  [[nodiscard]] StringList find_varying_parameters() const;
  [[nodiscard]] bool is_from_tune() const;
  // Returns "40 evaluations of 1200 configurations (auto)".
  [[nodiscard]] std::string describe_extent() const;
};

[[nodiscard]] std::vector<SearchView> collect_searches(const Run& run);
// Whether `result` is an evaluation of `tune`. A case of --best is also an ordinary case of its
// run.
[[nodiscard]] inline bool is_tune_evaluation(const CaseResult& result) {
  return !result.value_indexes.empty();
}
// Whether `result` passed with a time, and so can be ranked.
[[nodiscard]] bool is_ranked(const CaseResult& result);
// Returns an empty string if `params` has no `name`.
[[nodiscard]] std::string format_parameter(const Params& params, const std::string& name);
// Returns each tie's id, with its time in the final round if it has one.
[[nodiscard]] StringList describe_ties(const TuningResult& winner);

}  // namespace clbench
