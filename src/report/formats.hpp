// The output formats. Each has a source file, and an entry in the table in formats.cpp.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "report/report_model.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {

// The input of every format. Exactly one of `run` and `comparison` is set.
struct Report {
  const Run* run = nullptr;
  const Comparison* comparison = nullptr;
  std::vector<Run> history;  // the runs of the HTML trend charts, oldest first
  bool use_color = false;

  ReportModel make_model(size_t max_ranked_rows = default_ranked_rows) const {
    return run ? make_report_model(*run, max_ranked_rows) : make_report_model(*comparison);
  }
  const Run& get_context() const { return run ? *run : comparison->context; }
};

struct Format {
  std::string name;
  std::string extension;  // empty for a format that is only written to standard output
  std::string (*write)(const Report&);
};

StringList get_format_names();
// Both throw an InputError if no format matches.
const Format& find_format_by_name(const std::string& name);
const Format& find_format_by_path(const Path& path);

std::string format_text_report(const ReportModel& model, bool use_color);
std::string format_csv_report(const Report& report);
std::string format_gbench_report(const Report& report);
std::string format_header_report(const Report& report);
std::string format_html_report(const Report& report);
std::string format_json_report(const Report& report);
std::string format_junit_report(const Report& report);
std::string format_markdown_report(const Report& report);

}  // namespace clbench
