// Puts the code of a case into the driver's cache, from where another worker loads it.
#pragma once

#include <string>

#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "runner/device_pool.hpp"

namespace clbench {

// PoCL's CPU devices compile a kernel at its first launch with each work-group size.
[[nodiscard]] bool compiles_at_launch(const DeviceInfo& device);

// Whether precompile_plan() launches the kernels. It does not for large buffers.
[[nodiscard]] bool is_launched_to_precompile(const Plan& plan, const DeviceInfo& device);

// Plans with equal keys need the same code.
[[nodiscard]] std::string get_precompile_key(const Plan& plan, const DeviceInfo& device);

// Builds the program, and launches its kernels if is_launched_to_precompile(). Checks nothing.
Outcome<> precompile_plan(const DeviceContext& context, Plan plan, Settings settings);

}  // namespace clbench
