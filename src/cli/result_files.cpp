#include "cli/result_files.hpp"

#include <filesystem>
#include <set>
#include <system_error>

#include "cli/output.hpp"
#include "results/result_json.hpp"
#include "suite/paths.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/journal.hpp"

namespace clbench {
namespace {

// A directory may hold suites and other reports too. A file that is not valid JSON is taken for a
// damaged result, so that it is reported.
bool may_be_result(const Path& path) {
  if (is_journal_path(path)) return true;
  return path.extension() == ".json" && (is_result_file(path) || !is_valid_json_file(path));
}

std::set<Path> find_result_files(const Path& path) {
  std::error_code ignored;
  if (!is_directory(path, ignored)) return {path};
  std::set<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (!entry.is_directory(ignored) && may_be_result(entry.path())) files.insert(entry.path());
  }
  if (files.empty())
    throw_input_error("{} holds no results; write them with `clbench run -o FILE.json`",
                      path.string());
  return files;
}

}  // namespace

bool is_result_or_journal(const Path& path) {
  return is_journal_path(path) || is_result_file(path);
}

ResultFiles read_result_files(const StringList& paths, const Output& output) {
  PathChecker path_checker;
  for (const Path& file : output.get_output_paths()) path_checker.add_output(file, "-o");
  ResultFiles files;
  for (const std::string& path : paths) {
    for (const Path& file : find_result_files(path)) {
      path_checker.add_input(file);
      try {
        files.runs.push_back({file, is_journal_path(file) ? read_journal(file) : read_run(file)});
      } catch (const InputError& error) {
        files.errors.emplace_back(error.what());
      }
    }
  }
  if (files.runs.empty()) throw InputError(join(files.errors, "\n"));
  path_checker.reject_overwritten_inputs();
  return files;
}

}  // namespace clbench
