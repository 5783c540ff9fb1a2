#include "report/formats.hpp"

#include <string>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// The first matching extension wins, so ".gbench.json" must precede ".json".
const std::vector<Format>& get_formats() {
  static const std::vector<Format> formats{
      {"table", "",
       [](const Report& report) {
         return format_text_report(report.make_model(), report.use_color);
       }},
      {"gbench", ".gbench.json", format_gbench_report},
      {"json", ".json", format_json_report},
      {"csv", ".csv", format_csv_report},
      {"markdown", ".md", format_markdown_report},
      {"html", ".html", format_html_report},
      {"junit", ".xml", format_junit_report},
      {"header", ".h", format_header_report},
  };
  return formats;
}

}  // namespace

StringList get_format_names() {
  StringList names;
  for (const Format& format : get_formats()) names.push_back(format.name);
  return names;
}

const Format& find_format_by_name(const std::string& name) {
  for (const Format& format : get_formats()) {
    if (format.name == name) return format;
  }
  throw_input_error("unknown format '{}'; {}", truncate_text(name),
                    format_suggestion(name, get_format_names()));
}

const Format& find_format_by_path(const Path& path) {
  StringList extensions;
  for (const Format& format : get_formats()) {
    if (format.extension.empty()) continue;
    if (boost::iends_with(path.string(), format.extension)) return format;
    extensions.push_back(format.extension);
  }
  throw_input_error("-o {}: unknown file extension; use one of {}", path.string(),
                    join(extensions));
}

}  // namespace clbench
