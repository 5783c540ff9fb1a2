// Builds parameter spaces in which each value equals its index.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "space/parameter_space.hpp"

namespace clbench {

inline std::vector<Dimension> make_dimensions(size_t dimension_count, size_t value_count) {
  std::vector<Dimension> dimensions;
  for (size_t index = 0; index < dimension_count; ++index) {
    Dimension& dimension = dimensions.emplace_back(Dimension{"p" + std::to_string(index)});
    for (size_t value = 0; value < value_count; ++value)
      dimension.values.emplace_back(Number(value));
  }
  return dimensions;
}

// 10^12 combinations of which 10^6 are valid: entries k and k + 6 add up to 9.
inline ParameterSpace make_paired_space() {
  std::vector<Constraint> constraints;
  for (size_t index = 0; index < 6; ++index) {
    constraints.push_back({{index, index + 6}, [index](const Configuration& entries) {
                             return entries[index] + entries[index + 6] == 9;
                           }});
  }
  return {make_dimensions(12, 10), constraints};
}

}  // namespace clbench
