// The Session of a real device.
#pragma once

#include <memory>

#include "opencl/api.hpp"
#include "opencl/session.hpp"
#include "plan/device_info.hpp"

namespace clbench {

// May throw a cl::Error.
std::unique_ptr<Session> make_opencl_session(const DeviceInfo& device_info,
                                             const cl::Device& handle);

}  // namespace clbench
