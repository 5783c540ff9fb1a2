#include "report/search_charts.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "report/search_view.hpp"
#include "report/svg.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_values_per_effect = 16;

using ValueTime = std::pair<std::string, double>;

// Numbers ascend, and text follows them.
std::pair<double, std::string> get_value_order(const ValueTime& entry) {
  const double number = Number::parse(entry.first).value_or(NAN).to_double();
  return {std::isnan(number) ? HUGE_VAL : number, entry.first};
}

}  // namespace

LineChart make_progress_chart(const SearchView& search) {
  Series series{"best time"};
  double count = 0;
  for (const CaseResult* result : search.evaluations) {
    ++count;
    if (is_ranked(*result) &&
        (series.points.empty() || result->time->median < series.points.back().second))
      series.points.emplace_back(count, result->time->median);
  }
  if (series.points.back().first < count)
    series.points.emplace_back(count, series.points.back().second);
  return {.title = "Best time against evaluations",
          .series = {series},
          .format_x_label = [](double evaluation) { return fmt::format("{:.0f}", evaluation); },
          .format_y_label = format_time,
          .is_y_logarithmic = true,
          .has_steps = true};
}

std::vector<ParameterEffect> compute_parameter_effects(const SearchView& search) {
  std::vector<ParameterEffect> effects;
  for (const std::string& name : search.record->tuned_parameters) {
    std::map<std::string, double> best_by_value;
    for (const CaseResult* result : search.evaluations) {
      if (!is_ranked(*result)) continue;
      double& best =
          best_by_value.try_emplace(format_parameter(result->params, name), HUGE_VAL).first->second;
      best = std::min(best, result->time->median);
    }
    if (best_by_value.size() < 2) continue;
    std::vector<ValueTime> times(best_by_value.begin(), best_by_value.end());
    std::ranges::stable_sort(times, {}, &ValueTime::second);
    const double spread = times.back().second / times.front().second;
    times.resize(std::min(times.size(), max_values_per_effect));
    std::ranges::sort(times, {}, get_value_order);
    effects.push_back({name, std::move(times), spread});
  }
  std::ranges::stable_sort(effects, std::greater(), &ParameterEffect::spread);
  return effects;
}

}  // namespace clbench
