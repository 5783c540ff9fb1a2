// Compares what a plan needs with what a device has. These functions fail with `skipped` over a
// limit of the device, and with `launch_error` for a launch that is invalid on every device.
#pragma once

#include <cstdint>
#include <span>

#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"

namespace clbench {

// Checks features and memory sizes. It allocates nothing.
Outcome<> check_resource_limits(const Plan& plan, const DeviceInfo& device,
                                uint64_t host_memory_bytes);

// Checks the sizes and the sub-buffers of a launch whose arguments are bound.
Outcome<> check_launch_limits(const Launch& launch, const KernelInfo& kernel,
                              std::span<const BufferLayout> buffers, const DeviceInfo& device);

// Checks the limits that some drivers report but do not enforce. Call it only to explain a launch
// that the driver has refused.
Outcome<> check_advisory_limits(const Launch& launch, const KernelInfo& kernel,
                                const DeviceInfo& device);

}  // namespace clbench
