// Puts the cases of several runs into one. Both functions take their runs from the oldest, return
// a single run unchanged, and add the ids that they meet twice to `duplicate_ids`.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace clbench {

// Restores the order of the suites, and ranks the shards' winners of --best against each other.
Run join_shards(std::vector<Run> shards, std::set<std::string>& duplicate_ids);

// A later result of a case replaces an earlier one, unless that would hide a failure.
Run overlay_runs(std::span<const Run> runs, std::set<std::string>& duplicate_ids);

}  // namespace clbench
