#include "report/escape.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include <boost/algorithm/string/split.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace clbench {

std::string make_printable(std::string_view text) {
  using boost::locale::conv::utf_to_utf;
  std::u32string code_points = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  std::erase(code_points, U'\r');
  const auto needs_replacement = [](char32_t code_point) {
    return is_control_code_point(code_point) && code_point != '\n' && code_point != '\t';
  };
  std::ranges::replace_if(code_points, needs_replacement, U'\uFFFD');
  return utf_to_utf<char>(code_points);
}

std::string format_single_line(std::string_view text) {
  std::string line = make_printable(text);
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return line;
}

StringList split_lines(std::string_view text) {
  StringList lines;
  if (!text.empty()) boost::split(lines, make_printable(text), [](char c) { return c == '\n'; });
  return lines;
}

std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char c : make_printable(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\n': escaped += "&#10;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : escape_xml(format_single_line(text))) {
    if (std::string_view("\\`*_[]|~$#@!").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace clbench
