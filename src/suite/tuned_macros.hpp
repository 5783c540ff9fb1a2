// Passes the names under a benchmark's "tune" to the compiler.
#pragma once

#include "data/number.hpp"
#include "plan/program.hpp"
#include "suite/spec.hpp"

namespace clbench {

// Returns a program without sources that defines each name of `tuned` as its value in `params`.
// Throws an InputError.
[[nodiscard]] Program define_tuned_macros(const ParameterGroupSpec& tuned, const Params& params);

// Removes the macros of `tuned` that no text of `program` mentions, so that a reference kernel is
// built and run once for all configurations.
[[nodiscard]] Program remove_unused_tuned_macros(const ParameterGroupSpec& tuned, Program program);

}  // namespace clbench
