#include "report/search_tables.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/status.hpp"
#include "report/report_model.hpp"
#include "report/search_view.hpp"
#include "results/result.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_example_message_bytes = 600;

struct RankedCase {
  const CaseResult* result = nullptr;
  double time_ns = 0;
  bool is_winner = false;
  bool is_tie = false;
  bool is_finalist = false;
};

std::vector<RankedCase> rank_evaluations(const SearchView& search) {
  const TuningResult no_winner;
  const TuningResult& winner = search.winner ? *search.winner : no_winner;
  std::vector<RankedCase> ranking;
  for (const CaseResult* result : search.evaluations) {
    if (!is_ranked(*result)) continue;
    const auto finalist = std::ranges::find(winner.finalists, result->id, &Finalist::id);
    RankedCase& entry = ranking.emplace_back(
        RankedCase{result, result->time->median, result->id == winner.winner,
                   contains(winner.ties, result->id), finalist != winner.finalists.end()});
    if (entry.is_finalist) entry.time_ns = finalist->time.median;
    if (entry.is_winner) entry.time_ns = winner.time_ns;
  }
  std::ranges::stable_sort(ranking, {}, [](const RankedCase& entry) {
    return std::tuple(!entry.is_winner, !entry.is_tie, !entry.is_finalist, entry.time_ns);
  });
  return ranking;
}

Row make_ranking_row(const RankedCase& entry, size_t rank, double best_ns,
                     const StringList& names) {
  const CaseResult& result = *entry.result;
  Row row{.cells = {std::to_string(rank)},
          .severity = entry.is_winner || entry.is_tie ? Severity::success : Severity::plain,
          .case_id = result.id};
  for (const std::string& name : names) row.cells.push_back(format_parameter(result.params, name));
  const auto [rate, unit] = select_primary_throughput(result);
  const std::string outcome = entry.is_finalist ? "finalist" : get_name(result.status);
  row.cells.insert(row.cells.end(),
                   {format_time(entry.time_ns), fmt::format("{:.2f}", entry.time_ns / best_ns),
                    rate > 0 ? format_rate(rate * result.time->median / entry.time_ns, unit) : "",
                    entry.is_winner ? "winner"
                    : entry.is_tie  ? "tie"
                                    : outcome});
  return row;
}

}  // namespace

Table make_ranking_table(const SearchView& search, size_t max_row_count) {
  const std::vector<RankedCase> ranking = rank_evaluations(search);
  const StringList names = search.find_varying_parameters();
  Table table{fmt::format("{}: {}", search.title, search.describe_extent()), {{"#"}}};
  for (const std::string& name : names) table.columns.push_back({name, Alignment::right});
  table.columns.insert(table.columns.end(),
                       {{"time", Alignment::right},
                        {.title = "ratio", .alignment = Alignment::right, .is_droppable = true},
                        {.title = "rate", .alignment = Alignment::right, .is_droppable = true},
                        {"status"}});
  for (const RankedCase& entry : ranking) {
    if (table.rows.size() >= max_row_count && !entry.is_winner && !entry.is_tie) break;
    table.rows.push_back(make_ranking_row(entry, table.rows.size() + 1, ranking[0].time_ns, names));
  }
  if (table.rows.size() < ranking.size())
    table.title += fmt::format(", the fastest {}", table.rows.size());
  table.drop_empty_columns();
  return table;
}

Table make_unranked_table(const SearchView& search) {
  std::map<Status, std::vector<const CaseResult*>> results_by_status;
  size_t count = 0;
  for (const CaseResult* result : search.evaluations) {
    if (is_ranked(*result)) continue;
    results_by_status[result->status].push_back(result);
    ++count;
  }
  Table table{
      fmt::format("{}: {} that cannot win", search.title, format_count(count, "configuration")),
      {{"first case"}, {"count", Alignment::right}, {"status"}}};
  for (const auto& [status, results] : results_by_status) {
    table.rows.push_back(
        {{results.front()->id, std::to_string(results.size()), get_name(status)},
         is_failure(status) && !search.winner ? Severity::failure : Severity::warning,
         truncate_text(results.front()->message, max_example_message_bytes)});
  }
  return table;
}

}  // namespace clbench
