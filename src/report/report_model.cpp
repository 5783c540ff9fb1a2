#include "report/report_model.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "plan/work_counters.hpp"
#include "report/search_tables.hpp"
#include "report/search_view.hpp"
#include "results/case_failure.hpp"
#include "results/comparison.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string format_speedup(double factor) { return format_significant(factor) + "x"; }
std::string format_optional_time(std::optional<double> ns) { return ns ? format_time(*ns) : ""; }

Severity get_severity(const CaseResult& result) {
  if (has_failed(result)) return Severity::failure;
  return result.status == Status::passed ? Severity::success : Severity::warning;
}

std::string format_confidence_interval(const CaseResult& result) {
  if (!result.time) return "";
  if (result.samples_ns.size() == 1) return "?*";
  return fmt::format("±{:.1f}%{}", 100 * result.time->get_relative_half_width(),
                     result.time->is_precise() ? " " : "*");
}

std::string format_max_ulp_error(const CaseResult& result) {
  std::optional<double> max_error;
  for (const Check& check : result.checks) {
    if (check.tolerance.rule != Tolerance::Rule::ulp || check.tolerance.ulp < 1) continue;
    max_error = std::max(max_error.value_or(0), check.stats.worst_error);
  }
  return max_error && has_run(result.status) ? fmt::format("{:.1f}", *max_error) : "";
}

Row make_row(const CaseResult& result) {
  const auto [rate, unit] = select_primary_throughput(result);
  return {{result.id, result.time ? format_time(result.time->median) : "",
           format_confidence_interval(result), rate > 0 ? format_rate(rate, unit) : "",
           result.share_of_peak ? fmt::format("{:.0f}%", 100 * *result.share_of_peak) : "",
           result.cpu ? format_speedup(result.cpu->speedup) : "",
           result.cpu ? format_speedup(result.cpu->speedup_with_transfers) : "",
           format_max_ulp_error(result), get_name(result.status)},
          get_severity(result),
          result.message};
}

Row make_row(const ComparedCase& compared) {
  const auto& ratio = compared.ratio;
  return {{compared.id, format_optional_time(compared.old_ns),
           format_optional_time(compared.new_ns), ratio ? fmt::format("{:.3f}", ratio->median) : "",
           ratio ? fmt::format("{:.3f} to {:.3f}", ratio->low, ratio->high) : "",
           get_name(compared.verdict)},
          get_severity(compared),
          compared.message};
}

template <class Cases>
std::vector<Table> make_device_tables(const Run& run, Cases&& cases, const Table& empty_table) {
  std::vector<Table> tables;
  for (const DeviceInfo& device : run.devices) {
    Table table = empty_table;
    table.title = format_device_heading(device);
    for (const auto& entry : cases) {
      if (entry.device == device.index) table.rows.push_back(make_row(entry));
    }
    table.drop_empty_columns();
    if (!table.rows.empty()) tables.push_back(std::move(table));
  }
  return tables;
}

Table make_tuning_table(const Run& run) {
  Table table{"best", {{"case"}, {"device", Alignment::right}, {"time", Alignment::right}}};
  for (const TuningResult& tuning_result : run.tuning_results) {
    StringList details;
    if (!tuning_result.build_options.empty())
      details.push_back("options: " + tuning_result.build_options);
    // The ranking of `tune` has the ties as rows.
    if (std::ranges::none_of(run.cases, is_tune_evaluation)) {
      for (const std::string& tie : describe_ties(tuning_result)) details.push_back("tied: " + tie);
    }
    table.rows.push_back(
        {{tuning_result.winner, run.devices.size() > 1 ? std::to_string(tuning_result.device) : "",
          format_time(tuning_result.time_ns)},
         Severity::plain,
         join(details, "\n")});
  }
  table.drop_empty_columns();
  return table;
}

StringList collect_notes(const Run& run) {
  StringList notes = run.notes;
  for (const DeviceInfo& device : run.devices) {
    // The title of a search's table does not name the device.
    if (std::ranges::contains(run.searches, device.index, &SearchRecord::device))
      notes.push_back("tuned on " + format_device_heading(device));
  }
  std::set<std::string> case_notes;
  StringList baseline_names;
  for (const CaseResult& result : run.cases) {
    case_notes.insert(result.notes.begin(), result.notes.end());
    if (result.time && !result.time->is_precise() && !is_tune_evaluation(result)) {
      case_notes.insert(
          "* the confidence interval did not reach ±1%; increase --max-time or --samples");
    }
    if (result.cpu && !contains(baseline_names, result.cpu->name))
      baseline_names.push_back(result.cpu->name);
  }
  notes.insert(notes.end(), case_notes.begin(), case_notes.end());
  if (!baseline_names.empty()) {
    notes.push_back(
        "vs CPU: the speed-up over one host thread; +copy: with upload and download. "
        "Host code: " +
        truncate_text(join(baseline_names), 300));
  }
  return notes;
}

}  // namespace

void Table::drop_column(size_t column_index) {
  columns.erase(columns.begin() + std::ptrdiff_t(column_index));
  for (Row& row : rows) row.cells.erase(row.cells.begin() + std::ptrdiff_t(column_index));
}

void Table::drop_empty_columns() {
  for (size_t index = columns.size(); index-- > 0;) {
    if (std::ranges::all_of(rows, [&](const Row& row) { return row.cells[index].empty(); }))
      drop_column(index);
  }
}

void Table::move_failures_to_front() { std::ranges::stable_partition(rows, &Row::is_failure); }

Throughput select_primary_throughput(const CaseResult& result) {
  const WorkCounters& work = result.work;
  if (!work.unit.empty()) return {result.get_rate(work.items), work.unit + "/s"};
  if (work.flops > work.bytes) return {result.get_rate(work.flops), "FLOP/s"};
  if (work.bytes > 0) return {result.get_rate(work.bytes), "B/s"};
  return {result.get_rate(work.items), "items/s"};
}

std::string format_device_heading(const DeviceInfo& device) {
  return fmt::format("device {}: {}", device.index, device.get_title());
}

Severity get_severity(const ComparedCase& compared) {
  if (compared.is_regression || compared.verdict == Verdict::failed) return Severity::failure;
  if (compared.verdict == Verdict::faster || compared.verdict == Verdict::fixed)
    return Severity::success;
  return compared.verdict == Verdict::inconclusive || compared.is_accepted ? Severity::warning
                                                                           : Severity::plain;
}

ReportModel make_report_model(const Run& run, size_t max_ranked_rows) {
  const Table empty_table{
      .columns = {{"case"},
                  {"time", Alignment::right},
                  {"95% ", Alignment::right},
                  {"rate", Alignment::right},
                  {"of peak", Alignment::right},
                  {"vs CPU", Alignment::right},
                  {.title = "+copy", .alignment = Alignment::right, .is_droppable = true},
                  {.title = "ULP", .alignment = Alignment::right, .is_droppable = true},
                  {"status"}}};
  ReportModel model{
      run.format_status_counts() + (run.interrupted ? "; the run is incomplete" : ""),
      make_device_tables(run, run.cases | std::views::filter(std::not_fn(is_tune_evaluation)),
                         empty_table),
      collect_notes(run)};
  for (const SearchView& search : collect_searches(run)) {
    model.tables.push_back(make_ranking_table(search, max_ranked_rows));
    if (search.is_from_tune()) model.tables.push_back(make_unranked_table(search));
  }
  std::erase_if(model.tables, [](const Table& table) { return table.rows.empty(); });
  if (!run.tuning_results.empty()) model.tables.push_back(make_tuning_table(run));
  return model;
}

ReportModel make_report_model(const Comparison& comparison) {
  const Table empty_table{.columns = {{"case"},
                                      {"old", Alignment::right},
                                      {"new", Alignment::right},
                                      {"new/old", Alignment::right},
                                      {"interval", Alignment::right},
                                      {"verdict"}}};
  const char* outcome = comparison.has_decided_cases() ? "passes" : "compared nothing";
  ReportModel model{fmt::format("The gate {}: {}", comparison.fails() ? "fails" : outcome,
                                comparison.format_status_counts()),
                    make_device_tables(comparison.context, comparison.cases, empty_table),
                    comparison.context.notes};
  for (const std::string& advice : comparison.get_advice()) model.notes.push_back(advice);
  model.notes.push_back(
      fmt::format("old: {}; new: {}; {}; threshold {:g}%", comparison.old_name, comparison.new_name,
                  comparison.is_live ? "interleaved measurement" : "stored results",
                  100 * comparison.test.threshold));
  return model;
}

}  // namespace clbench
