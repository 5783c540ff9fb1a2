// `tune --replay`: a search over recorded times, without a device.
#pragma once

#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "support/files.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {

ExitCode replay_search(const Path& space_path, const SearchOptions& options, const Output& output);

}  // namespace clbench
