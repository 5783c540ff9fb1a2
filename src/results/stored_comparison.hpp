// The gate on stored results.
#pragma once

#include <span>

#include "results/comparison.hpp"
#include "results/result.hpp"

namespace clbench {

// Compares `candidate` with the latest result of each case in `history`, which is ordered from the
// oldest run. Unless `allow_different`, results of different devices or cache modes throw an
// InputError, and those of different clocks are not compared.
void compare_stored(std::span<const Run> history, const Run& candidate, bool allow_different,
                    Comparison& comparison);

}  // namespace clbench
