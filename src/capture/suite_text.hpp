#pragma once

#include <string>

#include "suite/spec.hpp"

namespace clbench {

// Returns the JSON of `suite` for a person to edit: each object or list that fits is on one line.
[[nodiscard]] std::string format_suite(const SuiteSpec& suite);

// Returns a TextSpec that evaluates to `text`, even if `text` contains "${".
[[nodiscard]] TextSpec make_literal_text(const std::string& text);

}  // namespace clbench
