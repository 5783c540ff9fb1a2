// Validates and parses the rows of values of a table, on all host cores.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "data/array.hpp"
#include "data/cell_parser.hpp"
#include "data/table_layout.hpp"
#include "data/table_scanner.hpp"
#include "data/type.hpp"

namespace clbench {

// The value columns to read, counted from TableLayout::value_begin.
class ColumnSelection {
 public:
  // Selects the columns from `begin` to `end`.
  ColumnSelection(size_t begin, size_t end) : begin_(begin), size_(end - begin) {}
  // Selects `columns`, in that order.
  explicit ColumnSelection(const std::vector<size_t>& columns);

  [[nodiscard]] size_t size() const { return size_; }
  // Returns the index of `column` in a row of the result, if it is selected.
  [[nodiscard]] std::optional<size_t> find_index(size_t column) const {
    if (!indexes_.empty()) return column < indexes_.size() ? indexes_[column] : std::nullopt;
    return column - begin_ < size_ ? std::optional(column - begin_) : std::nullopt;
  }

 private:
  size_t begin_ = 0;
  size_t size_;
  std::vector<std::optional<size_t>> indexes_;  // by column; empty for a range
};

class TableBody {
 public:
  // Counts the rows, and throws an InputError unless each has the columns of `layout`. In a
  // `is_free_form` list, rows may differ in length. The arguments must outlive the object.
  TableBody(const TableSource& source, const TableLayout& layout, bool is_free_form);

  [[nodiscard]] size_t get_row_count() const { return total_.row_count; }
  // Of the value columns.
  [[nodiscard]] size_t get_cell_count() const { return total_.cell_count; }
  [[nodiscard]] bool is_rectangular() const { return total_.is_rectangular; }

  // Returns the selected cells in row order; a free-form list gives all cells. If `is_complex`,
  // each cell gives two scalars. Throws an InputError.
  [[nodiscard]] Array parse(const ColumnSelection& columns, const CellParser& parser, Scalar scalar,
                            bool is_complex) const;

 private:
  struct Counts {
    size_t row_count = 0;
    size_t cell_count = 0;
    bool is_rectangular = true;
  };
  struct Chunk {
    std::string_view text;  // whole rows
    Counts preceding;       // of the chunks before this one
  };

  [[nodiscard]] Counts count_cells(std::string_view text) const;
  [[nodiscard]] size_t count_row_cells(TableScanner& scanner) const;
  [[noreturn]] void throw_row_length_error(const char* position, size_t column,
                                           std::string_view problem) const;
  template <class T>
  void parse_chunk(const Chunk& chunk, const ColumnSelection& columns, const CellParser& parser,
                   bool is_complex, T* values) const;

  const TableSource& source_;
  const TableLayout& layout_;
  bool is_free_form_;
  std::vector<Chunk> chunks_;
  Counts total_;
};

}  // namespace clbench
