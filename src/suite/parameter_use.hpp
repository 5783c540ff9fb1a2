// Rejects parameters whose values never reach a kernel, which would give identical cases that look
// like a sweep. Each function throws an InputError.
#pragma once

#include <set>
#include <string>

#include "suite/parameter_axes.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"

namespace clbench {

// A name that starts with an underscore marks a parameter that only labels or repeats cases.
[[nodiscard]] inline bool may_be_unused(const std::string& name) { return name.starts_with('_'); }

// Returns the names that can change what a kernel benchmark runs, directly or through "let" and
// other parameters. Its "name" cannot, and its "where" only with "tune".
// `names` are known to be used.
[[nodiscard]] std::set<std::string> find_effective_names(const BenchmarkSpec& benchmark,
                                                         std::set<std::string> names = {});

// Rejects a macro whose value is an expression of `names` without ${...}, such as "V": "V".
void reject_unevaluated_macros(const ProgramSpec& program, const std::set<std::string>& names);

// Applies both checks to a benchmark of `suite`, unless it is a built-in workload.
void check_parameter_use(const Suite& suite, const BenchmarkSpec& benchmark,
                         const ParameterOverrides& overrides);

}  // namespace clbench
