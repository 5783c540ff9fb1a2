#include "host/python_function.hpp"

#include <cctype>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace clbench {

std::optional<std::set<std::string>> find_python_parameters(std::string_view source,
                                                            std::string_view function_name) {
  const std::string text = fmt::format("\n{}", source);
  const std::string prefix = fmt::format("\ndef {}(", function_name);
  const size_t start = text.find(prefix);
  if (start == std::string::npos || text.rfind(prefix) != start) return std::nullopt;
  if (start > 0 && text[text.rfind('\n', start - 1) + 1] == '@') return std::nullopt;

  std::set<std::string> names;
  std::string word;
  int depth = 1;
  for (size_t index = start + prefix.size(); index < text.size(); ++index) {
    const char character = text[index];
    if (std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_') {
      word += character;
      continue;
    }
    if (!word.empty()) names.insert(std::exchange(word, {}));
    if (character == '#' || character == '"' || character == '\'') {
      index = text.find(character == '#' ? '\n' : character, index + 1);
      if (index == std::string::npos) break;
    }
    if (text.compare(index, 2, "**") == 0) break;
    depth += int(character == '(') - int(character == ')');
    if (depth == 0) return names;
  }
  return std::nullopt;
}

}  // namespace clbench
