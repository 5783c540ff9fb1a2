// The features that the built-in kernels need, and that the embedded profile makes optional.
#pragma once

#include <string>

#include "plan/device_info.hpp"
#include "plan/plan.hpp"

namespace clbench {

// Returns why `device` cannot run the built-in kernels' float arithmetic, or "" if it can.
std::string get_float_skip_reason(const DeviceInfo& device);

// Sets the skip_reason of a built-in workload's `plan` if `device` lacks a feature that it needs.
void apply_device_requirements(const DeviceInfo& device, Plan& plan);

}  // namespace clbench
