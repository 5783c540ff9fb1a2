#include "suite/option_values.hpp"

#include <cstddef>
#include <string>
#include <utility>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

Number evaluate_option_number(const std::string& text) {
  return evaluate_as_number(parse_expression(text), {});
}

double parse_positive_double(const std::string& text) {
  return evaluate_option_number(text).to_positive_double();
}

std::pair<std::string, std::string> split_assignment(const std::string& option,
                                                     const std::string& text) {
  const size_t separator = text.find('=');
  if (separator == std::string::npos || separator == 0 || separator + 1 == text.size()) {
    throw_input_error("{} {}: expected NAME=VALUE", option, truncate_text(text));
  }
  return {text.substr(0, separator), text.substr(separator + 1)};
}

StringList split_list(const std::string& text) {
  StringList items(1);
  int depth = 0;
  for (const char c : text) {
    depth += c == '(' || c == '[' ? 1 : 0;
    depth -= c == ')' || c == ']' ? 1 : 0;
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else if (c != ' ' || !items.back().empty()) {
      items.back() += c;
    }
  }
  if (contains(items, ""))
    throw_input_error("the list '{}' has an empty item", truncate_text(text));
  return items;
}

}  // namespace clbench
