#include "support/json_text.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <boost/locale/utf.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/unicode.hpp"

namespace clbench {
namespace {

// Replaces the control characters that nlohmann::json leaves unescaped with \uXXXX escapes.
// `json_text` is valid UTF-8 without whitespace, so they can only occur inside its strings.
std::string escape_control_characters(std::string json_text) {
  if (std::ranges::all_of(json_text, [](unsigned char byte) { return byte < 0x7F; }))
    return json_text;
  std::string escaped;
  for (auto next = json_text.cbegin(); next != json_text.cend();) {
    const auto start = next;
    const char32_t code_point =
        boost::locale::utf::utf_traits<char>::decode(next, json_text.cend());
    if (is_control_code_point(code_point)) {
      escaped += fmt::format("\\u{:04x}", uint32_t{code_point});
    } else {
      escaped.append(start, next);
    }
  }
  return escaped;
}

std::string format_compact_json(const JsonValue& json) {
  return escape_control_characters(json.dump(-1, ' ', false, JsonValue::error_handler_t::replace));
}

void append_json(const JsonValue& json, size_t depth, std::string& text) {
  if (json.is_primitive() || json.empty() || (json.is_array() && json.front().is_number())) {
    text += format_compact_json(json);
    return;
  }
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    text += fmt::format("{}\n{:{}}", item == json.begin() ? "" : ",", "", 2 * depth + 2);
    if (json.is_object()) text += format_compact_json(item.key()) + ": ";
    append_json(*item, depth + 1, text);
  }
  text += '\n' + std::string(2 * depth, ' ') + (json.is_array() ? ']' : '}');
}

}  // namespace

std::string format_json(const JsonValue& json) {
  std::string text;
  append_json(json, 0, text);
  return text + '\n';
}

}  // namespace clbench
