#include "capture/suite_text.hpp"

#include <cstddef>
#include <string>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "suite/spec.hpp"
#include "suite/spec_writer.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_suite_line_width = 100;

std::string format_primitive(const JsonValue& json) {
  std::string text = format_json(json);
  text.pop_back();  // the newline
  return text;
}

// `column` is that of the first character of `json`.
std::string format_value_at(const JsonValue& json, size_t indent, size_t column) {
  if (json.is_primitive() || json.empty()) return format_primitive(json);
  StringList items;
  for (auto item = json.begin(); item != json.end(); ++item) {
    const std::string key = json.is_object() ? format_primitive(item.key()) + ": " : "";
    items.push_back(key + format_value_at(*item, indent + 2, indent + 2 + key.size()));
  }
  std::string line = json.is_object() ? "{ " + join(items) + " }" : '[' + join(items) + ']';
  const bool is_number_list = json.is_array() && json.front().is_number();
  if (is_number_list || (!line.contains('\n') && column + line.size() < max_suite_line_width))
    return line;
  if (json.is_array() && items.size() == 1 && items.front().contains('\n'))
    return '[' + format_value_at(json.front(), indent, max_suite_line_width) + ']';
  const std::string line_break = '\n' + std::string(indent, ' ');
  return fmt::format("{}{}  {}{}{}", json.is_object() ? '{' : '[', line_break,
                     join(items, ',' + line_break + "  "), line_break,
                     json.is_object() ? '}' : ']');
}

}  // namespace

std::string format_suite(const SuiteSpec& suite) {
  return format_value_at(write_spec(suite), 0, 0) + '\n';
}

TextSpec make_literal_text(const std::string& text) {
  return {boost::replace_all_copy(text, "${", "${'$'}{")};
}

}  // namespace clbench
