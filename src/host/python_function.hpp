// Reads what a Python function takes from its source, without running it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace clbench {

// Returns a superset of the parameter names of the top-level function `function_name`. Returns
// nothing if it may take any name: it has **kwargs or a decorator, or `source` does not define it
// exactly once.
[[nodiscard]] std::optional<std::set<std::string>> find_python_parameters(
    std::string_view source, std::string_view function_name);

}  // namespace clbench
