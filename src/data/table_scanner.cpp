#include "data/table_scanner.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

namespace clbench {
namespace {

bool is_line_end(char character) { return character == '\n' || character == '\r'; }

// `text` starts with CR or LF.
size_t get_line_end_size(std::string_view text) {
  // Python's csv module writes CR CR LF to a file that is open in text mode on Windows.
  if (text.starts_with("\r\r\n")) return 3;
  return text.starts_with("\r\n") ? 2 : 1;
}

// Returns the closing parenthesis of a complex number such as "(1,2)", or else `opening`.
const char* find_closing_parenthesis(const char* opening, const char* end) {
  constexpr size_t max_complex_number_bytes = 128;
  const auto text = std::string_view(opening, end).substr(0, max_complex_number_bytes);
  const size_t closing = text.find_first_of("()\r\n", 1);
  return closing != std::string_view::npos && text[closing] == ')' ? opening + closing : opening;
}

}  // namespace

bool is_spreadsheet_error(std::string_view text) {
  constexpr size_t max_error_bytes = 32;
  if (!text.starts_with('#')) return false;
  // A value that a spreadsheet cannot show. Without a delimiter after it, this is a comment.
  if (const size_t end = text.find_first_not_of('#'); end >= 3 && end != std::string_view::npos)
    return std::string_view(",;\t").contains(text[end]);
  text = text.substr(1, max_error_bytes);
  const std::string_view name = text.substr(0, text.find_first_of(" \t\r\n,;|\""));
  // The names are translated, but in every language they are in upper case.
  const auto is_lower_case = [](char c) { return c >= 'a' && c <= 'z'; };
  if (name == "n/a") return true;
  if (name.size() < 2 || name.starts_with('#') || std::ranges::any_of(name, is_lower_case))
    return false;
  return name.contains('/') || name.ends_with('!') || name.ends_with('?') || name == "NV" ||
         name == "NA";
}

bool TableScanner::is_blank(char character) const {
  return character == ' ' || character == '\v' || character == '\f' ||
         (character == '\t' && delimiter_ != '\t');
}

bool TableScanner::is_cell_end(const char* position) const {
  return position == end_ || *position == delimiter_ || is_line_end(*position) ||
         (delimiter_ == whitespace_delimiter && is_blank(*position));
}

bool TableScanner::is_comment(const char* position) const {
  return position != end_ && *position == '#' && !is_spreadsheet_error({position, end_});
}

void TableScanner::skip_blanks() {
  while (position_ != end_ && is_blank(*position_)) ++position_;
}

void TableScanner::skip_line() {
  position_ = std::find_if(position_, end_, is_line_end);
  if (position_ != end_) position_ += get_line_end_size({position_, end_});
}

std::string_view TableScanner::skip_row() {
  while (has_next_cell_) read_cell();
  if (is_in_row_) skip_line();
  is_in_row_ = false;
  return {position_, end_};
}

bool TableScanner::advance_row() {
  for (skip_row(); position_ != end_; skip_line()) {
    row_start_ = position_;
    skip_blanks();
    if (is_comment(position_)) continue;
    is_in_row_ = true;
    has_next_cell_ = position_ != end_ && !is_line_end(*position_);
    return true;
  }
  row_start_ = end_;
  return false;
}

// Returns nothing if the quote at position_ does not enclose a whole cell.
std::optional<Cell> TableScanner::read_quoted_cell() {
  const char* closing = std::find(position_ + 1, end_, '"');
  while (end_ - closing > 1 && closing[1] == '"') closing = std::find(closing + 2, end_, '"');
  if (closing == end_) return std::nullopt;
  const char* cell_end = closing + 1;
  while (!is_cell_end(cell_end) && is_blank(*cell_end)) ++cell_end;
  if (!is_cell_end(cell_end)) return std::nullopt;
  std::string_view text(position_ + 1, closing);
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  position_ = cell_end;
  return Cell{text, true};
}

Cell TableScanner::read_plain_cell() {
  const char* const start = position_;
  const char* cell_end = start;
  for (;; ++cell_end) {
    // No character of a plain number needs the tests below.
    while (cell_end != end_ && *cell_end >= '-' && *cell_end != delimiter_) ++cell_end;
    if (is_cell_end(cell_end)) break;
    if (*cell_end == '(') cell_end = find_closing_parenthesis(cell_end, end_);
    // Old versions of Microsoft's C library write infinity as "1.#INF".
    const bool follows_number =
        cell_end != start && cell_end[-1] != '.' && *start >= '+' && *start <= '9';
    if (follows_number && is_comment(cell_end)) break;
  }
  position_ = cell_end;
  while (cell_end != start && is_blank(cell_end[-1])) --cell_end;
  return {{start, cell_end}};
}

std::optional<Cell> TableScanner::read_cell() {
  if (!has_next_cell_) return std::nullopt;
  std::optional<Cell> cell;
  if (position_ != end_ && *position_ == '"') cell = read_quoted_cell();
  if (!cell) cell = read_plain_cell();
  if (delimiter_ == whitespace_delimiter) {
    skip_blanks();
    has_next_cell_ = position_ != end_ && !is_line_end(*position_) && !is_comment(position_);
  } else {
    has_next_cell_ = position_ != end_ && *position_ == delimiter_ && delimiter_ != no_delimiter;
    if (has_next_cell_) ++position_;
    skip_blanks();
  }
  return cell;
}

size_t get_line_number(std::string_view text, const char* position) {
  size_t line_number = 1;
  for (const char* next = text.begin();
       (next = std::find_if(next, position, is_line_end)) < position; ++line_number) {
    next = std::min(position, next + get_line_end_size({next, text.end()}));
  }
  return line_number;
}

}  // namespace clbench
