// Tables for a terminal.
#include "support/text.hpp"

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"

namespace clbench {
namespace {

constexpr size_t max_line_width = 100;
constexpr size_t column_gap = 2;

// The values are ANSI SGR parameters.
enum class TextStyle { normal = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

TextStyle get_text_style(Severity severity) {
  switch (severity) {
    case Severity::plain: return TextStyle::normal;
    case Severity::success: return TextStyle::green;
    case Severity::warning: return TextStyle::yellow;
    case Severity::failure: return TextStyle::red;
  }
  std::unreachable();
}

// Returns the byte count of the first output line of `line`, which is longer than `width`. The
// line ends after a space if possible, else after a slash, else on a character boundary.
size_t find_line_break(const std::string& line, size_t width) {
  for (const char separator : {' ', '/'}) {
    const size_t index = line.rfind(separator, width - 1);
    if (index != std::string::npos && index >= max_line_width / 4) return index + 1;
  }
  return truncate_text(line, width).size() - std::string_view("...").size();
}

std::string wrap_line(std::string line, size_t first_indent, size_t continuation_indent) {
  std::string text;
  for (size_t indent = first_indent;; indent = continuation_indent) {
    text.append(indent, ' ');
    if (count_characters(line) + indent <= max_line_width) return text + line + '\n';
    const size_t break_index = find_line_break(line, max_line_width - indent);
    text += boost::trim_right_copy(line.substr(0, break_index)) + '\n';
    line.erase(0, break_index);
  }
}

std::string format_paragraph(const std::string& text) {
  return wrap_line(format_single_line(text), 0, column_gap);
}

class TextTableLayout {
 public:
  explicit TextTableLayout(const Table& table) : table_(table) {
    for (const Column& column : table.columns) widths_.push_back(count_characters(column.title));
    if (widths_.empty()) return;
    for (const Row& row : table.rows) {
      for (auto [width, cell] : std::views::zip(widths_, row.cells))
        width = std::max(width, count_characters(format_single_line(cell)));
    }
    size_t used_width = 0;
    for (const size_t width : widths_ | std::views::drop(1)) used_width += width + column_gap;
    // A first cell that exceeds the remaining width is printed on a line of its own.
    const size_t remaining_width = std::max(max_line_width - std::min(used_width, max_line_width),
                                            count_characters(table.columns[0].title));
    has_overflow_ = widths_[0] > remaining_width;
    widths_[0] = std::min(widths_[0], remaining_width);
  }

  bool has_overflow() const { return has_overflow_; }

  std::string format_table(bool use_color) const {
    std::string text;
    if (!table_.title.empty())
      text += apply_style(format_paragraph(table_.title), TextStyle::bold, use_color);
    Row header;
    for (const Column& column : table_.columns) header.cells.push_back(column.title);
    if (!std::ranges::all_of(header.cells, &std::string::empty))
      text += apply_style(format_row(header, use_color), TextStyle::dim, use_color);
    for (const Row& row : table_.rows) {
      text += format_row(row, use_color);
      for (const std::string& line : split_lines(row.detail))
        text += wrap_line(line, 2 * column_gap, 3 * column_gap);
    }
    return text;
  }

 private:
  static std::string apply_style(const std::string& text, TextStyle style, bool use_color) {
    if (!use_color || style == TextStyle::normal) return text;
    return fmt::format("\x1b[{}m{}\x1b[0m", std::to_underlying(style), text);
  }

  std::string format_row(const Row& row, bool use_color) const {
    std::string text;
    for (size_t index = 0; index < widths_.size(); ++index) {
      std::string cell = format_single_line(row.cells[index]);
      if (index == 0 && count_characters(cell) > widths_[0])
        text = format_paragraph(std::exchange(cell, ""));
      const std::string padding(widths_[index] - count_characters(cell), ' ');
      if (index + 1 == widths_.size())
        cell = apply_style(cell, get_text_style(row.severity), use_color);
      text += table_.columns[index].alignment == Alignment::right ? padding + cell : cell + padding;
      text.append(column_gap, ' ');
    }
    return boost::trim_right_copy(text) + '\n';
  }

  const Table& table_;
  std::vector<size_t> widths_;
  bool has_overflow_ = false;
};

// Drops the fewest droppable columns that make each row fit on one line. If dropping all of them
// is not enough, none is dropped.
Table fit_to_line_width(const Table& table) {
  Table narrowed = table;
  for (size_t index = table.columns.size(); index-- > 0;) {
    if (table.columns[index].is_droppable && TextTableLayout(narrowed).has_overflow())
      narrowed.drop_column(index);
  }
  return TextTableLayout(narrowed).has_overflow() ? table : narrowed;
}

}  // namespace

std::string format_text_report(const ReportModel& model, bool use_color) {
  StringList sections;
  for (const Table& table : model.tables)
    sections.push_back(TextTableLayout(fit_to_line_width(table)).format_table(use_color));
  std::string footer;
  for (const std::string& note : model.notes) footer += format_paragraph(note);
  if (!model.summary.empty()) footer += format_paragraph(model.summary);
  if (!footer.empty()) sections.push_back(footer);
  return join(sections, "\n");
}

}  // namespace clbench
