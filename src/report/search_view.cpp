#include "report/search_view.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool belongs_to_search(const auto& entry, const SearchRecord& record) {
  return entry.device == record.device && entry.group == record.group;
}

}  // namespace

StringList SearchView::find_varying_parameters() const {
  StringList names = record->tuned_parameters;
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::all_of(evaluations, [&](const CaseResult* result) {
      return format_parameter(result->params, name) ==
             format_parameter(evaluations.front()->params, name);
    });
  });
  return names;
}

bool SearchView::is_from_tune() const {
  return !evaluations.empty() && is_tune_evaluation(*evaluations.front());
}

std::string SearchView::describe_extent() const {
  const double count = record->configuration_count;
  return fmt::format(
      "{}{} ({})", format_count(evaluations.size(), "evaluation"),
      count > 0 ? fmt::format(" of {:.0f} configuration{}", count, count == 1 ? "" : "s") : "",
      record->strategy);
}

std::vector<SearchView> collect_searches(const Run& run) {
  std::vector<SearchView> searches;
  for (const SearchRecord& record : run.searches) {
    SearchView& search =
        searches.emplace_back(SearchView{.record = &record, .title = record.group});
    if (run.devices.size() > 1) search.title += fmt::format(" on device {}", record.device);
    for (const TuningResult& winner : run.tuning_results) {
      if (belongs_to_search(winner, record)) search.winner = &winner;
    }
    for (const CaseResult& result : run.cases) {
      if (belongs_to_search(result, record)) search.evaluations.push_back(&result);
    }
  }
  return searches;
}

bool is_ranked(const CaseResult& result) { return result.status == Status::passed && result.time; }

std::string format_parameter(const Params& params, const std::string& name) {
  const auto found = params.find(name);
  return found == params.end() ? "" : format_value(found->second);
}

StringList describe_ties(const TuningResult& winner) {
  StringList descriptions;
  for (const std::string& id : winner.ties) {
    const auto finalist = std::ranges::find(winner.finalists, id, &Finalist::id);
    descriptions.push_back(finalist == winner.finalists.end()
                               ? id
                               : fmt::format("{} ({})", id, format_time(finalist->time.median)));
  }
  return descriptions;
}

}  // namespace clbench
