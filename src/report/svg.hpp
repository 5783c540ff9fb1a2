// Small charts as inline SVG, so that a report needs neither scripts nor the network.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "results/statistics.hpp"

namespace clbench {

using LabelFormatter = std::function<std::string(double)>;

struct Series {
  std::string name;
  std::vector<std::pair<double, double>> points;
};

struct LineChart {
  std::string title;
  std::vector<Series> series;
  bool is_x_logarithmic = false;
  LabelFormatter format_x_label;
  LabelFormatter format_y_label;
  bool is_y_logarithmic = false;
  bool has_steps = false;  // a value holds until the next point
};

// A linear y axis starts at 0. The margin is as wide as its longest label.
std::string format_line_chart(const LineChart& chart);
// The bins span the samples up to the 97th percentile; the last bin also counts all slower samples.
std::string format_histogram(const Samples& samples_ns);
// A horizontal bar for each pair of label and time.
std::string format_time_bars(const std::vector<std::pair<std::string, double>>& times_ns);
// A ratio with its confidence interval, on a logarithmic axis from 1/max_ratio to max_ratio. A
// shaded band marks the ratios within `threshold` of 1.
std::string format_ratio_plot(const Interval& ratio, double threshold, double max_ratio);

}  // namespace clbench
