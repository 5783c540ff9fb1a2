// The final round of a search: finds the fastest of the cases that differ only in some parameters.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "plan/case.hpp"
#include "plan/outcome.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {

constexpr size_t default_max_candidate_count = 16;

struct TuningGroup {
  std::string name;  // the id without the tuned parameters
  std::vector<size_t> case_indexes;
};

// Throws an InputError if no case has one of `tuned_parameters`, or if the cases are not timed.
std::vector<TuningGroup> build_tuning_groups(const std::vector<Case>& cases,
                                             const StringList& tuned_parameters);

// Returns the passed cases of `group` that may be the fastest, by median time. `results` has one
// result for each case.
std::vector<size_t> select_top_candidates(const TuningGroup& group,
                                          std::span<const CaseResult> results,
                                          size_t max_count = default_max_candidate_count);

struct FinalRoundOutcome {
  std::optional<TuningResult> tuning_result;  // absent if no case passed
  // The cases that had passed, and failed when they were measured again.
  std::vector<std::pair<size_t, CaseFailure>> failures;
  StringList notes;
};

// Measures the cases of these indexes interleaved.
using MeasureInterleaved = std::function<InterleavedOutcome(const std::vector<size_t>& case_indexes,
                                                            const InterleavedOptions& options)>;

// Measures the top candidates again, and names the fastest and those that are not shown to be over
// 2% slower. A candidate that fails is dropped, and the others are measured again. A
// winner has always passed such a measurement, even if it is the only candidate.
FinalRoundOutcome select_best_configuration(
    TuningGroup group, std::span<const CaseResult> results, const MeasureInterleaved& measure,
    size_t max_candidate_count = default_max_candidate_count);

}  // namespace clbench
