#include "suite/source_location.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

std::string SourceLocation::to_string() const {
  return document ? fmt::format("{}:{}:{}", document->name, line, column) : "the command line";
}

void SourceLocation::throw_message(const std::string& message) const {
  if (!document) throw InputError(message);
  constexpr uint32_t max_bytes_before_caret = 60;
  constexpr size_t max_excerpt_bytes = 92;
  const std::string_view text = document->text;
  size_t start = text.substr(0, offset).find_last_of('\n') + 1;
  start = std::max<size_t>(start, offset - std::min(offset, max_bytes_before_caret));
  while (start < offset && count_characters(text.substr(start, 1)) == 0) ++start;
  std::string excerpt = truncate_text(
      text.substr(start, text.find_first_of("\r\n", offset) - start), max_excerpt_bytes);
  std::ranges::replace_if(excerpt, [](unsigned char c) { return c < ' '; }, ' ');
  throw LocatedError(fmt::format("{}: {}\n  {}\n  {:>{}}", to_string(), message, excerpt, '^',
                                 count_characters(text.substr(start, offset - start)) + 1));
}

}  // namespace clbench
