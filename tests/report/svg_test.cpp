#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "report/svg.hpp"
#include "report_fixtures.hpp"

namespace clbench::report_fixtures {
namespace {

TEST(LineChart, TheViewBoxContainsTheYLabels) {
  constexpr double digit_width = 8.3;  // of DejaVu Sans, a wide system font, at 13px
  for (std::string label : {"5%", "15.0 GFLOP/s", "15.0 Gcandidates/s"}) {
    const std::string svg = format_line_chart({.series = {{"a", {{1, 5}, {2, 15}}}},
                                               .format_x_label = [](double) { return "x"; },
                                               .format_y_label = [&](double) { return label; }});
    const auto read_number_after = [&](const std::string& prefix) {
      return std::stod(svg.substr(svg.find(prefix) + prefix.size()));
    };
    const double label_start = read_number_after("<text x=\"") - digit_width * double(label.size());
    EXPECT_LE(read_number_after("viewBox=\""), label_start) << label;
  }
}

TEST(Histogram, EqualSamplesGiveOneBar) {
  EXPECT_EQ(count_occurrences(format_histogram({5, 5, 5}), "h3v20z"), 1);
}

}  // namespace
}  // namespace clbench::report_fixtures
