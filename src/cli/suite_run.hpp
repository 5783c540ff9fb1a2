// Checks and times suites, for `run` and `exec`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/exit_code.hpp"
#include "cli/run_context.hpp"
#include "results/result.hpp"
#include "suite/suite.hpp"
#include "support/text.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

struct SuiteRunOptions : RunOptions {
  StringList tuned_parameters;  // --best
  bool should_resume = false;
  std::string run_id;

  void declare_all(Options& options);
  void declare_best_option(Options& options);
  // Throws an InputError for --resume without an output file.
  void check_resume_option() const;
  // Returns nothing if no output would record it.
  [[nodiscard]] std::optional<Provenance> make_run_provenance(const PreparedCases& prepared,
                                                              const Run& run) const;
};

ExitCode run_suites(SuiteRunOptions& options, Supervisor& supervisor,
                    const std::vector<SuiteSource>& sources);

}  // namespace clbench
