// Records what a run is made from, for --resume and for merging shards.
#pragma once

#include <string>

#include "cli/run_context.hpp"
#include "plan/device_info.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"

namespace clbench {

// `settings` are the defaults with the command line applied. Built-in kernels are those for
// `device`.
Provenance make_provenance(const PreparedCases& prepared, const Settings& settings,
                           const DeviceInfo& device, const std::string& run_id);

}  // namespace clbench
