#include "data/table_body.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/cell_parser.hpp"
#include "data/table_layout.hpp"
#include "data/table_scanner.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t table_chunk_bytes = size_t{1} << 20U;
constexpr std::string_view empty_cell_message = "the cell is empty; fill it with a number or nan";

std::vector<std::string_view> split_into_chunks(std::string_view text) {
  // A quoted cell may span lines, so a line end is not always the end of a row.
  if (text.contains('"')) return {text};
  std::vector<std::string_view> chunks;
  while (!text.empty()) {
    const size_t line_end = std::min(text.find('\n', table_chunk_bytes), text.size() - 1);
    chunks.push_back(text.substr(0, line_end + 1));
    text.remove_prefix(line_end + 1);
  }
  return chunks;
}

}  // namespace

ColumnSelection::ColumnSelection(const std::vector<size_t>& columns)
    : size_(columns.size()), indexes_(std::ranges::max(columns) + 1) {
  for (const auto [index, column] : std::views::enumerate(columns)) indexes_[column] = index;
}

TableBody::TableBody(const TableSource& source, const TableLayout& layout, bool is_free_form)
    : source_(source), layout_(layout), is_free_form_(is_free_form) {
  const std::vector<std::string_view> texts = split_into_chunks(layout.body);
  std::vector<Counts> counts(texts.size());
  parallel_for_each(texts.size(), [&](size_t i) { counts[i] = count_cells(texts[i]); }, 1);
  for (const auto& [text, chunk_counts] : std::views::zip(texts, counts)) {
    chunks_.push_back({text, total_});
    total_.row_count += chunk_counts.row_count;
    total_.cell_count += chunk_counts.cell_count;
    total_.is_rectangular &= chunk_counts.is_rectangular;
  }
}

TableBody::Counts TableBody::count_cells(std::string_view text) const {
  Counts counts;
  for (TableScanner scanner(text, layout_.delimiter); scanner.advance_row();) {
    const size_t cell_count = count_row_cells(scanner);
    if (cell_count == 0) continue;
    ++counts.row_count;
    counts.cell_count += cell_count;
    counts.is_rectangular &= cell_count == layout_.get_column_count();
  }
  return counts;
}

// Returns 0 for a row that is skipped.
size_t TableBody::count_row_cells(TableScanner& scanner) const {
  const char* const row_start = scanner.get_text_from_row().data();
  size_t cell_count = 0;
  size_t column = 0;
  for (; const std::optional<Cell> cell = scanner.read_cell(); ++column) {
    const bool is_used = column >= layout_.used_begin && column < layout_.value_end;
    if (is_free_form_ && column >= layout_.used_begin) {
      if (!cell->text.empty()) {
        if (column != layout_.used_begin + cell_count)
          source_.throw_error(row_start, column - 1, empty_cell_message);
        ++cell_count;
      } else if (is_used) {
        source_.throw_error(row_start, column, empty_cell_message);
      }
    } else if (!is_used && !cell->text.empty()) {
      throw_row_length_error(row_start, column,
                             fmt::format("this row has the value '{}'", truncate_text(cell->text)));
    }
  }
  if (is_free_form_) return cell_count;
  if (column == 0) {
    // A spreadsheet writes an empty cell of a single column as a blank line.
    if (layout_.value_end == 1 && layout_.delimiter != whitespace_delimiter)
      source_.throw_error(row_start, 0, std::string(empty_cell_message) + ", or delete the line");
    return 0;
  }
  if (column < layout_.value_end) throw_row_length_error(row_start, column, "this row ends");
  return layout_.get_column_count();
}

void TableBody::throw_row_length_error(const char* position, size_t column,
                                       std::string_view problem) const {
  const bool is_used = column >= layout_.used_begin && column < layout_.value_end;
  const bool may_have_decimal_commas =
      layout_.delimiter == ',' && layout_.value_end <= 2 && column == 1;
  source_.throw_error(
      position, column,
      fmt::format("{}, but line {} has {} in this column; give all rows the same columns{}",
                  problem, get_line_number(source_.text, layout_.defining_row),
                  !is_used             ? "nothing"
                  : layout_.has_header ? "a name"
                                       : "a value",
                  may_have_decimal_commas ? R"(, or for decimal commas add "decimal": ",")" : ""));
}

template <class T>
void TableBody::parse_chunk(const Chunk& chunk, const ColumnSelection& columns,
                            const CellParser& parser, bool is_complex, T* values) const {
  size_t row_offset =
      is_free_form_ ? chunk.preceding.cell_count : chunk.preceding.row_count * columns.size();
  for (TableScanner scanner(chunk.text, layout_.delimiter); scanner.advance_row();) {
    size_t cell_count = 0;
    for (size_t column = 0; const std::optional<Cell> cell = scanner.read_cell(); ++column) {
      if (column < layout_.value_begin || (is_free_form_ && cell->text.empty())) continue;
      const std::optional<size_t> index =
          is_free_form_ ? cell_count : columns.find_index(column - layout_.value_begin);
      if (!index) continue;
      if (cell->text.empty()) source_.throw_error(cell->text.begin(), column, empty_cell_message);
      ++cell_count;
      try {
        if (is_complex) {
          const auto [real, imaginary] = CellParser::split_complex(*cell);
          values[2 * (row_offset + *index)] = parser.parse<T>(real);
          values[2 * (row_offset + *index) + 1] = parser.parse<T>(imaginary);
        } else {
          values[row_offset + *index] = parser.parse<T>(*cell);
        }
      } catch (const InputError& error) {
        source_.throw_error(cell->text.begin(), column, error.what());
      }
    }
    row_offset += cell_count;
  }
}

Array TableBody::parse(const ColumnSelection& columns, const CellParser& parser, Scalar scalar,
                       bool is_complex) const {
  const size_t cell_count = is_free_form_ ? total_.cell_count : total_.row_count * columns.size();
  Array values(scalar, cell_count * (is_complex ? 2 : 1));
  const auto parse_one_chunk = [&](size_t i) {
    visit_scalar_type(scalar, [&]<class T>(T) {
      parse_chunk(chunks_[i], columns, parser, is_complex, values.as<T>().data());
    });
  };
  parallel_for_each(chunks_.size(), parse_one_chunk, 1);
  return values;
}

}  // namespace clbench
