// Finds the delimiter, the header and the columns of a table, from its first rows.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "data/data_file.hpp"
#include "support/text.hpp"

namespace clbench {

// The text of a table, for the locations in messages.
struct TableSource {
  std::string_view text;
  std::string file_name;

  // These throw an InputError. `position` points into `text`, and `column` starts at 0.
  [[noreturn]] void throw_error(const char* position, std::string_view message) const;
  [[noreturn]] void throw_error(const char* position, size_t column,
                                std::string_view message) const;
};

struct TableLayout {
  char delimiter;                        // see table_scanner.hpp
  bool is_delimiter_stated = false;      // by a line such as "sep=;"
  std::string_view body;                 // the rows of values; points into the table's text
  const char* defining_row = nullptr;    // the header, or else the first row of values
  bool has_header = false;               // whether a row names the columns
  bool has_title = false;                // whether other text precedes the body
  bool may_have_numeric_header = false;  // whether the first row of `body` is 0, 1, 2...
  // The columns before `used_begin` and from `value_end` on are empty. Those from `used_begin` to
  // `value_begin` hold the row names of pandas or R.
  size_t used_begin = 0;
  size_t value_begin = 0;
  size_t value_end = 0;
  StringList names;  // of the value columns; empty if nothing names them

  [[nodiscard]] size_t get_column_count() const { return value_end - value_begin; }
};

// Returns nothing if the table has no rows of values. Throws an InputError.
[[nodiscard]] std::optional<TableLayout> find_table_layout(const TableSource& source,
                                                           const DataFile& file);

}  // namespace clbench
