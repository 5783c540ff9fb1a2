// Selects the data of the line charts in the HTML report.
#pragma once

#include <vector>

#include "report/svg.hpp"
#include "results/result.hpp"

namespace clbench {

// Throughput against problem size, with one series for each set of cases that differ only in size.
// Of the evaluations of `tune`, only the winner counts.
std::vector<LineChart> make_throughput_charts(const Run& run);
// Each case's median time relative to its first run. `history` is ordered oldest first.
std::vector<LineChart> make_trend_charts(const std::vector<Run>& history);

}  // namespace clbench
