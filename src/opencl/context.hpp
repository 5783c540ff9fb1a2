// An open device with its one in-order queue.
#pragma once

#include <utility>

#include "opencl/api.hpp"
#include "plan/device_info.hpp"

namespace clbench {

struct Context {
  Context(DeviceInfo info, cl::Device handle)
      : device_info(std::move(info)), device(std::move(handle)), context(device) {
    try {
      queue = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
    } catch (const cl::Error&) {
      queue = cl::CommandQueue(context, device);  // calibration then finds no timestamps
    }
  }

  DeviceInfo device_info;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

template <class... Args>
cl::Kernel& set_kernel_arguments(cl::Kernel& kernel, const Args&... args) {
  cl_uint index = 0;
  (kernel.setArg(index++, args), ...);
  return kernel;
}

}  // namespace clbench
