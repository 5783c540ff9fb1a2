// Pairs the elements of two arrays whose order does not matter. An element is `width` scalars.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "data/array.hpp"

namespace clbench {

// Takes the index of a scalar in the actual values, and that of one in the expected values.
using ScalarMatcher = std::function<bool(size_t actual_index, size_t expected_index)>;

// Returns for each element of `expected` the index of its own element among as many leading ones of
// `actual`, which has the same scalar type. If the elements can be paired so that `matches` accepts
// every component, the result is such a pairing.
//
// `is_near` only limits the search. For one expected scalar, it must accept an interval around that
// value, which includes all that `matches` accepts.
[[nodiscard]] std::vector<size_t> pair_elements(const Array& actual, const Array& expected,
                                                size_t width, const ScalarMatcher& matches,
                                                const ScalarMatcher& is_near);

// Returns a hash of the first `scalar_count` values that does not depend on the order of elements.
[[nodiscard]] std::string compute_multiset_hash(const Array& values, size_t scalar_count,
                                                size_t width);

}  // namespace clbench
