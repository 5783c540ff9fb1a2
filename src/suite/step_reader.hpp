// Reads steps and their kernel arguments. Each function throws a LocatedError.
#pragma once

#include "suite/json.hpp"
#include "suite/spec.hpp"

namespace clbench {

[[nodiscard]] StepListSpec read_steps(const Json& json);
[[nodiscard]] ArgumentSpec read_argument_spec(const Json& json);

}  // namespace clbench
