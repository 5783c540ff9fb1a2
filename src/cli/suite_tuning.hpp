// Searches the configurations of suites, for `tune` and `exec --tune`.
#pragma once

#include <vector>

#include "cli/exit_code.hpp"
#include "cli/suite_run.hpp"
#include "cli/tune_options.hpp"
#include "suite/suite.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

ExitCode tune_suites(SuiteRunOptions& options, const TuneOptions& tune_options,
                     Supervisor& supervisor, const std::vector<SuiteSource>& sources);

}  // namespace clbench
