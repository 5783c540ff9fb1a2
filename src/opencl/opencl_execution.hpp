// The Execution of a real device.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "opencl/compiler.hpp"
#include "opencl/context.hpp"
#include "opencl/device_memory.hpp"
#include "opencl/harness.hpp"
#include "opencl/session.hpp"
#include "opencl/staged_copier.hpp"
#include "opencl/timestamp_validator.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"

namespace clbench {

// What all executions on one device share.
struct DeviceResources {
  const Context& context;
  Harness harness;
  StagedCopier copier;
  TimestampValidator& timestamps;
  std::map<std::string, std::weak_ptr<DeviceMemory>> memory_by_key;
};

// Binds the steps of `plan` and allocates its buffers. May throw a cl::Error.
Outcome<std::unique_ptr<Execution>> load_execution(DeviceResources& resources,
                                                   const ExecutionPlan& plan,
                                                   std::shared_ptr<const CompiledProgram> compiled,
                                                   bool has_guard_zones);

}  // namespace clbench
