#include "data/table_reader.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/array_shape.hpp"
#include "data/cell_parser.hpp"
#include "data/column_selection.hpp"
#include "data/data_file.hpp"
#include "data/table_body.hpp"
#include "data/table_layout.hpp"
#include "data/table_scanner.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t header_sample_cells = 4096;

std::optional<size_t> parse_unsigned_cell(std::string_view text) {
  size_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

bool is_integer_text(std::string_view text) {
  return text.find_first_not_of("-0123456789") == std::string_view::npos;
}

// Calls visitor(cell, row_index, column) for the value columns of `layout`, where `column` counts
// from value_begin, until `visitor` returns false. Returns whether it never did.
template <class Visitor>
bool visit_cells(const TableLayout& layout, Visitor visitor) {
  size_t row_index = 0;
  for (TableScanner scanner(layout.body, layout.delimiter); scanner.advance_row();) {
    size_t column = 0;
    for (; const std::optional<Cell> cell = scanner.read_cell(); ++column) {
      if (column >= layout.value_begin && !visitor(*cell, row_index, column - layout.value_begin))
        return false;
    }
    if (column > 0) ++row_index;
  }
  return true;
}

// Whether every row that commas split could also be one number with a decimal comma.
bool may_have_decimal_commas(const TableLayout& layout) {
  if (layout.delimiter != ',' || layout.is_delimiter_stated || layout.value_begin > 0) return false;
  return visit_cells(layout, [](Cell cell, size_t /*row_index*/, size_t column) {
    const std::string_view text = cell.text;
    if (cell.is_quoted || column > 1 || text.empty()) return false;
    if (text.find_first_not_of("0123456789+-eE") != std::string_view::npos) return false;
    return column == 0 || (text.data()[-1] == ',' && text.find_first_of("+-") != 0);
  });
}

// Whether the first value column counts the rows, as a saved index does.
bool may_have_index_column(const TableLayout& layout, size_t row_count) {
  size_t first_index = 0;
  const bool is_sequence = visit_cells(layout, [&](Cell cell, size_t row_index, size_t column) {
    if (column > 0) return true;
    const std::optional<size_t> index = parse_unsigned_cell(cell.text);
    if (row_index == 0 && index == 1) first_index = 1;
    return index == first_index + row_index;
  });
  return is_sequence && row_count >= (layout.has_header ? 2 : 2 + first_index);
}

// For a first row of 0, 1, 2...: returns whether pandas wrote it as a header, if the other rows
// tell. pandas writes each real with a point, and a writer of "1.0" would not write "0".
std::optional<bool> infer_numeric_header(const TableLayout& layout) {
  size_t cell_count = 0;
  bool has_integer = false;
  bool has_real = false;
  bool has_integral_real = false;
  visit_cells(layout, [&](Cell cell, size_t row_index, size_t /*column*/) {
    if (row_index == 0 || cell.text.empty()) return true;
    (is_integer_text(cell.text) ? has_integer : has_real) = true;
    has_integral_real |= cell.text.ends_with(".0") || cell.text.ends_with(",0");
    return ++cell_count < header_sample_cells;
  });
  if (cell_count == 0 || (has_integer && has_real)) return false;
  return has_integral_real ? std::optional(true) : std::nullopt;
}

// Whether the first rows are a rectangle of reals, with integers that count its rows or columns.
bool has_counted_reals(const TableLayout& layout) {
  bool has_index = true;
  bool has_header = layout.may_have_numeric_header;
  size_t cell_count = 0;
  visit_cells(layout, [&](Cell cell, size_t row_index, size_t column) {
    const bool is_real_cell = !is_integer_text(cell.text);
    const bool is_aligned = cell_count++ == row_index * layout.get_column_count() + column;
    has_index &=
        is_aligned && (column == 0 ? parse_unsigned_cell(cell.text) == row_index : is_real_cell);
    has_header &= is_aligned && (row_index == 0 || is_real_cell);
    return (has_index || has_header) && (column > 0 || cell_count < header_sample_cells);
  });
  return has_index || has_header;
}

// One way to read a table.
struct Interpretation {
  DataFile file;  // with the options that select this interpretation
  ColumnSelection columns;
  size_t row_count;
  std::string ambiguity;  // the message if this one and the first are both possible
};

class TableReader {
 public:
  TableReader(const TableSource& source, const TableLayout& layout, const DataFile& file,
              const BufferDescription& buffer)
      : source_(source),
        layout_(layout),
        file_(file),
        buffer_(buffer),
        is_free_form_(detect_free_form()) {}

  Array read() {
    // Then the header or the title names a single column.
    const bool has_single_name =
        layout_.has_header ? layout_.value_end == 1 : layout_.has_title && buffer_.type.width != 2;
    if (has_single_name && !file_.decimal_mark && may_have_decimal_commas(layout_))
      return read_table(source_.text, with_decimal_mark(','), buffer_);
    const bool may_have_header = layout_.may_have_numeric_header && !is_free_form_;
    const std::optional<bool> has_header = may_have_header ? infer_numeric_header(layout_) : false;
    if (has_header == true) return read_table(source_.text, with_header(true), buffer_);

    const TableBody body(source_, layout_, is_free_form_);
    if (is_free_form_) reject_dimension_line(body);
    const Interpretation choice = choose_interpretation(body.get_row_count(), !has_header);
    if (choice.file.get_cache_key() != file_.get_cache_key())
      return read_table(source_.text, choice.file, buffer_);
    const bool is_complex = has_complex_cells(choice.columns);
    check_shape(body, choice.columns.size(), is_complex);
    return body.parse(choice.columns, make_cell_parser(choice.columns), buffer_.type.scalar,
                      is_complex);
  }

 private:
  // Whether the text is a list of numbers, in which line ends are like any other white space.
  [[nodiscard]] bool detect_free_form() const {
    if (file_.format != FileFormat::text || file_.key || layout_.has_header || layout_.has_title ||
        (layout_.delimiter != whitespace_delimiter && layout_.delimiter != '\t'))
      return false;
    // Only programs that write tables use quotes.
    if (layout_.body.starts_with('"')) return false;
    const size_t column_count = layout_.get_column_count();
    return buffer_.count || column_count == 1 || column_count == buffer_.type.width ||
           !has_counted_reals(layout_);
  }

  [[nodiscard]] DataFile with_decimal_mark(char decimal_mark) const {
    DataFile file = file_;
    file.decimal_mark = decimal_mark;
    return file;
  }

  [[nodiscard]] DataFile with_header(bool has_header) const {
    DataFile file = file_;
    file.has_header = has_header;
    return file;
  }

  void reject_dimension_line(const TableBody& body) const {
    const size_t dimension_count = layout_.get_column_count();
    if (body.is_rectangular() || dimension_count > 3 || buffer_.count || file_.has_header) return;
    double product = 1;
    visit_cells(layout_, [&](Cell cell, size_t row_index, size_t /*column*/) {
      if (row_index == 0) product *= double(parse_unsigned_cell(cell.text).value_or(0));
      return row_index == 0;
    });
    if (product != double(body.get_cell_count() - dimension_count)) return;
    source_.throw_error(layout_.defining_row,
                        R"(this line may hold the dimensions of the values after it; start it )"
                        R"(with #, or add "header": false to read it as values)");
  }

  [[nodiscard]] ColumnSelection select_key_columns() const {
    const std::string& key = file_.key.value();
    if (key == "*") return {0, layout_.get_column_count()};
    try {
      const bool has_only_numbers = key.find_first_not_of("0123456789, ") == std::string::npos;
      if (layout_.has_header || (!layout_.names.empty() && !has_only_numbers))
        return ColumnSelection(find_key_indexes(key, layout_.names, "column"));
      if (!has_only_numbers) {
        throw_input_error(
            R"(the table has no header that names '{}'; write "key" as column indexes from 0, or )"
            R"(add "header": true)",
            truncate_text(key));
      }
      constexpr size_t max_indexed_columns = size_t{1} << 20U;
      StringList indexes;
      while (indexes.size() < std::min(layout_.get_column_count(), max_indexed_columns))
        indexes.push_back(std::to_string(indexes.size()));
      return ColumnSelection(find_key_indexes(key, indexes, "column"));
    } catch (const InputError& error) {
      source_.throw_error(layout_.defining_row, error.what());
    }
  }

  // The first interpretation is the literal one.
  [[nodiscard]] std::vector<Interpretation> list_column_interpretations(size_t row_count) const {
    if (file_.key) return {{file_, select_key_columns(), row_count}};
    const size_t column_count = layout_.get_column_count();
    const size_t width = buffer_.type.width;
    std::vector<Interpretation> interpretations{{file_, {0, column_count}, row_count}};
    if (is_free_form_ || column_count == 1 || column_count == width) return interpretations;
    if (!file_.decimal_mark && !layout_.has_header && is_floating(buffer_.type.scalar) &&
        may_have_decimal_commas(layout_)) {
      interpretations.push_back(
          {with_decimal_mark(','),
           {0, 1},
           row_count,
           R"(each row may be two integers, or one number with a decimal comma; add "decimal": )"
           R"("." or "," (in exec: FILE:decimal=. or FILE:decimal=,))"});
    }
    const size_t named_column =
        std::ranges::find(layout_.names, buffer_.name) - layout_.names.begin();
    if (named_column < layout_.names.size()) {
      interpretations.push_back({file_,
                                 {named_column, named_column + 1},
                                 row_count,
                                 describe_ambiguous_name("column", buffer_.name)});
    }
    const bool is_second_of_two = column_count == 2 && named_column == 1 && layout_.has_header;
    if (!is_second_of_two && layout_.used_begin == layout_.value_begin &&
        may_have_index_column(layout_, row_count)) {
      const Interpretation without_index{
          file_,
          {1, column_count},
          row_count,
          R"(the first column counts the rows, so it may be an index; name the columns to read in )"
          R"("key", or add "key": "*" to read all (in exec: FILE:NAME,NAME or 'FILE:*'))"};
      if (width > 1 && width == column_count - 1) return {without_index};
      interpretations.push_back(without_index);
    }
    return interpretations;
  }

  [[nodiscard]] Interpretation choose_interpretation(size_t row_count, bool may_have_header) const {
    std::vector<Interpretation> interpretations = list_column_interpretations(row_count);
    if (may_have_header) {
      interpretations.push_back(
          {with_header(true), interpretations.front().columns, row_count - 1,
           R"(this row may be values, or the column names 0, 1, 2... that pandas writes by default; )"
           R"(add "header": false or true (in exec: FILE:header=false or FILE:header=true))"});
    }
    std::vector<size_t> scalar_counts;
    for (const Interpretation& interpretation : interpretations) {
      scalar_counts.push_back(interpretation.row_count * interpretation.columns.size() *
                              (has_complex_cells(interpretation.columns) ? 2 : 1));
    }
    if (const auto index = choose_by_count(scalar_counts, buffer_)) return interpretations[*index];
    source_.throw_error(layout_.defining_row, interpretations[1].ambiguity);
  }

  // The first selected cell decides.
  [[nodiscard]] bool has_complex_cells(const ColumnSelection& columns) const {
    bool is_complex = false;
    visit_cells(layout_, [&](Cell cell, size_t /*row_index*/, size_t column) {
      if (!columns.find_index(column)) return true;
      is_complex = is_complex_text(cell.text) && is_value_text(cell.text);
      if (is_complex && buffer_.type.width % 2 != 0) {
        source_.throw_error(
            cell.text.begin(), layout_.value_begin + column,
            fmt::format("'{}' is complex, but the buffer is {}; use cfloat or cdouble",
                        truncate_text(cell.text), buffer_.type.get_name()));
      }
      return false;
    });
    return is_complex;
  }

  void check_shape(const TableBody& body, size_t column_count, bool is_complex) const {
    if (!body.is_rectangular()) return;
    if (is_complex && buffer_.type.width == 2 && buffer_.image.empty()) return;
    const size_t row_size = column_count * (is_complex ? 2 : 1);
    const size_t width = buffer_.type.width;
    // A free-form list may wrap at any length, so only these shapes contradict the buffer.
    const bool may_be_transposed = buffer_.image.size() == 2 &&
                                   body.get_row_count() == buffer_.image[0] &&
                                   row_size == buffer_.image[1] * width;
    const bool splits_vectors = row_size % width != 0 && width % row_size != 0;
    if (is_free_form_ && !may_be_transposed && !splits_vectors) return;
    try {
      check_array_shape(std::array{body.get_row_count(), row_size}, buffer_);
    } catch (const InputError& error) {
      source_.throw_error(layout_.defining_row, error.what());
    }
  }

  [[nodiscard]] CellParser make_cell_parser(const ColumnSelection& columns) const {
    const char delimiter = layout_.delimiter;
    const bool has_other_delimiter = delimiter == ';' || delimiter == '\t' || delimiter == '|';
    const bool allows_plain_commas =
        has_other_delimiter || (layout_.has_header && delimiter != ',');
    const char decimal_mark =
        file_.decimal_mark ? *file_.decimal_mark : infer_decimal_mark(columns, allows_plain_commas);
    return {decimal_mark, has_other_delimiter || decimal_mark == ','};
  }

  // The first number whose mark cannot separate thousands decides.
  [[nodiscard]] char infer_decimal_mark(const ColumnSelection& columns,
                                        bool allows_plain_commas) const {
    const char usual_mark = layout_.delimiter == ';' ? ',' : '.';
    if (usual_mark == '.' && !layout_.body.contains(allows_plain_commas ? ',' : '"')) return '.';
    std::optional<char> decimal_mark;
    std::optional<std::pair<Cell, size_t>> ambiguous_cell;  // with its column
    visit_cells(layout_, [&](Cell cell, size_t /*row_index*/, size_t column) {
      if (!is_free_form_ && !columns.find_index(column)) return true;
      const std::optional<NumberMark> number = find_number_mark(cell.text);
      if (!number || (number->mark == ',' && !cell.is_quoted && !allows_plain_commas)) return true;
      if (!number->may_separate_thousands) decimal_mark = number->mark;
      if (!ambiguous_cell && number->mark != usual_mark) ambiguous_cell = {cell, column};
      return !decimal_mark;
    });
    if (decimal_mark || !ambiguous_cell) return decimal_mark.value_or(usual_mark);
    const auto [cell, column] = *ambiguous_cell;
    source_.throw_error(
        cell.text.begin(), layout_.value_begin + column,
        fmt::format(R"(the {} in '{}' may be a decimal mark or a thousands separator; add )"
                    R"("decimal": "." or "," (in exec: FILE:decimal=. or FILE:decimal=,))",
                    usual_mark == '.' ? "comma" : "point", truncate_text(cell.text)));
  }

  const TableSource& source_;
  const TableLayout& layout_;
  const DataFile& file_;
  const BufferDescription& buffer_;
  bool is_free_form_;
};

}  // namespace

Array read_table(std::string_view text, const DataFile& file, const BufferDescription& buffer) {
  const TableSource source{text, file.path.string()};
  const std::optional<TableLayout> layout = find_table_layout(source, file);
  if (!layout) return {buffer.type.scalar, 0};
  return TableReader(source, *layout, file, buffer).read();
}

}  // namespace clbench
