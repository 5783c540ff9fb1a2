// Converts the cells of a table to numbers.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "data/number.hpp"
#include "data/table_scanner.hpp"
#include "data/type.hpp"

namespace clbench {

// Whether `text` is a number, a malformed number or a missing value, and so not a column name.
[[nodiscard]] bool is_value_text(std::string_view text);
// Whether `text` has the form "(1+2j)", "1+2i" or "(1,2)".
[[nodiscard]] bool is_complex_text(std::string_view text);

// The last point or comma of a number.
struct NumberMark {
  char mark;
  bool may_separate_thousands;  // as in "1,234"
};
// Returns nothing if `text` is not a number, or has no mark that can be a decimal one.
[[nodiscard]] std::optional<NumberMark> find_number_mark(std::string_view text);

class CellParser {
 public:
  // `allows_grouping`: whether a cell without quotes may have thousands separators.
  CellParser(char decimal_mark, bool allows_grouping)
      : decimal_mark_(decimal_mark), allows_grouping_(allows_grouping) {}

  // Throws an InputError that names the cause and the fix, but no location.
  template <class T>
  [[nodiscard]] T parse(Cell cell) const {
    T value;
    if ((decimal_mark_ == '.' || std::is_integral_v<T>) && try_parse_plain(cell.text, value))
      return value;
    const std::string text = normalize_number(cell);
    if (try_parse_plain(text, value)) return value;
    const Number number = parse_number(text, cell, is_real<T>);
    return number.as<T>();
  }

  // Returns the real and the imaginary part of `cell`, which may also be a real number.
  [[nodiscard]] static std::pair<Cell, Cell> split_complex(Cell cell);

 private:
  // Reals are parsed in their own type, because Number would round twice, or lose the sign of "-0".
  template <class T>
  static bool try_parse_plain(std::string_view text, T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
      return error == std::errc() && end == text.end();
    } else {
      return false;
    }
  }

  // Returns the number with a decimal point, an ASCII sign and no thousands separators.
  [[nodiscard]] std::string normalize_number(Cell cell) const;
  [[nodiscard]] Number parse_number(std::string_view text, Cell cell, bool is_real_type) const;
  [[noreturn]] void throw_invalid_number(std::string_view text) const;

  char decimal_mark_;
  bool allows_grouping_;
};

}  // namespace clbench
