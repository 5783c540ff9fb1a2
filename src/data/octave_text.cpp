#include "data/octave_text.hpp"

#include <cstddef>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "data/table_layout.hpp"
#include "data/table_scanner.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns the rest of the line after the first `label` in `text`.
std::optional<std::string_view> find_octave_field(std::string_view text, std::string_view label) {
  const size_t start = text.find(label);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + label.size());
  return text.substr(0, text.find_first_of("\r\n"));
}

bool is_dense_octave_type(std::string_view type) {
  return (type.ends_with("matrix") || type.ends_with("scalar") || type == "bool") &&
         !type.contains("sparse") && !type.contains("diagonal") && !type.contains("permutation");
}

void check_octave_variable(const TableSource& source, std::string_view comments) {
  const auto name = find_octave_field(comments, "# name: ");
  const auto type = find_octave_field(comments, "# type: ");
  if (!name || !type || !comments.contains("Created by Octave")) return;
  if (!is_dense_octave_type(*type)) {
    source.throw_error(type->begin(),
                       fmt::format("Octave's type '{}' is not a list of values; save the matrix "
                                   "with csvwrite(FILE, full(A))",
                                   truncate_text(*type)));
  }
  if (const auto second_name = find_octave_field({name->end(), source.text.end()}, "# name: ")) {
    source.throw_error(second_name->begin(),
                       "this is a second Octave variable; save each one to a file of its own");
  }
}

}  // namespace

std::string_view skip_octave_header(const TableSource& source) {
  TableScanner scanner(source.text, whitespace_delimiter);
  std::optional<Cell> cell;
  while (!cell && scanner.advance_row()) cell = scanner.read_cell();
  const std::string_view text = scanner.get_text_from_row();
  const std::string_view comments(source.text.begin(), text.begin());
  check_octave_variable(source, comments);
  if (!comments.contains("# ndims: ")) return text;

  size_t dimension_count = 0;  // of those with an extent above 1
  for (; cell; cell = scanner.read_cell()) dimension_count += cell->text == "1" ? 0 : 1;
  if (dimension_count > 1) {
    source.throw_error(text.begin(),
                       "this line holds Octave's dimensions, and the values after it are in "
                       "column-major order; save A(:) to keep that order, or write the rows with "
                       "csvwrite(FILE, A)");
  }
  return scanner.skip_row();
}

}  // namespace clbench
