// The option --device, and the variable CLBENCH_DEVICE.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "plan/device_info.hpp"
#include "results/result.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

class DeviceChoice {
 public:
  void declare_option(Options& options);
  [[nodiscard]] bool is_given() const { return !option_value_.empty(); }
  [[nodiscard]] bool is_all() const { return get_selector() == "all"; }

  // Returns at least one device, or throws a NoDeviceError.
  std::vector<DeviceInfo> select(Supervisor& supervisor) const {
    return select(supervisor, get_selector());
  }
  static std::vector<DeviceInfo> select(Supervisor& supervisor, const std::string& selector);
  // Drops the other devices and their cases from a stored run.
  void filter_run(Run& run) const;

 private:
  [[nodiscard]] std::string get_selector() const;

  std::string option_value_;
};

}  // namespace clbench
