#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>

#include "capture/layer/driver.hpp"
#include "capture/trace_format.hpp"

namespace clbench {

// Adds the device time of each launch to the counters of its kernel. It polls events from the
// application's own calls, and never waits. Thread-safe.
class LaunchTimer {
 public:
  // Returns how many launches the time of the next launch of `kernel` stands for, or 0 if that
  // launch is not timed. An event costs microseconds, so frequent short kernels are sampled.
  [[nodiscard]] static uint64_t select_weight(KernelCounters& kernel);

  void add_launch(UniqueEvent event, KernelCounters& kernel, uint64_t weight);
  // Stops after it has met `max_unfinished_count` unfinished launches.
  void collect_times(size_t max_unfinished_count);

 private:
  struct PendingLaunch {
    UniqueEvent event;
    KernelCounters* kernel = nullptr;
    uint64_t weight = 1;
  };

  std::mutex mutex_;
  std::deque<PendingLaunch> launches_;
};

}  // namespace clbench
