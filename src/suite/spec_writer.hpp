// Writes specs as JSON. Reading the result gives a spec with the same cases and plans.
#pragma once

#include <set>
#include <string>

#include "suite/spec.hpp"
#include "support/json_text.hpp"

namespace clbench {

[[nodiscard]] JsonValue write_spec(const SuiteSpec& suite);
[[nodiscard]] JsonValue write_spec(const StepListSpec& steps);

// Return every word in the strings of a spec that could be a name in an expression.
[[nodiscard]] std::set<std::string> find_identifiers(const BenchmarkSpec& benchmark);
[[nodiscard]] std::set<std::string> find_identifiers(const StepListSpec& steps);

}  // namespace clbench
