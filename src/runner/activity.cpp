#include "runner/activity.hpp"

#include <string>

#include <fmt/core.h>

namespace clbench {

std::string describe_activity(const Activity& activity) {
  switch (activity.phase) {
    case Phase::idle: return "idle";
    case Phase::starting: return "starting";
    case Phase::loading_drivers: return "loading the OpenCL drivers";
    case Phase::listing_platform:
      return fmt::format("listing the devices of platform {}", activity.number.value_or(0));
    case Phase::opening_device: return "opening the device";
    case Phase::planning: return "planning";
    case Phase::building: return "building";
    case Phase::preparing_device: return "preparing the device";
    case Phase::generating_inputs: return "generating the inputs";
    case Phase::uploading: return "uploading";
    case Phase::computing_expected_values: return "computing the expected values";
    case Phase::evaluating_formula:
      return R"(evaluating a formula on the host (no kernel was running: simplify the formula, or give an "expect" a "sample"))";
    case Phase::running_reference: return "running the reference";
    case Phase::running:
      return activity.number ? fmt::format("running with seed {}", *activity.number) : "running";
    case Phase::running_controls: return "running the control kernels";
    case Phase::downloading: return "downloading";
    case Phase::checking: return "checking";
    case Phase::timing_baseline: return "timing the CPU baseline";
  }
  // A kernel on a CPU device can overwrite the shared memory that `activity` was read from.
  return "in an unknown phase";
}

}  // namespace clbench
