#include "data/cell_parser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "data/number.hpp"
#include "data/table_scanner.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view minus_sign = "\u2212";
constexpr std::string_view no_break_space = "\u00A0";
constexpr std::string_view narrow_no_break_space = "\u202F";

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool equals_any_word(std::string_view text, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return text.size() == word.size() && boost::iequals(text, word);
  });
}

bool is_missing_value(std::string_view text) {
  constexpr std::array<std::string_view, 9> words{"NA",   "N/A", "<NA>", "NaT", "null",
                                                  "None", "-",   "--",   "?"};
  return equals_any_word(text, words) || is_spreadsheet_error(text);
}

std::optional<bool> parse_boolean(std::string_view text) {
  if (equals_any_word(text, {{"true"}})) return true;
  if (equals_any_word(text, {{"false"}})) return false;
  return std::nullopt;
}

// Returns the size of the start of `text` that has the form "-1,234,567" with any one of
// `separators`, or 0.
size_t match_grouped_integer(std::string_view text, std::string_view separators) {
  const size_t first_digit = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  size_t end = text.find_first_not_of(decimal_digits, first_digit);
  if (end == std::string_view::npos || end == first_digit || end > first_digit + 3 ||
      text[first_digit] == '0' || !separators.contains(text[end]))
    return 0;
  for (const char separator = text[end]; end < text.size() && text[end] == separator; end += 4) {
    if (std::min(text.find_first_not_of(decimal_digits, end + 1), text.size()) != end + 4) return 0;
  }
  return end;
}

std::string replace_unicode_characters(std::string_view text) {
  std::string result(text);
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return result;
  boost::replace_all(result, minus_sign, "-");
  boost::replace_all(result, no_break_space, " ");
  boost::replace_all(result, narrow_no_break_space, " ");
  boost::trim(result);
  return result;
}

}  // namespace

bool is_value_text(std::string_view text) {
  if (is_missing_value(text) || parse_boolean(text) || Number::parse(text)) return true;
  constexpr std::array<std::string_view, 11> prefixes{
      "(", "'", "=", "$", "\u20AC", "\u00A3", no_break_space, "+", "-", minus_sign, "."};
  for (const std::string_view prefix : prefixes) {
    if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
  }
  return !text.empty() && is_digit(text.front());
}

bool is_complex_text(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    if (text.contains(',')) return true;
  }
  return (text.ends_with('j') || text.ends_with('i')) && text.find_first_of("+-0123456789") == 0;
}

std::optional<NumberMark> find_number_mark(std::string_view cell_text) {
  const std::string text = replace_unicode_characters(cell_text);
  const size_t position = text.find_last_of(".,");
  if (position == std::string::npos || text.find(text[position]) != position ||
      text.find_first_not_of("0123456789.,+-eE' ") != std::string::npos)
    return std::nullopt;
  return NumberMark{text[position], match_grouped_integer(text, ".,") == text.size()};
}

std::pair<Cell, Cell> CellParser::split_complex(Cell cell) {
  constexpr Cell zero{"0"};
  std::string_view text = cell.text;
  if (!is_complex_text(text)) return {cell, zero};
  if (text.starts_with('(')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j') && !text.ends_with('i')) {
    const size_t comma = text.find(',');
    return {{text.substr(0, comma)}, {text.substr(comma + 1)}};
  }
  text.remove_suffix(1);
  size_t sign = text.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 1 &&
      (text[sign - 1] == 'e' || text[sign - 1] == 'E'))
    sign = text.find_last_of("+-", sign - 1);
  if (sign == std::string_view::npos || sign == 0) return {zero, {text}};
  return {{text.substr(0, sign)}, {text.substr(sign)}};
}

std::string CellParser::normalize_number(Cell cell) const {
  std::string text = replace_unicode_characters(cell.text);
  const char other_mark = decimal_mark_ == '.' ? ',' : '.';
  if (cell.is_quoted || allows_grouping_) {
    const std::array separators{other_mark, ' ', '\''};
    const auto grouped_end = text.begin() + std::ptrdiff_t(match_grouped_integer(
                                                text, {separators.begin(), separators.end()}));
    const auto is_separator = [&](char c) { return std::ranges::contains(separators, c); };
    text.erase(std::remove_if(text.begin(), grouped_end, is_separator), grouped_end);
  }
  if (text.contains(other_mark)) throw_invalid_number(cell.text);
  std::ranges::replace(text, ',', '.');
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  // Fortran writes the exponent of a double with a D.
  const size_t exponent = text.find_first_of("dDxX");
  if (exponent != std::string::npos && (text[exponent] == 'd' || text[exponent] == 'D'))
    text[exponent] = 'e';
  return text;
}

Number CellParser::parse_number(std::string_view text, Cell cell, bool is_real_type) const {
  const std::optional<Number> number = Number::parse(text);
  if (number && is_real_type) {
    const bool is_negative_zero = number->to_double() == 0 && text.starts_with('-');
    return is_negative_zero ? Number(-0.0) : *number;
  }
  // A double holds all integers only up to 2^53.
  if (number && (number->is_integer() || !(std::abs(number->to_double()) >= 0x1p53)))
    return *number;
  if (long double value = 0; try_parse_plain(text, value)) {
    if (std::abs(value) < 0x1p64L && value >= -0x1p63L && value == std::trunc(value))
      return Number::from_integer(Int128(value));
    if (std::abs(value) < 1) return double(value);
    throw_input_error("{} does not fit in the buffer's type", truncate_text(cell.text));
  }
  if (number) return *number;
  if (const auto boolean = parse_boolean(text)) return int{*boolean};
  throw_invalid_number(cell.text);
}

void CellParser::throw_invalid_number(std::string_view text) const {
  const std::string excerpt = truncate_text(text);
  if (is_missing_value(text))
    throw_input_error("'{}' is a missing value; replace it with a number or nan", excerpt);
  if (is_complex_text(text)) {
    throw_input_error("'{}' is complex, but the first value is not; write that as (1+0j)", excerpt);
  }
  const bool has_only_number_characters =
      text.find_first_not_of("0123456789.,+-eE' \t") == std::string_view::npos;
  if (has_only_number_characters && text.contains(decimal_mark_ == '.' ? ',' : '.')) {
    throw_input_error(
        R"('{}' is not a number with a decimal {}; use one decimal mark and one delimiter in the )"
        R"(whole file, and state the mark with "decimal": "." or ",")",
        excerpt, decimal_mark_ == '.' ? "point" : "comma");
  }
  if (is_value_text(text)) {
    throw_input_error(
        R"('{}' is not a number; write one number in each cell, without units, or name the numeric )"
        R"(columns in "key"; if the row is a header, add "header": true)",
        excerpt);
  }
  throw_input_error(
      R"('{}' is not a number; name the numeric columns in "key", or start the line with #; if )"
      R"(the row is a header, add "header": true)",
      excerpt);
}

}  // namespace clbench
