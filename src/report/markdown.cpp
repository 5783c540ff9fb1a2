// GitHub-flavored Markdown that fits in a pull request comment.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// GitHub rejects a comment of more than 65,536 characters. A byte count is never below the
// character count, and the margin leaves space for a heading or marker that a CI job adds.
constexpr size_t max_markdown_bytes = 65000;
// In a longer table, the rows that are not failures are collapsed.
constexpr size_t max_expanded_rows = 30;
// The number of case ids that are listed above a message.
constexpr size_t max_listed_cases = 5;
// The byte limits of single texts, in a report that exceeds max_markdown_bytes.
constexpr size_t abridged_line_bytes = 400;
constexpr size_t abridged_message_bytes = 3000;
// The numbers of failure rows, failure messages and notes that such a report omits last.
constexpr size_t leading_row_count = 20;
constexpr size_t leading_message_count = 5;
constexpr size_t leading_note_count = 10;

// A row, a message or a note: the unit that is omitted from an oversized report.
struct Block {
  std::string markdown;
  bool is_failure = false;
  size_t rank = 0;  // blocks are omitted in descending order of rank
};

struct TableSection {
  std::string heading;
  std::string header;
  std::vector<Block> rows;  // failures first
};

// A row's detail, with all the cases that have the same one.
struct SharedMessage {
  std::string_view text;
  StringList case_ids;
  bool is_failure = false;
};

// Returns the distinct details of all rows, those of failures first.
std::vector<SharedMessage> collect_messages(const std::vector<Table>& tables) {
  std::vector<SharedMessage> messages;
  std::map<std::string_view, size_t> index_by_text;
  for (const Table& table : tables) {
    for (const Row& row : table.rows) {
      if (row.detail.empty()) continue;
      const auto [entry, is_new] = index_by_text.emplace(row.detail, messages.size());
      if (is_new) messages.push_back({.text = row.detail});
      SharedMessage& message = messages[entry->second];
      message.case_ids.push_back(row.cells[0]);
      message.is_failure = message.is_failure || row.is_failure();
    }
  }
  std::ranges::stable_partition(messages, &SharedMessage::is_failure);
  return messages;
}

class MarkdownDocument {
 public:
  // `is_abridged`: long texts are truncated, and the document says so.
  MarkdownDocument(const ReportModel& model, bool is_abridged)
      : is_abridged_(is_abridged), summary_(format_inline(model.summary)) {
    for (const Table& table : model.tables) sections_.push_back(make_section(table));
    for (const SharedMessage& message : collect_messages(model.tables))
      messages_.push_back({format_message(message), message.is_failure});
    for (const std::string& note : model.notes)
      notes_.push_back({fmt::format("- {}\n", format_inline(note))});
    assign_ranks();
  }

  size_t get_block_count() const { return block_count_; }

  // Formats the `kept_count` most important blocks.
  std::string format_document(size_t kept_count) const {
    const auto is_kept = [=](const Block& block) { return block.rank < kept_count; };
    std::string text = fmt::format("## clbench: {}\n\n", summary_);
    if (is_abridged_) text += format_omission_notice(is_kept);
    for (const TableSection& section : sections_) text += format_section(section, is_kept);
    return text + concatenate_blocks(messages_, is_kept) + concatenate_blocks(notes_, is_kept);
  }

 private:
  using BlockFilter = std::function<bool(const Block&)>;

  std::string format_inline(const std::string& text) const {
    return escape_markdown(is_abridged_ ? truncate_text(text, abridged_line_bytes) : text);
  }

  TableSection make_section(const Table& table) const {
    TableSection section{.heading = fmt::format("### {}\n\n", format_inline(table.title))};
    std::string delimiter_row;
    for (const Column& column : table.columns) {
      section.header += fmt::format("| {} ", format_inline(column.title));
      delimiter_row += column.alignment == Alignment::right ? "|--:" : "|:--";
    }
    section.header += "|\n" + delimiter_row + "|\n";
    for (const Row& row : table.rows) {
      std::string line;
      for (const std::string& cell : row.cells) {
        const bool is_bold = row.is_failure() && &cell == &row.cells.back();
        line += fmt::format("| {0}{1}{0} ", is_bold ? "**" : "", format_inline(cell));
      }
      section.rows.push_back({line + "|\n", row.is_failure()});
    }
    return section;
  }

  std::string format_message(const SharedMessage& message) const {
    StringList listed_ids;
    for (const std::string& id : message.case_ids | std::views::take(max_listed_cases))
      listed_ids.push_back(format_inline(id));
    const size_t unlisted_count = message.case_ids.size() - listed_ids.size();
    // An indented code block has no fence that the text could close.
    const std::string code = join(split_lines(message.text), "\n    ");
    return fmt::format("{} {}{}:\n\n    {}\n\n", listed_ids.size() == 1 ? "Case" : "Cases",
                       join(listed_ids),
                       unlisted_count > 0 ? fmt::format(" and {} more", unlisted_count) : "",
                       is_abridged_ ? truncate_text(code, abridged_message_bytes) : code);
  }

  // The leading failure rows, failure messages and notes are ranked ahead of the remaining ones,
  // so that none of these three kinds displaces the other two.
  void assign_ranks() {
    std::vector<Block*> failure_rows;
    std::vector<Block*> other_rows;
    for (TableSection& section : sections_) {
      for (Block& row : section.rows) (row.is_failure ? failure_rows : other_rows).push_back(&row);
    }
    std::vector<Block*> failure_messages;
    std::vector<Block*> other_messages;
    for (Block& message : messages_)
      (message.is_failure ? failure_messages : other_messages).push_back(&message);
    std::vector<Block*> notes;
    for (Block& note : notes_) notes.push_back(&note);

    const auto append_to_ranking = [&](auto&& blocks) {
      for (Block* block : blocks) block->rank = block_count_++;
    };
    append_to_ranking(failure_rows | std::views::take(leading_row_count));
    append_to_ranking(failure_messages | std::views::take(leading_message_count));
    append_to_ranking(notes | std::views::take(leading_note_count));
    append_to_ranking(failure_rows | std::views::drop(leading_row_count));
    append_to_ranking(failure_messages | std::views::drop(leading_message_count));
    append_to_ranking(notes | std::views::drop(leading_note_count));
    append_to_ranking(other_rows);
    append_to_ranking(other_messages);
  }

  static std::string concatenate_blocks(const std::vector<Block>& blocks,
                                        const BlockFilter& is_kept) {
    std::string text;
    for (const Block& block : blocks) {
      if (is_kept(block)) text += block.markdown;
    }
    return text;
  }

  static std::string format_section(const TableSection& section, const BlockFilter& is_kept) {
    if (std::ranges::none_of(section.rows, is_kept)) return "";
    const auto is_collapsed = [&](const Block& row) {
      return is_kept(row) && !row.is_failure && section.rows.size() > max_expanded_rows;
    };
    const std::string expanded_rows = concatenate_blocks(
        section.rows, [&](const Block& row) { return is_kept(row) && !is_collapsed(row); });
    std::string text = section.heading;
    if (!expanded_rows.empty()) text += section.header + expanded_rows + '\n';
    if (const auto collapsed_count = std::ranges::count_if(section.rows, is_collapsed)) {
      text +=
          fmt::format("<details><summary>{} without a failure</summary>\n\n{}{}\n</details>\n\n",
                      format_count(collapsed_count, "case"), section.header,
                      concatenate_blocks(section.rows, is_collapsed));
    }
    return text;
  }

  std::string format_omission_notice(const BlockFilter& is_kept) const {
    uint64_t failure_count = 0;
    uint64_t other_count = 0;
    for (const TableSection& section : sections_) {
      for (const Block& row : section.rows) {
        if (!is_kept(row)) ++(row.is_failure ? failure_count : other_count);
      }
    }
    StringList omissions;
    const auto add_omission = [&](uint64_t count, std::string_view noun) {
      if (count > 0) omissions.push_back(format_count(count, noun));
    };
    add_omission(failure_count, "failed case");
    add_omission(other_count, "other case");
    add_omission(std::ranges::count_if(messages_, std::not_fn(is_kept)), "message");
    add_omission(std::ranges::count_if(notes_, std::not_fn(is_kept)), "note");
    return fmt::format(
        "> To fit in a GitHub comment, this report truncates long texts{}. The complete report is "
        "written by `-o FILE.html` or `-o FILE.json`.\n\n",
        omissions.empty() ? "" : " and omits " + join(omissions));
  }

  bool is_abridged_;
  std::string summary_;
  std::vector<TableSection> sections_;
  std::vector<Block> messages_;
  std::vector<Block> notes_;
  size_t block_count_ = 0;
};

// Bisects for a number of blocks that fits in max_markdown_bytes, while one more would not.
std::string format_within_size_limit(const MarkdownDocument& document) {
  size_t fitting_count = 0;
  size_t excessive_count = document.get_block_count() + 1;
  while (excessive_count - fitting_count > 1) {
    const size_t count = (fitting_count + excessive_count) / 2;
    const bool fits = document.format_document(count).size() <= max_markdown_bytes;
    (fits ? fitting_count : excessive_count) = count;
  }
  return document.format_document(fitting_count);
}

}  // namespace

std::string format_markdown_report(const Report& report) {
  ReportModel model = report.make_model();
  for (Table& table : model.tables) table.move_failures_to_front();
  std::ranges::stable_partition(model.tables, [](const Table& table) {
    return std::ranges::any_of(table.rows, &Row::is_failure);
  });
  const MarkdownDocument complete(model, /*is_abridged=*/false);
  std::string text = complete.format_document(complete.get_block_count());
  if (text.size() <= max_markdown_bytes) return text;
  return format_within_size_limit(MarkdownDocument(model, /*is_abridged=*/true));
}

}  // namespace clbench
