#include "opencl/source_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string_view>
#include <vector>

namespace clbench {
namespace {

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// Returns the index after the first `terminator` in `text`, from 1 on, that is not escaped.
size_t find_unescaped_end(std::string_view text, char terminator) {
  size_t index = 1;
  while (index < text.size() && text[index] != terminator && text[index] != '\n') {
    if (text[index] == '\\') index += text.substr(index + 1).starts_with("\r\n") ? 2 : 1;
    ++index;
  }
  return index + 1;
}

}  // namespace

SourceTokens split_source_tokens(std::string_view text, std::vector<std::string_view>* directives) {
  SourceTokens tokens;
  while (!text.empty()) {
    size_t length = 1;
    if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text.starts_with("//") || text.starts_with('#')) {
      length = find_unescaped_end(text, '\n');
      if (directives && text.starts_with('#')) directives->push_back(text.substr(1, length - 1));
    } else if (text.starts_with('"') || text.starts_with('\'')) {
      length = find_unescaped_end(text, text.front());
    } else if (std::isspace(static_cast<unsigned char>(text.front())) == 0) {
      length =
          std::max<size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin(), 1);
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

bool is_word_token(std::string_view token) { return is_word_character(token.front()); }

TokenSpan get_token_group(TokenSpan tokens) {
  int depth = 0;
  size_t length = 0;
  do {
    const std::string_view token = tokens[length++];
    if (std::string_view("([{").contains(token)) ++depth;
    if (std::string_view(")]}").contains(token)) --depth;
  } while (depth > 0 && length < tokens.size());
  return tokens.first(length);
}

}  // namespace clbench
