// What `run`, `exec`, `tune` and `compare` share: their options, and the way from suites to cases
// that are ready to run.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/device_choice.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "plan/case.hpp"
#include "report/formats.hpp"
#include "results/result.hpp"
#include "suite/suite.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

struct RunOptions {
  Selection selection;
  DeviceChoice device_choice;
  Output output;
  bool is_dry_run = false;
  size_t job_count = 0;        // 0: the default of the device
  std::string tuned_path;      // --tuned
  std::string old_tuned_path;  // --old-tuned

  void declare(Options& options);
  void declare_tuned_option(Options& options);
};

// Cases whose suites and output paths have been checked.
struct PreparedCases {
  Suites suites;
  std::vector<Case> cases;
};

// Finds every mistake that can be found before anything runs, and hands the suites to
// `supervisor`. If `are_versions`, the suites are versions of each other: they may repeat each
// other's ids, and save no files.
PreparedCases prepare_cases(RunOptions& options, Supervisor& supervisor,
                            const std::vector<SuiteSource>& sources, bool are_versions);

// The two halves of prepare_cases(), for a caller that selects the cases itself.
Suites load_suites(const RunOptions& options, Supervisor& supervisor,
                   const std::vector<SuiteSource>& sources);
void check_prepared_cases(const RunOptions& options, Supervisor& supervisor,
                          const PreparedCases& prepared);

// The output of --dry-run.
void print_case_list(const std::vector<Case>& cases, const Output& output);

// A run on the selected devices, from its start to its report.
class RunContext {
 public:
  RunContext(const RunOptions& options, Supervisor& supervisor);

  Run& get_run() { return run_; }
  // Returns false, and marks the run, if `action` is interrupted.
  bool run_interruptibly(const std::function<void()>& action);
  // Calls `run_step` for each index on each device, and shows `get_step_name` as progress. After
  // an interrupt it marks the run, and does nothing more.
  void run_steps(size_t step_count, const std::function<std::string(size_t index)>& get_step_name,
                 const std::function<void(size_t index, size_t device)>& run_step);
  // Writes the report, and returns the exit code that wins. Throws Interrupted after an interrupt.
  ExitCode finish(const Report& report, ExitCode exit_code);

 private:
  const Output& output_;
  Supervisor& supervisor_;
  Run run_;
  int signal_ = 0;
};

}  // namespace clbench
