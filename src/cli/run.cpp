// The command `run`.

#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/exit_code.hpp"
#include "cli/suite_run.hpp"
#include "suite/suite.hpp"
#include "support/text.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

struct RunCommand {
  StringList targets;
  SuiteRunOptions options;

  ExitCode run() {
    std::vector<SuiteSource> sources;
    for (const std::string& target : targets) sources.push_back(find_suite(target));
    Supervisor supervisor;
    return run_suites(options, supervisor, sources);
  }
};

}  // namespace

Action declare_run_command(Options& options) {
  const auto command = std::make_shared<RunCommand>();
  options.add_positional("TARGET", command->targets, 0,
                         "A suite file, else the name of a bundled suite, else of a workload");
  command->options.declare_best_option(options);
  command->options.declare_tuned_option(options);
  command->options.declare_all(options);
  return [command] { return command->run(); };
}

}  // namespace clbench
