#include "report/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "report/escape.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t series_color_count = 8;  // the classes c0 to c7 in report.css

// Maps the values from `low` to `high` to pixel coordinates.
struct AxisScale {
  double low;
  double high;
  double start_pixel;
  double end_pixel;
  bool is_logarithmic = false;

  double operator()(double value) const {
    if (low == high) return (start_pixel + end_pixel) / 2;
    const double fraction = is_logarithmic ? std::log(value / low) / std::log(high / low)
                                           : (value - low) / (high - low);
    return std::lerp(start_pixel, end_pixel, std::clamp(fraction, 0.0, 1.0));
  }
};

// Rounds `value` up to 1, 2 or 5 times a power of ten.
double round_up_tick_step(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= value) return factor * power;
  }
  return 10 * power;
}

// Returns ascending values that span [low, high], or [0, high] on a linear axis.
std::vector<double> choose_ticks(double low, double high, bool is_logarithmic) {
  if (!is_logarithmic || low <= 0) {
    const double step = round_up_tick_step(high / 5);
    std::vector<double> ticks{0};
    while (ticks.back() < high) ticks.push_back(double(ticks.size()) * step);
    return ticks;
  }
  const bool has_only_decades = high > 100 * low;
  std::vector<double> ticks{std::pow(10, std::floor(std::log10(low)))};
  while (ticks.size() < 2 || ticks.back() < high) {
    const double next =
        has_only_decades ? 10 * ticks.back() : round_up_tick_step(1.5 * ticks.back());
    if (next <= low) ticks.clear();
    ticks.push_back(next);
  }
  return ticks;
}

// An upper bound on the rendered width of `text` in pixels, at the 13px font size of report.css.
double estimate_text_width(const std::string& text) {
  const auto wide_count = std::ranges::count_if(
      text, [](char c) { return (c >= 'A' && c <= 'Z') || std::string_view("mw%").contains(c); });
  return 8.5 * double(text.size()) + 4.5 * double(wide_count);
}

std::string format_svg_text(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape_xml(text));
}

}  // namespace

std::string format_line_chart(const LineChart& chart) {
  std::set<double> x_values;
  double min_y = HUGE_VAL;
  double max_y = 0;
  for (const Series& series : chart.series) {
    for (const auto& [x_value, value] : series.points) {
      x_values.insert(x_value);
      min_y = std::min(min_y, value);
      max_y = std::max(max_y, value);
    }
  }
  const std::vector<double> ticks = choose_ticks(min_y, max_y, chart.is_y_logarithmic);
  // The y labels are right-aligned at x = -6, and the view box extends left to contain them.
  double left_margin = 0;
  for (const double tick : ticks)
    left_margin =
        std::max(left_margin, std::ceil(estimate_text_width(chart.format_y_label(tick))) + 8);
  const AxisScale x{*x_values.begin(), *x_values.rbegin(), 12, 352, chart.is_x_logarithmic};
  const AxisScale y{ticks.front(), ticks.back(), 210, 10, ticks.front() > 0};
  std::string svg;
  for (const double tick : ticks) {
    svg += fmt::format(R"(<path class="grid" d="M0 {:.1f}H372"/>)", y(tick));
    svg += format_svg_text(-6, y(tick) + 4, "end", chart.format_y_label(tick));
  }
  double previous_label_end = -left_margin;
  for (const double x_value : x_values) {
    const std::string text = chart.format_x_label(x_value);
    const double half_width = estimate_text_width(text) / 2 + 6;
    if (x(x_value) - half_width < previous_label_end) continue;
    svg += format_svg_text(x(x_value), 228, "middle", text);
    previous_label_end = x(x_value) + half_width;
  }
  std::string legend;
  for (size_t series_index = 0; series_index < chart.series.size(); ++series_index) {
    Series series = chart.series[series_index];
    std::ranges::sort(series.points);
    std::string path;
    std::string markers;
    double previous_value = series.points.front().second;
    for (const auto& [x_value, value] : series.points) {
      if (chart.has_steps)
        path += fmt::format("{:.1f},{:.1f} ", x(x_value), y(std::exchange(previous_value, value)));
      path += fmt::format("{:.1f},{:.1f} ", x(x_value), y(value));
      markers += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)", x(x_value),
          y(value),
          escape_xml(fmt::format("{} at {}: {}", series.name, chart.format_x_label(x_value),
                                 chart.format_y_label(value))));
    }
    svg += fmt::format(R"(<g class="c{}"><polyline points="{}"/>{}</g>)",
                       series_index % series_color_count, path, markers);
    legend += fmt::format(R"(<li><b class="c{}">●</b> {}</li>)", series_index % series_color_count,
                          escape_xml(series.name));
  }
  return fmt::format(
      R"(<figure><figcaption>{}</figcaption><svg viewBox="{} 0 {} 236">{}</svg><ul>{}</ul></figure>)",
      escape_xml(chart.title), -left_margin, left_margin + 402, svg, legend);
}

std::string format_histogram(const Samples& samples_ns) {
  std::array<double, 30> counts{};
  const AxisScale bin_scale{compute_quantile(samples_ns, 0), compute_quantile(samples_ns, 0.97), 0,
                            counts.size() - 0.5};
  for (const double sample : samples_ns) ++counts.at(size_t(bin_scale(sample)));
  const double max_count = std::ranges::max(counts);
  std::string path;
  for (size_t bin_index = 0; bin_index < counts.size(); ++bin_index) {
    if (counts.at(bin_index) > 0)
      path += fmt::format("M{} 20v-{:.0f}h3v20z", 4 * bin_index,
                          std::ceil(19 * counts.at(bin_index) / max_count));
  }
  return fmt::format(
      R"(<svg class="c0" width="120" height="20"><title>{} from {} to {}</title><path d="{}"/></svg>)",
      format_count(samples_ns.size(), "sample"), format_time(bin_scale.low),
      format_time(compute_quantile(samples_ns, 1)), path);
}

std::string format_time_bars(const std::vector<std::pair<std::string, double>>& times_ns) {
  double max_time_ns = 1;
  for (const auto& time : times_ns) max_time_ns = std::max(max_time_ns, time.second);
  std::string rows;
  for (const auto& [name, time] : times_ns) {
    rows += fmt::format(
        R"(<span>{}</span><svg class="c0" width="160" height="10"><rect width="{:.1f}" height="10"/></svg><span>{}</span>)",
        escape_xml(name), std::max(1.0, 160 * time / max_time_ns), format_time(time));
  }
  return fmt::format(R"(<div class="bars">{}</div>)", rows);
}

std::string format_ratio_plot(const Interval& ratio, double threshold, double max_ratio) {
  const AxisScale x{1 / max_ratio, max_ratio, 5, 195, true};
  const double band_start = x(1 / (1 + threshold));
  return fmt::format(
      R"(<svg width="200" height="20"><rect class="band" x="{:.1f}" width="{:.1f}" height="20"/>)"
      R"(<path class="grid" d="M100 0v20"/><polyline points="{:.1f},10 {:.1f},10"/><circle cx="{:.1f}" cy="10" r="3.5"/></svg>)",
      band_start, x(1 + threshold) - band_start, x(ratio.low), x(ratio.high), x(ratio.median));
}

}  // namespace clbench
