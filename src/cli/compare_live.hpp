// The live form of `compare`, on two suites.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "cli/exit_code.hpp"
#include "cli/run_context.hpp"
#include "results/comparison.hpp"
#include "support/files.hpp"

namespace clbench {

struct LiveCompareOptions {
  Path work_tree;                             // --work-tree; empty if it is not given
  std::map<std::string, std::string> labels;  // --label: a name for each directory
};

// The OLD of a suite that is new.
constexpr std::string_view empty_suite_path = "/dev/null";

// `comparison` has the names of both suites, and the settings of the gate.
ExitCode run_live_comparison(RunOptions& options, const LiveCompareOptions& live_options,
                             Comparison& comparison);

// Replaces "DIRECTORY/" in `text` by "NAME:", for each label.
std::string apply_labels(std::string text, const std::map<std::string, std::string>& labels);

}  // namespace clbench
