#include "cli/output.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "report/formats.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool is_json_path(const Path& path) { return find_format_by_path(path).name == "json"; }

// An interrupted run must not overwrite a complete one: if "a.json" exists, returns
// "a.partial.json".
Path get_partial_result_path(const Path& path) {
  std::error_code ignored_error;
  if (!exists(path, ignored_error)) return path;
  std::string name = path;
  return name.insert(name.size() - find_format_by_path(path).extension.size(), ".partial");
}

}  // namespace

void Output::declare_options(Options& options) {
  options.set_group("Output");
  options.add_value(
      "--format", "FORMAT",
      [this](const std::string& name) { format_name_ = find_format_by_name(name).name; },
      "Format of standard output (default table): " + join(get_format_names()));
  options.add_repeated(
      "-o,--output", "FILE", output_paths_,
      "Also write the report to FILE, in the format of its extension: .json, "
      ".csv, .md, .html, .xml (JUnit), .h (winners as macros) or .gbench.json; repeatable");
}

void Output::declare_format_option(Options& options) {
  const auto parse_format = [this](const std::string& name) {
    if (name != "table" && name != "json")
      throw_input_error("this command has no format '{}'; use table or json", truncate_text(name));
    format_name_ = name;
  };
  options.add_value("--format", "FORMAT", parse_format,
                    "Format of standard output: table (default) or json");
}

std::vector<Path> Output::get_output_paths() const {
  for (const std::string& file : output_paths_) find_format_by_path(file);
  return {output_paths_.begin(), output_paths_.end()};
}

bool Output::has_stored_result() const {
  return is_json_format() || std::ranges::any_of(output_paths_, is_json_path);
}

std::optional<Path> Output::get_main_output_path() const {
  if (output_paths_.empty()) return std::nullopt;
  const auto json_path = std::ranges::find_if(output_paths_, is_json_path);
  return json_path != output_paths_.end() ? *json_path : output_paths_.front();
}

void Output::write_report(Report report) const {
  StringList errors;
  const bool is_partial = report.get_context().interrupted && report.history.empty();
  for (const Path& file : get_output_paths()) {
    try {
      const Path path = is_partial ? get_partial_result_path(file) : file;
      write_file(path, find_format_by_path(file).write(report));
      if (is_partial) log_note("the finished cases are in " + path.string());
    } catch (const InputError& error) {
      errors.emplace_back(error.what());
    }
  }
  report.use_color = should_use_color();
  write_stdout(find_format_by_name(format_name_).write(report));
  if (!errors.empty()) throw InputError(join(errors, "\n"));
}

}  // namespace clbench
