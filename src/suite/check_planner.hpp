// Plans the checks that do not compare values by index: a "predicate", and "order": "any".
#pragma once

#include <optional>

#include "data/comparator.hpp"
#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "suite/spec.hpp"

namespace clbench {

// These throw a LocatedError.

[[nodiscard]] Predicate plan_predicate(const ValueSpec& spec, const Scope& scope,
                                       const KernelArithmetic& arithmetic);

// `values` are those of the list or the file in `spec`, and are absent for its other forms.
// `tolerance` is the one that the suite states.
[[nodiscard]] ExpectedOutputSpec plan_any_order(const AnyOrderSpec& spec, const Scope& scope,
                                                const Buffer& buffer,
                                                const std::optional<LazyArray>& values,
                                                const std::optional<Tolerance>& tolerance,
                                                const KernelArithmetic& arithmetic);

}  // namespace clbench
