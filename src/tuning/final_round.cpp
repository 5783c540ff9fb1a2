#include "tuning/final_round.hpp"

#include <algorithm>
#include <cstddef>
#include <expected>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Times that were not measured interleaved can be this far apart by chance.
constexpr double candidate_margin = 1.3;
// A busy machine can slow all samples of a case, so the first few candidates get a wider margin.
constexpr double wide_candidate_margin = 2;
constexpr size_t wide_margin_candidate_count = 4;
constexpr RegressionTest tie_test{.threshold = 0.02};

Summary get_time(const CaseResult& result) { return result.time.value_or(Summary()); }

// Samples of equal index in `results` are from one round.
TuningResult rank_results(const std::string& group, std::vector<CaseResult> results) {
  std::ranges::stable_sort(results, {},
                           [](const CaseResult& result) { return get_time(result).median; });
  const CaseResult& winner = results.front();
  TuningResult tuning{.group = group,
                      .device = winner.device,
                      .winner = winner.id,
                      .time_ns = get_time(winner).median,
                      .params = winner.params,
                      .build_options = winner.build_options};
  for (const CaseResult& other : results) {
    tuning.finalists.push_back({other.id, get_time(other)});
    // However few the samples, a case that lost every round by the threshold is no tie.
    const bool is_slower = compute_paired_ratio(winner.samples_ns, other.samples_ns, tie_test).low >
                           1 + tie_test.threshold;
    if (&other != &winner && !is_slower) tuning.ties.push_back(other.id);
  }
  return tuning;
}

// A case that has run without passing, such as an `unchecked` one, is a failure here.
InterleavedOutcome require_passed_results(InterleavedResult measured) {
  for (const auto& [index, result] : std::views::enumerate(measured.results)) {
    if (result.status != Status::passed || !result.time)
      return std::unexpected(InterleavedFailure{size_t(index), {result.status, result.message}});
  }
  return measured;
}

}  // namespace

std::vector<TuningGroup> build_tuning_groups(const std::vector<Case>& cases,
                                             const StringList& tuned_parameters) {
  std::vector<TuningGroup> groups;
  std::map<std::string, size_t> group_index_by_name;
  std::set<std::string> known_parameters;
  for (size_t index = 0; index < cases.size(); ++index) {
    Params fixed_params = cases[index].params;
    for (const auto& [name, value] : fixed_params) known_parameters.insert(name);
    if (std::erase_if(fixed_params, [&](const auto& entry) {
          return contains(tuned_parameters, entry.first);
        }) == 0)
      continue;
    if (cases[index].settings.check_only)
      throw_input_error("--best needs times; drop --check-only");
    const auto [entry, is_new] = group_index_by_name.try_emplace(
        make_case_id(cases[index].name, fixed_params), groups.size());
    if (is_new) groups.push_back({entry->first});
    groups[entry->second].case_indexes.push_back(index);
  }
  for (const std::string& name : tuned_parameters) {
    if (known_parameters.contains(name)) continue;
    throw_input_error("--best: no case has a parameter '{}'; {}", truncate_text(name),
                      format_suggestion(name, {known_parameters.begin(), known_parameters.end()}));
  }
  return groups;
}

std::vector<size_t> select_top_candidates(const TuningGroup& group,
                                          std::span<const CaseResult> results, size_t max_count) {
  std::vector<size_t> indexes = group.case_indexes;
  std::erase_if(indexes, [&](size_t index) {
    return results[index].status != Status::passed || !results[index].time;
  });
  if (indexes.empty()) return indexes;
  std::ranges::stable_sort(indexes, {},
                           [&](size_t index) { return get_time(results[index]).median; });
  const double best_high_ns = get_time(results[indexes.front()]).high;
  std::vector<size_t> candidates;
  for (const size_t index : indexes) {
    const double margin =
        candidates.size() < wide_margin_candidate_count ? wide_candidate_margin : candidate_margin;
    if (candidates.size() < max_count && get_time(results[index]).min <= margin * best_high_ns)
      candidates.push_back(index);
  }
  return candidates;
}

FinalRoundOutcome select_best_configuration(TuningGroup group, std::span<const CaseResult> results,
                                            const MeasureInterleaved& measure,
                                            size_t max_candidate_count) {
  FinalRoundOutcome outcome;
  std::vector<size_t> unranked_indexes;
  while (true) {
    const std::vector<size_t> candidates =
        select_top_candidates(group, results, unranked_indexes.empty() ? max_candidate_count : 1);
    if (candidates.empty()) {
      outcome.notes.push_back(
          fmt::format("{} has no best: only cases that passed a check count", group.name));
      return outcome;
    }
    const InterleavedOutcome measured =
        measure(candidates, {InterleavedOptions::Purpose::ranking, tie_test})
            .and_then(require_passed_results);
    if (measured) {
      TuningResult& tuning =
          outcome.tuning_result.emplace(rank_results(group.name, measured->results));
      for (const size_t index : unranked_indexes) {
        if (index != candidates.front() && std::ranges::contains(group.case_indexes, index))
          tuning.ties.push_back(results[index].id);
      }
      return outcome;
    }
    const auto& [active_index, failure] = measured.error();
    if (failure.status == Status::skipped && candidates.size() > 1) {
      outcome.notes.push_back(fmt::format(
          "the fastest cases of {} could not be measured together, so all count as ties: {}",
          group.name, failure.message));
      unranked_indexes = candidates;
    } else {
      outcome.failures.emplace_back(candidates[active_index],
                                    prefix_message("when measured again: ")(failure));
      std::erase(group.case_indexes, candidates[active_index]);
    }
  }
}

}  // namespace clbench
