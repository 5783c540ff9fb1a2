#include "data/table_layout.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "data/cell_parser.hpp"
#include "data/data_file.hpp"
#include "data/octave_text.hpp"
#include "data/table_scanner.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t delimiter_sample_bytes = size_t{1} << 20U;
constexpr size_t delimiter_sample_rows = 64;
constexpr size_t max_title_rows = 100;
constexpr size_t max_named_columns = size_t{1} << 20U;

// Returns the X of Excel's line "sep=X" at the start of `text`.
std::optional<char> find_stated_delimiter(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  constexpr std::string_view prefix = "sep=";
  if (!text.starts_with(prefix) || text.find_first_of(",;|\t ") != prefix.size())
    return std::nullopt;
  return text[prefix.size()];
}

// Whether `delimiter` splits at least half of the first rows of `text`.
bool splits_most_rows(std::string_view text, char delimiter, FileFormat format) {
  size_t row_count = 0;
  size_t split_row_count = 0;
  TableScanner scanner(text.substr(0, delimiter_sample_bytes), delimiter);
  while (row_count < delimiter_sample_rows && scanner.advance_row()) {
    size_t cell_count = 0;
    bool has_value = false;
    for (; const std::optional<Cell> cell = scanner.read_cell(); ++cell_count) {
      has_value = has_value || is_value_text(cell->text);
      if (delimiter != '\t' || cell->is_quoted || !is_value_text(cell->text)) continue;
      // Then the tabs only align values that commas or spaces separate.
      if (cell->text.ends_with(',') || (format == FileFormat::text && cell->text.contains(' ')))
        return false;
    }
    if (!has_value) continue;
    ++row_count;
    if (cell_count > 1) ++split_row_count;
  }
  return split_row_count > 0 && 2 * split_row_count >= row_count;
}

// Whether most of the first rows of `text` that start with a value have one cell.
bool has_single_values(std::string_view text) {
  size_t row_count = 0;
  size_t single_value_count = 0;
  TableScanner scanner(text.substr(0, delimiter_sample_bytes), whitespace_delimiter);
  while (row_count < delimiter_sample_rows && scanner.advance_row()) {
    const std::optional<Cell> cell = scanner.read_cell();
    if (!cell) continue;
    const bool is_single = !scanner.read_cell();
    if (!is_value_text(cell->text) && (is_single || row_count == 0)) continue;
    ++row_count;
    if (is_single) ++single_value_count;
  }
  return 2 * single_value_count > row_count;
}

char detect_delimiter(std::string_view text, const DataFile& file) {
  for (const char delimiter : {';', '\t', '|', ','}) {
    if (delimiter == ',' && file.decimal_mark == ',') continue;
    if (splits_most_rows(text, delimiter, file.format)) return delimiter;
  }
  // numpy.savetxt separates values with spaces, whatever the file's extension.
  return file.format != FileFormat::text && has_single_values(text) ? no_delimiter
                                                                    : whitespace_delimiter;
}

struct RowSummary {
  std::string_view text;            // from the start of the row to the end of the table
  std::string_view following_text;  // from the start of the next line
  Cell first_cell;
  size_t begin = 0;  // the range of the columns that are not empty
  size_t end = 0;
  bool has_value = false;
  bool is_sequence = true;  // whether those columns are 0, 1, 2...: pandas' default names
  bool follows_blank_row = false;

  [[nodiscard]] size_t get_width() const { return end - begin; }
};

// Returns the next row that has a cell that is not empty.
std::optional<RowSummary> read_row_summary(TableScanner& scanner) {
  for (bool follows_blank_row = false; scanner.advance_row(); follows_blank_row = true) {
    RowSummary row{.text = scanner.get_text_from_row(), .follows_blank_row = follows_blank_row};
    for (size_t column = 0; const std::optional<Cell> cell = scanner.read_cell(); ++column) {
      if (column == 0) row.first_cell = *cell;
      if (cell->text.empty()) continue;
      if (row.end == 0) row.begin = column;
      row.end = column + 1;
      row.has_value = row.has_value || is_value_text(cell->text);
      row.is_sequence = row.is_sequence && cell->text == std::to_string(column - row.begin);
    }
    row.following_text = scanner.skip_row();
    if (row.end == 0 && row.first_cell.is_quoted) {
      // pandas writes NaN as "" if it is the only cell of its row.
      row.end = 1;
      row.has_value = true;
      row.is_sequence = false;
    }
    if (row.end > 0) return row;
  }
  return std::nullopt;
}

// Removes the lines at the end of `text` that have only white space and delimiters.
std::string_view trim_empty_rows(std::string_view text, char delimiter) {
  const size_t last = text.find_last_not_of(std::string(" \t\r\n") + delimiter);
  return last == std::string_view::npos ? text.substr(0, 0)
                                        : text.substr(0, text.find_first_of("\r\n", last));
}

class LayoutFinder {
 public:
  LayoutFinder(const TableSource& source, const DataFile& file) : source_(source), file_(file) {}

  std::optional<TableLayout> find_layout() {
    std::string_view text = skip_octave_header(source_);
    const std::optional<char> stated_delimiter = find_stated_delimiter(text);
    if (stated_delimiter) text = text.substr(std::min(text.find_first_of("\r\n"), text.size()));
    layout_.is_delimiter_stated = stated_delimiter.has_value();
    layout_.delimiter = stated_delimiter ? *stated_delimiter : detect_delimiter(text, file_);
    TableScanner scanner(text, layout_.delimiter);
    std::optional<RowSummary> first_row = read_leading_rows(scanner);
    if (!first_row) return std::nullopt;

    std::optional<RowSummary> header;
    if (!text_rows_.empty() && is_header_of(text_rows_.back(), *first_row)) {
      header = text_rows_.back();
      text_rows_.pop_back();
    } else if (const auto second_row = read_row_summary(scanner);
               file_.has_header.value_or(second_row && is_index_header(*first_row, *second_row))) {
      header = first_row;
      first_row = second_row;
      if (!first_row) return std::nullopt;
    }
    check_titles(header.value_or(*first_row), *first_row);
    layout_.has_title = !text_rows_.empty();
    layout_.body =
        trim_empty_rows(header ? header->following_text : first_row->text, layout_.delimiter);
    layout_.defining_row = header.value_or(*first_row).text.data();
    if (header) {
      set_named_columns(*header, *first_row);
    } else {
      set_unnamed_columns(*first_row);
    }
    return layout_;
  }

 private:
  // Collects the rows without values in text_rows_, and returns the row after them.
  std::optional<RowSummary> read_leading_rows(TableScanner& scanner) {
    while (std::optional<RowSummary> row = read_row_summary(scanner)) {
      // Between a title and the header of a single column, "" is a blank row and not a value.
      if (row->first_cell.text.empty() && row->end == 1 && !text_rows_.empty()) {
        TableScanner next_scanner = scanner;
        if (const auto next_row = read_row_summary(next_scanner);
            next_row && !next_row->has_value) {
          scanner = next_scanner;
          row = next_row;
          row->follows_blank_row = true;
        }
      }
      if (row->has_value || file_.has_header == false) return row;
      text_rows_.push_back(*row);
      if (text_rows_.size() > max_title_rows) break;
    }
    if (text_rows_.size() < 2) return std::nullopt;
    source_.throw_error(text_rows_[1].text.begin(),
                        "expected numbers after the header, but found only text");
  }

  // Whether `header` lacks a cell for the row names that `row` starts with.
  static bool omits_index_name(const RowSummary& header, const RowSummary& row) {
    if (header.begin > 0 || header.end + 1 != row.end) return false;
    const Cell& index = row.first_cell;
    if (header.is_sequence) return index.text == "0";
    if (!is_value_text(index.text)) return true;
    // A single name may also be a title, so only R's default row name counts.
    if (header.end == 1) return index.is_quoted && index.text == "1";
    return index.is_quoted || index.text == "0" || index.text == "1";
  }

  // `candidate` has no values.
  [[nodiscard]] bool is_header_of(const RowSummary& candidate, const RowSummary& row) const {
    if (candidate.end == row.end || omits_index_name(candidate, row)) return true;
    return (candidate.get_width() > 1 || row.begin < candidate.begin) &&
           layout_.delimiter != whitespace_delimiter;
  }

  // Whether `candidate` holds pandas' default column names, above a row that starts with an index.
  [[nodiscard]] bool is_index_header(const RowSummary& candidate, const RowSummary& row) const {
    if (!candidate.is_sequence) return false;
    if (row.begin < candidate.begin) return true;
    return layout_.delimiter == whitespace_delimiter && candidate.text.starts_with(' ') &&
           !row.text.starts_with(' ') && omits_index_name(candidate, row);
  }

  // Text above the table is skipped only if it cannot be a row of the table.
  void check_titles(const RowSummary& top_row, const RowSummary& first_row) const {
    if (top_row.follows_blank_row) return;
    for (size_t index = text_rows_.size(); index-- > 0;) {
      const RowSummary& row = text_rows_[index];
      const bool is_title = layout_.delimiter == whitespace_delimiter
                                ? row.get_width() != first_row.get_width()
                                : row.get_width() == 1 && first_row.get_width() > 1;
      if (!is_title) {
        const RowSummary& next_row =
            index + 1 < text_rows_.size() ? text_rows_[index + 1] : top_row;
        source_.throw_error(next_row.text.begin(),
                            "this is a second row of text, but a table has one header; delete all "
                            "but one of them, or start them with #");
      }
      if (row.follows_blank_row) return;
    }
  }

  [[nodiscard]] StringList read_names(std::string_view row) const {
    StringList names;
    TableScanner scanner(row, layout_.delimiter);
    scanner.advance_row();
    while (const std::optional<Cell> cell = scanner.read_cell()) {
      if (names.size() == max_named_columns) {
        source_.throw_error(row.begin(), fmt::format("the header is over the limit of {} names",
                                                     max_named_columns));
      }
      names.push_back(boost::replace_all_copy(std::string(cell->text), "\"\"", "\""));
    }
    return names;
  }

  void set_named_columns(const RowSummary& header, const RowSummary& first_row) {
    StringList names = read_names(header.text);
    names.resize(header.end);
    if (omits_index_name(header, first_row)) names.insert(names.begin(), "");
    // pandas calls an index "Unnamed: 0" if it has read the table as one without an index.
    const auto first_name = std::find_if(
        names.begin(), names.end() - 1,
        [](const std::string& name) { return !name.empty() && !name.starts_with("Unnamed: "); });
    layout_.has_header = true;
    layout_.used_begin = std::min(header.begin, first_row.begin);
    layout_.value_begin = first_name - names.begin();
    layout_.value_end = names.size();
    layout_.names.assign(first_name, names.end());
  }

  void set_unnamed_columns(const RowSummary& first_row) {
    layout_.used_begin = layout_.value_begin = first_row.begin;
    layout_.value_end = first_row.end;
    layout_.may_have_numeric_header = first_row.is_sequence && !file_.has_header;
    if (!file_.key) return;
    // numpy.savetxt writes its header as a comment.
    std::string_view preamble(source_.text.begin(), first_row.text.begin());
    preamble = preamble.substr(0, preamble.find_last_not_of("\r\n") + 1);
    const std::string_view line = preamble.substr(preamble.find_last_of("\r\n") + 1);
    if (!line.starts_with('#')) return;
    const StringList names = read_names(line.substr(1));
    if (names.size() == layout_.get_column_count()) layout_.names = names;
  }

  const TableSource& source_;
  const DataFile& file_;
  std::vector<RowSummary> text_rows_;  // the rows before the first one with a value
  TableLayout layout_{};
};

}  // namespace

void TableSource::throw_error(const char* position, std::string_view message) const {
  throw_input_error("{}:{}: {}", file_name, get_line_number(text, position), message);
}

void TableSource::throw_error(const char* position, size_t column, std::string_view message) const {
  throw_error(position, fmt::format("column {}: {}", column + 1, message));
}

std::optional<TableLayout> find_table_layout(const TableSource& source, const DataFile& file) {
  if (source.text.substr(0, delimiter_sample_bytes).contains('\0')) {
    throw_input_error("{} has null bytes, so it is not UTF-8 text; save it as CSV in UTF-8",
                      source.file_name);
  }
  return LayoutFinder(source, file).find_layout();
}

}  // namespace clbench
