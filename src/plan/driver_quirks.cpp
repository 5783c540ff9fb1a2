#include "plan/driver_quirks.hpp"

#include <cstdint>

#include "plan/device_info.hpp"

namespace clbench {

DriverQuirks get_driver_quirks(const DeviceInfo& device) {
  constexpr uint64_t hopper_local_memory_bytes = 227 << 10;  // the driver reports 48 KiB
  // PoCL's CUDA driver also reports a compute capability, but has a different compiler.
  const bool is_nvidia = device.nvidia_capability > 0 && device.platform == "NVIDIA CUDA";
  const bool is_hopper = is_nvidia && device.nvidia_capability == 90;
  return {.usable_local_memory_bytes =
              is_hopper ? hopper_local_memory_bytes : device.local_memory_bytes,
          .may_exceed_reported_local_memory = is_nvidia,
          .rejects_argument_info_without_parameters = is_nvidia,
          .supports_warp_ptx = is_nvidia && device.nvidia_capability >= 80};
}

}  // namespace clbench
