#pragma once

#include "data/kernel_arithmetic.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "plan/signature.hpp"

namespace clbench {

// `build` describes plan.program on `device`.
[[nodiscard]] KernelArithmetic find_kernel_arithmetic(const Plan& plan, const BuildInfo& build,
                                                      const DeviceInfo& device);

}  // namespace clbench
