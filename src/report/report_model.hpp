// The content of a report, independent of the format that lays it out.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "plan/device_info.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {

enum class Severity { plain, success, warning, failure };

constexpr auto get_enumerator_names(Severity /*tag*/) {
  return std::array{"plain", "success", "warning", "failure"};
}

enum class Alignment { left, right };

struct Column {
  std::string title;
  Alignment alignment = Alignment::left;
  // A terminal table drops such columns, the rightmost first, if that makes its rows fit.
  bool is_droppable = false;
};

struct Row {
  StringList cells;                     // one for each column; the first identifies the row
  Severity severity = Severity::plain;  // highlights the last cell
  std::string detail;                   // a message or log of any number of lines
  std::string case_id;                  // only if the first cell is not the id

  bool is_failure() const { return severity == Severity::failure; }
};

struct Table {
  std::string title;
  std::vector<Column> columns;  // if no column has a title, a terminal table has no header
  std::vector<Row> rows;

  void drop_column(size_t column_index);
  void drop_empty_columns();
  // Preserves the order within the failures and within the other rows.
  void move_failures_to_front();
};

struct ReportModel {
  std::string summary;
  std::vector<Table> tables;
  StringList notes;
};

constexpr size_t default_ranked_rows = 16;

// `max_ranked_rows` limits the table of each search.
ReportModel make_report_model(const Run& run, size_t max_ranked_rows = default_ranked_rows);
ReportModel make_report_model(const Comparison& comparison);

struct Throughput {
  double rate = 0;   // per second; 0 if the case has no time or no work counter
  std::string unit;  // such as "B/s"
};

// Selects the throughput to display: that of the case's own unit, else FLOPs if they outnumber the
// bytes, else bytes, else items.
Throughput select_primary_throughput(const CaseResult& result);
// "device 0: name (platform)"
std::string format_device_heading(const DeviceInfo& device);
Severity get_severity(const ComparedCase& compared);

}  // namespace clbench
