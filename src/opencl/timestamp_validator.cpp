#include "opencl/timestamp_validator.hpp"

#include <cstdint>
#include <functional>
#include <optional>

#include "support/stopwatch.hpp"

namespace clbench {

using namespace std::chrono_literals;

std::optional<Nanoseconds> TimestampValidator::validate(const ClockReading& reading) {
  if (!problem_.empty()) return std::nullopt;
  if (!reading.device) {
    problem_ = "the driver gives no timestamps";
  } else if (*reading.device < 0ns) {
    problem_ = "the driver's timestamps run backward";
  } else if (*reading.device > 1.05 * reading.host + 2us + resolution_) {
    problem_ = "the driver's timestamps run faster than the host's clock";
  } else {
    return *reading.device > 0ns ? *reading.device : resolution_;
  }
  return std::nullopt;
}

void TimestampValidator::calibrate(const std::function<ClockReading(uint32_t)>& time_spin) {
  if (iteration_duration_ > 0ns || !problem_.empty()) return;
  time_spin(1);  // compiles the kernel
  // Load on the host only lengthens the host's reading, so one agreement proves the rate. The
  // spin doubles until scheduling delays are negligible.
  int long_spin_count = 0;
  for (uint32_t iteration_count = 1U << 12U; iteration_count > 0 && long_spin_count < 3;
       iteration_count *= 2) {
    const ClockReading reading = time_spin(iteration_count);
    const auto duration = validate(reading);
    if (!duration) return;
    if (reading.device > 0.75 * reading.host && *duration > 200us) {
      iteration_duration_ = *duration / iteration_count;
      return;
    }
    if (reading.host > 60ms) ++long_spin_count;
  }
  problem_ = "the driver's timestamps stand still or run slower than the host's clock";
}

}  // namespace clbench
