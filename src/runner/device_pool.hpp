// What a worker keeps from one case to the next.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "data/lazy_array.hpp"
#include "opencl/session.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "results/statistics.hpp"
#include "runner/activity.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

// The recent times of the control kernels on one device.
struct ControlKernelHistory {
  std::map<std::string, Samples> samples_ns;
  Nanoseconds time_budget = std::chrono::milliseconds(30);  // that they may still take
};

// The time that checks on a second seed may take on one device.
struct SecondSeedBudget {
  Nanoseconds remaining = std::chrono::milliseconds(30);
  std::map<std::string, Nanoseconds> durations;  // for one seed, by a hash of the case's arrays
};

// What the stages of the runner need to use one device.
struct DeviceContext {
  Session& session;
  const DeviceInfo& device;
  ActivityMonitor& monitor;
  ArrayCache& arrays;
  ControlKernelHistory& control_history;
  SecondSeedBudget& second_seed_budget;
  uint64_t host_memory_bytes;
};

// Opens each device at its first use.
class DevicePool {
 public:
  DevicePool(Driver& driver, std::vector<DeviceInfo> devices, ActivityMonitor& monitor,
             uint64_t host_memory_bytes)
      : driver_(driver),
        devices_(std::move(devices)),
        monitor_(monitor),
        host_memory_bytes_(host_memory_bytes) {}

  // The context is valid for as long as the pool exists.
  Outcome<DeviceContext> open_device(size_t index);
  [[nodiscard]] const std::vector<DeviceInfo>& get_devices() const { return devices_; }

  // The name of the device that ran the reference of this cache key, whose outputs are cached.
  std::string& get_reference_device_name(const std::string& reference_key) {
    return reference_device_names_[reference_key];
  }

 private:
  Driver& driver_;
  std::vector<DeviceInfo> devices_;
  ActivityMonitor& monitor_;
  uint64_t host_memory_bytes_;
  ArrayCache arrays_;
  std::map<size_t, std::unique_ptr<Session>> sessions_;
  std::map<size_t, ControlKernelHistory> control_histories_;
  std::map<size_t, SecondSeedBudget> second_seed_budgets_;
  std::map<std::string, std::string> reference_device_names_;
};

}  // namespace clbench
