// Splits delimited text into rows and cells, without copying it.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace clbench {

// Besides these two, a delimiter is a character that separates two cells.
constexpr char whitespace_delimiter = ' ';  // any run of spaces and tabs
constexpr char no_delimiter = '\n';         // each line is one cell

struct Cell {
  std::string_view text;  // without enclosing quotes and white space; points into the table's text
  bool is_quoted = false;
};

// Whether `text` starts with an error value of a spreadsheet, such as #N/A or #DIV/0!.
[[nodiscard]] bool is_spreadsheet_error(std::string_view text);

// Quoting follows RFC 4180. A `#` starts a comment at the start of a line or after a number,
// unless it starts an error value. A line ends with LF, CR LF, CR or CR CR LF.
class TableScanner {
 public:
  TableScanner(std::string_view text, char delimiter)
      : position_(text.begin()), end_(text.end()), delimiter_(delimiter) {}

  // Moves to the next row that is not a comment, and returns false if there is none. A blank line
  // is a row without cells.
  bool advance_row();
  // Returns nothing at the end of the row.
  std::optional<Cell> read_cell();
  // Skips the rest of the current row, and returns the text from the next line on.
  std::string_view skip_row();

  // The text from the start of the current row to the end of the table.
  [[nodiscard]] std::string_view get_text_from_row() const { return {row_start_, end_}; }

 private:
  [[nodiscard]] bool is_blank(char character) const;
  [[nodiscard]] bool is_cell_end(const char* position) const;
  [[nodiscard]] bool is_comment(const char* position) const;
  void skip_blanks();
  void skip_line();
  std::optional<Cell> read_quoted_cell();
  Cell read_plain_cell();

  const char* position_;
  const char* end_;
  const char* row_start_ = position_;
  char delimiter_;
  bool is_in_row_ = false;  // whether the end of the current line is still to be skipped
  bool has_next_cell_ = false;
};

// Returns the number of the line of `text` that holds `position`, starting at 1.
[[nodiscard]] size_t get_line_number(std::string_view text, const char* position);

}  // namespace clbench
