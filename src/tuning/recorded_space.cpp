#include "tuning/recorded_space.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/algorithm/string/trim.hpp>

#include "data/number.hpp"
#include "space/parameter_space.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {
namespace {

constexpr std::string_view time_column_name = "time_ms";

struct CsvRow {
  size_t line = 0;
  StringList cells;
};

// Follows RFC 4180, trims the cells, and omits empty lines.
std::vector<CsvRow> split_csv_rows(std::string_view text, const std::string& file_name) {
  std::vector<CsvRow> rows{{1, {""}}};
  size_t line = 1;
  bool is_quoted = false;
  for (size_t position = 0; position < text.size(); ++position) {
    const char character = text[position];
    if (character == '\n') ++line;
    if (is_quoted && text.substr(position, 2) == R"("")") {
      rows.back().cells.back() += text[++position];
    } else if (character == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && character == ',') {
      rows.back().cells.emplace_back();
    } else if (!is_quoted && character == '\n') {
      rows.push_back({line, {""}});
    } else {
      rows.back().cells.back() += character;
    }
  }
  if (is_quoted) throw_input_error("{}:{}: a quote is not closed", file_name, rows.back().line);
  for (CsvRow& row : rows) {
    for (std::string& cell : row.cells) boost::trim(cell);
  }
  std::erase_if(rows, [](const CsvRow& row) { return row.cells == StringList{""}; });
  return rows;
}

// Returns the distinct values of a column: ascending if all are finite numbers, and otherwise as
// sorted text. Appends each row's index among them to its entry of `configurations`.
std::vector<Value> index_column(const std::vector<CsvRow>& rows, size_t column,
                                std::vector<Configuration>& configurations) {
  std::map<std::string_view, uint32_t> index_by_text;
  for (const CsvRow& row : rows) index_by_text.try_emplace(row.cells[column]);
  std::vector<std::string_view> texts;
  for (const std::string_view text : std::views::keys(index_by_text)) texts.push_back(text);
  const auto to_double = [](std::string_view text) {
    return Number::parse(text).value_or(NAN).to_double();
  };
  const bool is_numeric =
      std::ranges::all_of(texts, [](double value) { return std::isfinite(value); }, to_double);
  if (is_numeric) std::ranges::stable_sort(texts, {}, to_double);
  std::vector<Value> values;
  for (const std::string_view text : texts) {
    index_by_text[text] = uint32_t(values.size());
    values.push_back(is_numeric ? Value(*Number::parse(text)) : Value(std::string(text)));
  }
  for (auto&& [row, configuration] : std::views::zip(rows, configurations))
    configuration.push_back(index_by_text[row.cells[column]]);
  return values;
}

std::optional<double> parse_time_ns(const CsvRow& row, size_t column,
                                    const std::string& file_name) {
  const std::string& text = row.cells[column];
  if (text.empty()) return std::nullopt;
  const double time_ns = Number::parse(text).value_or(NAN).to_double() * 1e6;
  if (!std::isfinite(time_ns) || time_ns <= 0) {
    throw_input_error(
        "{}:{}: {} is '{}'; expected a number above 0, or nothing for a failed configuration",
        file_name, row.line, time_column_name, truncate_text(text));
  }
  return time_ns;
}

// Accepts a partial configuration if a row starts with its leading bound entries.
template <class Table>
Constraint make_row_constraint(size_t dimension_count, const std::shared_ptr<const Table>& table) {
  std::vector<size_t> dimension_indexes(dimension_count);
  std::ranges::iota(dimension_indexes, size_t{0});
  return {
      .dimension_indexes = std::move(dimension_indexes),
      .is_satisfied = [table](const Configuration& entries) { return table->contains(entries); },
      .may_be_satisfied =
          [table](const Configuration& entries) {
            const Configuration prefix(entries.begin(), std::ranges::find(entries, unbound_index));
            const auto row = table->lower_bound(prefix);
            return row != table->end() &&
                   std::equal(prefix.begin(), prefix.end(), row->first.begin());
          }};
}

}  // namespace

RecordedSpace::RecordedSpace(const std::vector<Dimension>& dimensions, TimeTable times_ns)
    : times_ns_(std::make_shared<const TimeTable>(std::move(times_ns))),
      space_(dimensions, {make_row_constraint(dimensions.size(), times_ns_)}) {}

RecordedSpace RecordedSpace::parse(std::string_view text, const std::string& file_name) {
  std::vector<CsvRow> rows = split_csv_rows(text, file_name);
  const StringList names = rows.empty() ? StringList() : rows.front().cells;
  if (names.size() < 2 || !contains(names, time_column_name) ||
      std::set(names.begin(), names.end()).size() < names.size()) {
    throw_input_error("{}:1: expected a header that names each parameter and {} once", file_name,
                      time_column_name);
  }
  rows.erase(rows.begin());
  if (rows.empty()) throw_input_error("{}: there is no row after the header", file_name);
  for (const CsvRow& row : rows) {
    if (row.cells.size() == names.size()) continue;
    throw_input_error("{}:{}: the row has {}, but the header has {}", file_name, row.line,
                      format_count(row.cells.size(), "column"), names.size());
  }
  const auto time_column = size_t(std::ranges::find(names, time_column_name) - names.begin());
  std::vector<Dimension> dimensions;
  std::vector<Configuration> configurations(rows.size());
  for (size_t column = 0; column < names.size(); ++column) {
    if (column != time_column)
      dimensions.push_back({names[column], index_column(rows, column, configurations)});
  }
  TimeTable times_ns;
  for (const auto& [row, configuration] : std::views::zip(rows, configurations)) {
    if (times_ns.emplace(configuration, parse_time_ns(row, time_column, file_name)).second)
      continue;
    throw_input_error("{}:{}: an earlier row has the same configuration; remove one of them",
                      file_name, row.line);
  }
  return {dimensions, std::move(times_ns)};
}

Params RecordedSpace::get_params(const Configuration& configuration) const {
  Params params;
  for (const auto& [dimension, index] : std::views::zip(space_.get_dimensions(), configuration))
    params[dimension.name] = dimension.values[index];
  return params;
}

std::optional<double> RecordedSpace::find_optimum_ns() const {
  std::optional<double> optimum;
  for (const std::optional<double>& time : std::views::values(*times_ns_)) {
    if (time && (!optimum || time < optimum)) optimum = time;
  }
  return optimum;
}

std::vector<Evaluation> RecordedSpace::replay(const SearchOptions& options,
                                              size_t pending_count) const {
  const std::unique_ptr<SearchStrategy> strategy = make_search_strategy(space_, options);
  std::vector<Evaluation> evaluations;
  std::deque<Configuration> pending;
  while (true) {
    while (pending.size() < pending_count) {
      std::optional<Configuration> proposal = strategy->propose();
      if (!proposal) break;
      pending.push_back(std::move(*proposal));
    }
    if (pending.empty()) return evaluations;
    evaluations.push_back({pending.front(), times_ns_->at(pending.front())});
    strategy->record(evaluations.back());
    pending.pop_front();
  }
}

}  // namespace clbench
