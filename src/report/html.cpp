// A self-contained HTML page. Its only script filters the table rows.
#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/timing.hpp"
#include "report/charts.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "report/search_charts.hpp"
#include "report/search_view.hpp"
#include "report/svg.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "support/embedded.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_html_ranked_rows = 1000;
// With more searches than this, the charts of each are collapsed.
constexpr size_t max_expanded_searches = 2;

// The HTML fragments that are added to a table row.
struct RowAnnotation {
  std::string plot;
  std::string details;
};
using RowAnnotations =
    std::map<std::pair<std::string, std::string>, RowAnnotation>;  // by table title and case id

std::string format_definition_list(
    const std::vector<std::pair<std::string, std::string>>& entries) {
  std::string html;
  for (const auto& [name, value] : entries) {
    if (!value.empty())
      html += fmt::format("<dt>{}</dt><dd>{}</dd>", escape_xml(name), escape_xml(value));
  }
  return fmt::format("<dl>{}</dl>", html);
}

std::string format_case_details(const CaseResult& result) {
  std::string html;
  if (const auto& phases = result.phases) {
    html += "<div><h4>Time by phase</h4>" +
            format_time_bars({{"build", phases->build.count()},
                              {"prepare", phases->prepare.count()},
                              {"upload", phases->upload.count()},
                              {"run", result.time ? result.time->median : 0},
                              {"download", phases->download.count()},
                              {"check", phases->check.count()}}) +
            "</div>";
  }
  std::vector<std::pair<std::string, double>> steps;
  for (const StepTime& step : result.steps) {
    steps.emplace_back(step.kernel + (step.launches > 1 ? fmt::format(" ×{}", step.launches) : ""),
                       step.time_ns);
  }
  if (!steps.empty()) html += "<div><h4>Time by kernel</h4>" + format_time_bars(steps) + "</div>";
  const auto& time = result.time;
  return html + format_definition_list(
                    {{"Samples",
                      time ? fmt::format("{}, cache {}, minimum {}", result.samples_ns.size(),
                                         get_name(result.settings.cache), format_time(time->min))
                           : ""},
                     {"Host code",
                      result.cpu ? result.cpu->name + ", " + format_time(result.cpu->time_ns) : ""},
                     {"Device memory", format_bytes(double(result.device_bytes))},
                     {"Seed", std::to_string(result.settings.seed)},
                     {"Build options", result.build_options},
                     {"Source hash", result.source_hash},
                     {"printf", truncate_text(result.printf_output, 2000)}});
}

RowAnnotations make_row_annotations(const Report& report) {
  RowAnnotations annotations;
  const Run& context = report.get_context();
  for (const CaseResult& result : context.cases) {
    if (is_tune_evaluation(result)) continue;
    annotations[{format_device_heading(context.get_device(result.device)), result.id}] = {
        result.time ? format_histogram(result.samples_ns) : "", format_case_details(result)};
  }
  if (report.run) return annotations;
  const double threshold = report.comparison->test.threshold;
  double max_ratio = 1.02 + 3 * threshold;
  for (const ComparedCase& compared : report.comparison->cases) {
    if (compared.ratio)
      max_ratio = std::max({max_ratio, 1.1 * compared.ratio->median, 1.1 / compared.ratio->median});
  }
  for (const ComparedCase& compared : report.comparison->cases) {
    if (compared.ratio)
      annotations[{format_device_heading(context.get_device(compared.device)), compared.id}].plot =
          format_ratio_plot(*compared.ratio, threshold, max_ratio);
  }
  return annotations;
}

const char* get_alignment_class(const Column& column) {
  return column.alignment == Alignment::right ? "right" : "left";
}

std::string format_html_row(const Table& table, const Row& row, const RowAnnotation& annotation) {
  std::string first_cell = escape_xml(row.cells[0]);
  if (!annotation.details.empty())
    first_cell = fmt::format("<details><summary>{}</summary><section>{}</section></details>",
                             first_cell, annotation.details);
  if (!row.detail.empty()) first_cell += fmt::format("<pre>{}</pre>", escape_xml(row.detail));
  std::string html = fmt::format(
      R"(<tr class="{}" data-text="{}"><td>{}</td>)", get_name(row.severity),
      escape_xml((row.case_id.empty() ? row.cells[0] : row.case_id) + " " + row.cells.back()),
      first_cell);
  for (size_t column_index = 1; column_index < row.cells.size(); ++column_index) {
    html +=
        fmt::format(R"(<td class="{}{}">{}</td>)", get_alignment_class(table.columns[column_index]),
                    column_index + 1 == row.cells.size() ? " severity" : "",
                    escape_xml(row.cells[column_index]));
  }
  return html + fmt::format("<td class=\"severity\">{}</td></tr>\n", annotation.plot);
}

std::string format_html_table(const Table& table, RowAnnotations& annotations,
                              const char* plot_title) {
  std::string html = fmt::format("<h2>{}</h2>\n<table{}><thead><tr>", escape_xml(table.title),
                                 table.rows[0].case_id.empty() ? "" : R"( class="ranking")");
  for (const Column& column : table.columns) {
    html += fmt::format(R"(<th class="{}">{}</th>)", get_alignment_class(column),
                        escape_xml(column.title));
  }
  html +=
      fmt::format("<th>{}</th></tr></thead><tbody>\n",
                  annotations.contains({table.title, table.rows[0].cells[0]}) ? plot_title : "");
  for (const Row& row : table.rows)
    html += format_html_row(table, row, annotations[{table.title, row.cells[0]}]);
  return html + "</tbody></table>\n";
}

std::string format_chart_grid(const char* title, const std::vector<LineChart>& charts) {
  std::string html;
  for (const LineChart& chart : charts) html += format_line_chart(chart) + '\n';
  if (charts.empty()) return html;
  return fmt::format(
      "<details {}><summary><h2>{} ({})</h2></summary><div "
      "class=\"chart-grid\">{}</div></details>\n",
      charts.size() <= 6 ? "open" : "", title, format_count(charts.size(), "chart"), html);
}

std::string format_search_charts(const SearchView& search) {
  std::string html = format_line_chart(make_progress_chart(search)) + '\n';
  for (const ParameterEffect& effect : compute_parameter_effects(search)) {
    html += fmt::format(
        "<figure><figcaption>{}: best time for each value, up to {}x "
        "apart</figcaption>{}</figure>\n",
        escape_xml(effect.name), format_significant(effect.spread),
        format_time_bars(effect.best_times_ns));
  }
  return html;
}

std::string format_winner_section(const SearchView& search, bool is_expanded) {
  const std::string title = escape_xml(search.title);
  if (!search.winner || std::ranges::none_of(search.evaluations, [](const CaseResult* result) {
        return is_ranked(*result);
      }))
    return fmt::format("<section class=\"winner\"><h2>{} has no winner</h2></section>\n", title);
  const TuningResult& winner = *search.winner;
  StringList assignments;
  for (const std::string& name : search.record->tuned_parameters)
    assignments.push_back(name + "=" + format_parameter(winner.params, name));
  return fmt::format(
      "<section class=\"winner\"><h2>Winner of {}: {}</h2>{}<details{}><summary>Progress, and the "
      "effect of each parameter</summary><div class=\"chart-grid\">{}</div></details></section>\n",
      title, format_time(winner.time_ns),
      format_definition_list({{"Parameters", join(assignments, " ")},
                              {"Build options", winner.build_options},
                              {"Ties", join(describe_ties(winner), "\n")},
                              {"Search", search.describe_extent()}}),
      is_expanded ? " open" : "", format_search_charts(search));
}

}  // namespace

std::string format_html_report(const Report& report) {
  ReportModel model = report.make_model(max_html_ranked_rows);
  for (Table& table : model.tables) table.move_failures_to_front();
  const Run& context = report.get_context();
  std::vector<std::pair<std::string, std::string>> metadata{
      {"Started", context.started},
      {"Host", fmt::format("{}, {}, {}", context.host.cpu, format_count(context.host.cores, "core"),
                           context.host.system)}};
  for (const DeviceInfo& device : context.devices) {
    metadata.emplace_back(fmt::format("Device {}", device.index),
                          fmt::format("{}, driver {}", device.get_title(), device.driver));
  }
  metadata.emplace_back("clbench", context.version);
  std::string tables;
  RowAnnotations annotations = make_row_annotations(report);
  for (const Table& table : model.tables)
    tables += format_html_table(table, annotations, report.run ? "samples" : "faster · slower");
  std::string winners;
  const std::vector<SearchView> searches = collect_searches(context);
  for (const SearchView& search : searches)
    winners += format_winner_section(search, searches.size() <= max_expanded_searches);
  std::string notes;
  for (const std::string& note : model.notes)
    notes += fmt::format("<p class=\"note\">{}</p>\n", escape_xml(note));
  return fmt::format(
      fmt::runtime(get_embedded_files().at("src/report/page/report.html")),
      fmt::arg("style", get_embedded_files().at("src/report/page/report.css")),
      fmt::arg("summary", escape_xml(model.summary)), fmt::arg("winners", winners),
      fmt::arg("metadata", format_definition_list(metadata) + notes),
      fmt::arg("charts", format_chart_grid("Rate against size", make_throughput_charts(context)) +
                             format_chart_grid("Trend: time against each case's first run",
                                               make_trend_charts(report.history))),
      fmt::arg("tables", tables));
}

}  // namespace clbench
