// The absolute part of the default tolerance for expected values that have no formula.
#pragma once

#include "data/array.hpp"
#include "data/lazy_array.hpp"

namespace clbench {

// A result near zero may come from cancellation, and then has the absolute error of the larger
// results. The floor is therefore the default relative tolerance times the median magnitude of the
// finite, non-zero `values`. If more values lie far below that median than cancellation explains,
// they have a scale of their own, and their median replaces it, repeatedly. Beside a large value
// that many elements share, even a single small value has a scale of its own, of at least 1.
[[nodiscard]] double compute_absolute_floor(const Array& values);
// The same as an array of one double.
[[nodiscard]] LazyArray make_absolute_floor_array(const LazyArray& values);

}  // namespace clbench
