// Evaluates a formula into lazy arrays.
#pragma once

#include <cstddef>
#include <optional>

#include "data/comparator.hpp"
#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "suite/spec.hpp"

namespace clbench {

// These throw a LocatedError, and so do the generators of their arrays.

[[nodiscard]] LazyArray plan_initial_formula(const ValueSpec& spec, const Scope& scope,
                                             const Buffer& buffer);

// Returns the expected values at `indexes`, or at every index if they are absent. The tolerance is
// `tolerance` if present, and otherwise the formula's own rounding-error bound. The formula is
// not evaluated where the condition `where` is false.
[[nodiscard]] ExpectedOutputSpec plan_expected_formula(const ValueSpec& spec, const Scope& scope,
                                                       const Buffer& buffer,
                                                       const std::optional<LazyArray>& indexes,
                                                       const std::optional<Tolerance>& tolerance,
                                                       const KernelArithmetic& arithmetic,
                                                       const std::optional<ValueSpec>& where = {});

// Returns AnyOrder::selection for the condition `where`.
[[nodiscard]] LazyArray plan_selection(const ValueSpec& where, const Scope& scope,
                                       const Buffer& buffer, const KernelArithmetic& arithmetic);

// Returns the chunk size for parallel_for() over `count` values of a formula.
[[nodiscard]] size_t get_formula_chunk_size(size_t count);

}  // namespace clbench
