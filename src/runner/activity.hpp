// What the runner is doing. The supervisor uses it to enforce timeouts, and to say where a worker
// crashed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "support/stopwatch.hpp"

namespace clbench {

enum class Phase : uint8_t {
  idle,
  starting,
  loading_drivers,
  listing_platform,
  opening_device,
  planning,
  building,
  preparing_device,
  generating_inputs,
  uploading,
  computing_expected_values,
  evaluating_formula,
  running_reference,
  running,
  running_controls,
  downloading,
  checking,
  timing_baseline
};

struct Activity {
  Phase phase = Phase::idle;
  // The platform's index for Phase::listing_platform, and the seed of a soak for Phase::running.
  std::optional<uint64_t> number;
  Seconds timeout{};  // 0: none, for work on the host
};

// Returns a phrase such as "running with seed 3".
std::string describe_activity(const Activity& activity);

class ActivityMonitor {
 public:
  virtual ~ActivityMonitor() = default;

  // Ends the previous activity, and restarts the timeout.
  virtual void begin_activity(const Activity& activity) = 0;
  // For a wait that enforces a timeout of its own.
  virtual void restart_timeout() {}
  // Names which of several interleaved cases the following activities belong to.
  virtual void set_active_case(size_t index) = 0;
  // The printf output of kernels is discarded unless this is enabled.
  virtual void set_printf_forwarding(bool is_enabled) = 0;
};

}  // namespace clbench
