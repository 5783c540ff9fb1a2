#include "workloads/device_requirements.hpp"

#include <algorithm>
#include <string>

#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"

namespace clbench {

std::string get_float_skip_reason(const DeviceInfo& device) {
  if (device.lacks_float_infinities)
    return "the device lacks float infinities and NaN (CL_FP_INF_NAN)";
  if (device.rounds_float_to_zero)
    return "the device does not round float to nearest (CL_FP_ROUND_TO_NEAREST)";
  return "";
}

void apply_device_requirements(const DeviceInfo& device, Plan& plan) {
  if (!plan.skip_reason.empty()) return;
  const auto is_float = [](const Buffer& buffer) { return buffer.type.scalar == Scalar::f32; };
  if (!device.has_int64()) {
    plan.skip_reason =
        "the device lacks 64-bit integers (cles_khr_int64), which every built-in workload needs";
  } else if (std::ranges::any_of(plan.buffers, is_float)) {
    plan.skip_reason = get_float_skip_reason(device);
  }
}

}  // namespace clbench
