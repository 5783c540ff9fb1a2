// Decides whether a device's profiling timestamps agree with the host's clock. It calls no driver.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "support/stopwatch.hpp"

namespace clbench {

// One interval, measured with both clocks. `host` covers all of `device`.
struct ClockReading {
  std::optional<Nanoseconds> device;  // absent if the driver gives no timestamps
  Nanoseconds host{};
};

// After the first invalid reading, the device's clock stays rejected.
class TimestampValidator {
 public:
  // `resolution`: CL_DEVICE_PROFILING_TIMER_RESOLUTION.
  explicit TimestampValidator(Nanoseconds resolution) : resolution_(resolution) {}

  // Checks the clock's rate, once. `time_spin` runs a kernel of so many iterations.
  void calibrate(const std::function<ClockReading(uint32_t iteration_count)>& time_spin);
  // Returns the device's duration, or nothing if the clock is rejected. A duration of 0, which is
  // legal for a command shorter than a tick, counts as one tick.
  std::optional<Nanoseconds> validate(const ClockReading& reading);

  // Returns why the clock is rejected; empty while it is usable.
  [[nodiscard]] const std::string& get_problem() const { return problem_; }
  [[nodiscard]] Nanoseconds get_resolution() const { return resolution_; }
  // Returns the iteration count for which the spin kernel takes `duration`. Needs calibrate().
  [[nodiscard]] uint32_t get_spin_iteration_count(Nanoseconds duration) const {
    return uint32_t(duration / iteration_duration_);
  }

 private:
  Nanoseconds resolution_;
  Nanoseconds iteration_duration_{};
  std::string problem_;
};

}  // namespace clbench
