// The command `tune`.

#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/exit_code.hpp"
#include "cli/suite_run.hpp"
#include "cli/suite_tuning.hpp"
#include "cli/tune_options.hpp"
#include "cli/tune_replay.hpp"
#include "plan/settings.hpp"
#include "suite/expand.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "worker/supervisor.hpp"
#include "worker/temporary_compiler_cache.hpp"

namespace clbench {
namespace {

struct TuneCommand {
  StringList suite_paths;
  std::string replay_path;
  SuiteRunOptions options;
  TuneOptions tune_options;

  ExitCode run() {
    if (suite_paths.empty() == replay_path.empty())
      throw_input_error("give either a SUITE or --replay SPACE.csv; see `clbench tune --help`");
    if (!replay_path.empty()) return run_replay();
    std::vector<SuiteSource> sources;
    for (const std::string& path : suite_paths) sources.push_back(find_suite(path));
    const TemporaryCompilerCache cache;
    Supervisor supervisor;
    return tune_suites(options, tune_options, supervisor, sources);
  }

  [[nodiscard]] ExitCode run_replay() const {
    const Overrides overrides = options.selection.get_overrides();
    if (options.should_resume || options.is_dry_run || options.selection.get_shard() ||
        !overrides.parameters.empty())
      throw_input_error("--replay takes no --resume, --dry-run, --shard or --set");
    Settings settings;
    overrides.settings(settings);
    return replay_search(replay_path, tune_options.make_search_options(settings.seed),
                         options.output);
  }
};

}  // namespace

Action declare_tune_command(Options& options) {
  const auto command = std::make_shared<TuneCommand>();
  options.add_optional_positional("SUITE", command->suite_paths,
                                  R"(A suite file whose benchmarks have "tune")");
  command->options.declare_all(options);
  command->tune_options.declare(options);
  options.add_value("--replay", "FILE", command->replay_path,
                    "Search the recorded times in FILE, with no device: a CSV table with a column "
                    "for each parameter, and time_ms");
  return [command] { return command->run(); };
}

}  // namespace clbench
