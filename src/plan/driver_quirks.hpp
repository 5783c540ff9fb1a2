// Where a driver departs from what it reports, or offers more than OpenCL does.
#pragma once

#include <cstdint>

#include "plan/device_info.hpp"

namespace clbench {

struct DriverQuirks {
  // The local memory that a work-group can use, which can exceed CL_DEVICE_LOCAL_MEM_SIZE.
  uint64_t usable_local_memory_bytes = 0;
  // A launch over the reported local memory may succeed, and otherwise fails without a crash.
  bool may_exceed_reported_local_memory = false;
  // -cl-kernel-arg-info fails the build of a source that has a kernel without parameters.
  bool rejects_argument_info_without_parameters = false;
  // The compiler takes inline PTX with the warp instructions of compute capability 8.0.
  bool supports_warp_ptx = false;
};

DriverQuirks get_driver_quirks(const DeviceInfo& device);

}  // namespace clbench
