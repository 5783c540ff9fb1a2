// Tells whether two results can be parts of one run.
#pragma once

#include <optional>
#include <string>

#include "results/result.hpp"

namespace clbench {

// Returns the first file that both runs used and whose contents differ.
std::optional<std::string> find_changed_source(const Provenance& first, const Provenance& second);

// Returns why two shards of the same selection of cases are not from one run, if they are not.
std::optional<std::string> find_shard_conflict(const Run& first, const Run& second);

// Returns why `current`, a run that is about to start, cannot continue `journaled`, if it cannot.
std::optional<std::string> find_resume_conflict(const Run& journaled, const Run& current);

}  // namespace clbench
