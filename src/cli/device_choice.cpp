#include "cli/device_choice.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "plan/device_info.hpp"
#include "results/result.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

void DeviceChoice::declare_option(Options& options) {
  options.add_value("--device", "DEVICE", option_value_,
                    "Device to use: an index, cpu, gpu, all, or part of a device's or platform's "
                    "name (default: CLBENCH_DEVICE, else the first GPU, else the first device)");
}

std::string DeviceChoice::get_selector() const {
  const char* variable = std::getenv("CLBENCH_DEVICE");
  return is_given() || !variable ? option_value_ : variable;
}

void DeviceChoice::filter_run(Run& run) const {
  run.devices = select_devices(run.devices, get_selector());
  std::erase_if(run.cases, [&](const CaseResult& result) {
    return !std::ranges::contains(run.devices, result.device, &DeviceInfo::index);
  });
}

std::vector<DeviceInfo> DeviceChoice::select(Supervisor& supervisor, const std::string& selector) {
  const std::vector<DeviceInfo>& devices = supervisor.get_devices();
  for (const std::string& problem : supervisor.take_problems()) log_note(problem);
  if (devices.empty()) {
    throw NoDeviceError(
        "no OpenCL device was found; install your GPU's OpenCL driver, or PoCL to use the CPU (apt "
        "install pocl-opencl-icd)");
  }
  std::vector<DeviceInfo> selected = select_devices(devices, selector);
  if (!selected.empty()) return selected;
  StringList choices;
  for (const DeviceInfo& device : devices)
    choices.push_back(fmt::format("{} ({}, {})", device.index, get_name(device.type), device.name));
  throw NoDeviceError(fmt::format("no device matches '{}'; choose from {}", truncate_text(selector),
                                  join(choices)));
}

}  // namespace clbench
