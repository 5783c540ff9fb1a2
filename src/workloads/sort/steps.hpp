#pragma once

#include <cstddef>

#include "plan/plan.hpp"
#include "workloads/kernels.hpp"
#include "workloads/sort/keys.hpp"

namespace clbench {

// Device indexes have 32 bits, and loops may step past the end of the keys.
constexpr size_t max_sort_size = (size_t{1} << 32U) - (size_t{1} << 24U);

// Adds the program, scratch buffers and steps to `plan`. It must have the buffers "keys" and
// "sorted_keys", and for pairs "values" and "sorted_values".
void add_sort_steps(const SortProblem& problem, const TuningPolicy& tuning, Plan& plan);

}  // namespace clbench
