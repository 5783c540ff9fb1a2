// Finds the cases whose checks prove nothing.
#pragma once

#include <string>
#include <vector>

#include "plan/outcome.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"

namespace clbench {

// If kernels that do nothing would pass all `checks`, those of a run that passed, returns why, and
// what to change. Else returns an empty string.
std::string find_vacuous_reason(const LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                const std::vector<Check>& checks);

}  // namespace clbench
