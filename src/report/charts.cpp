#include "report/charts.hpp"

#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "report/report_model.hpp"
#include "report/search_view.hpp"
#include "report/svg.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_series_per_chart = 8;

using SeriesByChart =
    std::map<std::string, std::map<std::string, Series>>;  // by chart title, then by series name

// Omits series of one point, and splits a chart that has more than max_series_per_chart.
std::vector<LineChart> build_charts(
    const SeriesByChart& series_by_chart,
    const std::function<LineChart(const std::string&)>& make_empty_chart) {
  std::vector<LineChart> charts;
  for (const auto& [title, series_by_name] : series_by_chart) {
    size_t series_count = 0;
    for (const auto& [name, series] : series_by_name) {
      if (series.points.size() < 2) continue;
      if (series_count++ % max_series_per_chart == 0) charts.push_back(make_empty_chart(title));
      charts.back().series.push_back({name, series.points});
    }
  }
  return charts;
}

// Returns 0 unless `parameter` is a positive, finite number in `result`.
double get_size_value(const CaseResult& result, const std::string& parameter) {
  const auto found = result.params.find(parameter);
  const auto* number = found == result.params.end() ? nullptr : std::get_if<Number>(&found->second);
  return number && number->to_double() > 0 && std::isfinite(number->to_double())
             ? number->to_double()
             : 0;
}

// Selects each benchmark's x axis: `n` if it varies, else the varying parameter with the largest
// value.
std::map<std::string, std::string> select_size_parameters(const std::vector<CaseResult>& cases) {
  std::map<std::string, std::map<std::string, std::set<double>>> values;
  for (const CaseResult& result : cases) {
    for (const auto& entry : result.params) {
      if (const double size = get_size_value(result, entry.first); size > 0)
        values[result.name][entry.first].insert(size);
    }
  }
  std::map<std::string, std::string> parameter_by_benchmark;
  for (const auto& [benchmark, parameters] : values) {
    double max_priority = 0;
    for (const auto& [name, sizes] : parameters) {
      const double priority = name == "n" ? HUGE_VAL : *sizes.rbegin();
      if (sizes.size() < 2 || priority <= max_priority) continue;
      max_priority = priority;
      parameter_by_benchmark[benchmark] = name;
    }
  }
  return parameter_by_benchmark;
}

// Returns the cases that are not from `tune`, and each winner of `tune` without its tuned
// parameters.
std::vector<CaseResult> select_charted_cases(const Run& run) {
  std::vector<CaseResult> cases;
  for (const CaseResult& result : run.cases) {
    if (!is_tune_evaluation(result)) cases.push_back(result);
  }
  for (const SearchView& search : collect_searches(run)) {
    for (const CaseResult* result : search.evaluations) {
      if (!search.is_from_tune() || !search.winner || result->id != search.winner->winner) continue;
      Params& params = cases.emplace_back(*result).params;
      for (const std::string& name : search.record->tuned_parameters) params.erase(name);
    }
  }
  return cases;
}

std::string format_size_label(double size) {
  const int exponent = std::ilogb(size);
  if (exponent >= 12 && size == std::ldexp(1, exponent)) return fmt::format("2^{}", exponent);
  return size < 1e5 ? fmt::format("{:g}", size) : format_rate(size, "");
}

}  // namespace

std::vector<LineChart> make_throughput_charts(const Run& run) {
  const std::vector<CaseResult> cases = select_charted_cases(run);
  const auto parameters = select_size_parameters(cases);
  SeriesByChart series_by_chart;
  std::map<std::string, std::string> units;
  for (const CaseResult& result : cases) {
    if (!result.time || !parameters.contains(result.name)) continue;
    const std::string& parameter = parameters.at(result.name);
    if (get_size_value(result, parameter) == 0) continue;
    auto [rate, unit] = select_primary_throughput(result);
    if (rate == 0) std::tie(rate, unit) = std::pair(result.get_rate(1), "runs/s");
    StringList series_labels;
    if (run.devices.size() > 1) series_labels.push_back(fmt::format("device {}", result.device));
    for (const auto& [name, value] : result.params) {
      if (name != parameter)
        series_labels.push_back(fmt::format("{}={}", name, format_value(value)));
    }
    const std::string title = fmt::format("{}: {} against {}", result.name, unit, parameter);
    units[title] = unit;
    series_by_chart[title][series_labels.empty() ? result.name : join(series_labels, " ")]
        .points.emplace_back(get_size_value(result, parameter), rate);
  }
  return build_charts(series_by_chart, [&](const std::string& title) {
    return LineChart{title, {}, true, format_size_label, [unit = units[title]](double rate) {
                       return format_rate(rate, unit);
                     }};
  });
}

std::vector<LineChart> make_trend_charts(const std::vector<Run>& history) {
  SeriesByChart series_by_chart;
  StringList dates;
  for (const Run& run : history) {
    for (const CaseResult& result : run.cases) {
      if (!result.time) continue;
      auto& points = series_by_chart[fmt::format("{} on {}", result.name,
                                                 run.get_device(result.device).name)][result.id]
                         .points;
      points.emplace_back(double(dates.size()), result.time->median);
    }
    dates.push_back(run.started);
  }
  for (auto& chart : series_by_chart) {
    for (auto& series : chart.second) {
      const double first_time_ns = series.second.points[0].second;
      for (auto& point : series.second.points) point.second /= first_time_ns;
    }
  }
  const auto get_day = [](const std::string& date) { return date.substr(0, date.find('T')); };
  const bool is_single_day = !dates.empty() && get_day(dates.front()) == get_day(dates.back());
  for (std::string& date : dates)
    date = is_single_day ? date.substr(date.find('T') + 1) : get_day(date);
  return build_charts(series_by_chart, [&](const std::string& title) {
    return LineChart{title,
                     {},
                     false,
                     [dates](double run_index) { return dates.at(size_t(run_index)); },
                     [](double ratio) { return fmt::format("{:.0f}%", 100 * ratio); }};
  });
}

}  // namespace clbench
