// Parses the values of command-line options. Each function throws an InputError.
#pragma once

#include <string>
#include <utility>

#include "data/number.hpp"
#include "support/text.hpp"

namespace clbench {

// Evaluates an expression that uses no names, such as "2^20".
[[nodiscard]] Number evaluate_option_number(const std::string& text);
// The same for a finite value above 0.
[[nodiscard]] double parse_positive_double(const std::string& text);
// Splits "NAME=VALUE" at the first '='. `option` is for the error message.
[[nodiscard]] std::pair<std::string, std::string> split_assignment(const std::string& option,
                                                                   const std::string& text);
// Splits at the commas that are outside parentheses and brackets.
[[nodiscard]] StringList split_list(const std::string& text);

}  // namespace clbench
