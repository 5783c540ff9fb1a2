// The results that an elementwise op may give on a device without CL_FP_DENORM. There, each
// operation may replace a subnormal float operand or result by a zero of either sign.
#pragma once

#include <vector>

#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "workloads/elementwise/op.hpp"

namespace clbench {

// Adds to `expected` an error bound for each value, which covers every such result. It is 0 for a
// value that flushing cannot change.
void allow_flush_to_zero(const Op& op, Type type, const std::vector<LazyArray>& operands,
                         ExpectedOutputSpec& expected);

// Returns the float array `values` with each subnormal multiplied by 2^23, which makes it normal.
LazyArray normalize_subnormals(const LazyArray& values);

}  // namespace clbench
