// Describes the values of a parameter by the properties that tend to decide a kernel's speed.
#pragma once

#include <vector>

#include "data/number.hpp"

namespace clbench {

struct ValueFeature {
  enum class Kind {
    identity,  // two values are at distance 1 unless they are equal
    rank,
    divisibility,  // the exponent of the largest power of two that divides the value
    power_of_two,
  };

  Kind kind = Kind::identity;
  std::vector<float> coordinates;  // one for each value; in [0, 1] except for `identity`
};

// Omits the features that do not tell `values` apart, or do so only as another feature does.
[[nodiscard]] std::vector<ValueFeature> compute_value_features(const std::vector<Value>& values);

}  // namespace clbench
