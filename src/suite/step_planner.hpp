// Evaluates the "steps" of a kernel benchmark.
#pragma once

#include <memory>
#include <vector>

#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"

namespace clbench {

using SharedBuffers = std::shared_ptr<const std::vector<Buffer>>;

// Each Loop keeps a copy of `scope`, and shares `buffers` and the spec of its body, to evaluate its
// iterations when they run. Throws a LocatedError.
[[nodiscard]] Steps plan_steps(const StepListSpec& spec, const Scope& scope,
                               const SharedBuffers& buffers);

}  // namespace clbench
