// The command `report`.

#include <memory>
#include <string>
#include <utility>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/result_files.hpp"
#include "results/merge.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct ReportCommand {
  StringList paths;
  Output output;

  [[nodiscard]] ExitCode run() const {
    ResultFiles files = read_result_files(paths, output);
    MergedRun merged = merge_runs(std::move(files.runs));
    merged.run.interrupted |= !files.errors.empty();
    merged.run.notes.insert(merged.run.notes.end(), files.errors.begin(), files.errors.end());
    output.write_report({.run = &merged.run, .history = std::move(merged.history)});
    for (const std::string& warning : merged.warnings) log_note(warning);
    for (const std::string& problem : merged.problems) log_error(problem);
    for (const std::string& error : files.errors) log_error(error);
    return get_exit_code(merged.run);
  }
};

}  // namespace

Action declare_report_command(Options& options) {
  const auto command = std::make_shared<ReportCommand>();
  options.add_positional("RESULT", command->paths, 0,
                         "Result files or journals, or directories that hold them");
  command->output.declare_options(options);
  return [command] { return command->run(); };
}

}  // namespace clbench
