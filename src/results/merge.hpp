// Joins the shards of a run, and runs of several dates.
#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {

struct NamedRun {
  std::string name;  // its file
  Run run;
};

struct MergedRun {
  // Each case once, from the latest run that has it. `interrupted` is set if there are problems.
  Run run;
  // The runs from the oldest, each with its shards joined, and `interrupted` set if it has a gap.
  std::vector<Run> history;
  StringList problems;  // gaps that no later run fills; run.notes has them too
  StringList warnings;  // duplicates; run.notes has them too
};

// `runs` must not be empty.
MergedRun merge_runs(std::vector<NamedRun> runs);

}  // namespace clbench
