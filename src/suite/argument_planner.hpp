// Evaluates the "args" of a launch.
#pragma once

#include <span>

#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"

namespace clbench {

// A number stays untyped unless `spec` states its type. Throws a LocatedError.
[[nodiscard]] Argument plan_argument(const ArgumentSpec& spec, const Scope& scope,
                                     std::span<const Buffer> buffers);

}  // namespace clbench
