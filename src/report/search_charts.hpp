// Selects the data of a search's charts in the HTML report.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/search_view.hpp"
#include "report/svg.hpp"

namespace clbench {

// The best time so far against the number of evaluations. One of them must have passed.
[[nodiscard]] LineChart make_progress_chart(const SearchView& search);

struct ParameterEffect {
  std::string name;
  // Each value with the best time of the passed configurations that have it, in the values' order.
  // Of a long list, only the fastest values are included.
  std::vector<std::pair<std::string, double>> best_times_ns;
  double spread = 1;  // the highest of all those times over the lowest
};

// Returns the parameters that have several values among the passed configurations, by descending
// spread.
[[nodiscard]] std::vector<ParameterEffect> compute_parameter_effects(const SearchView& search);

}  // namespace clbench
