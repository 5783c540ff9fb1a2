#include "capture/layer/launch_timer.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include "capture/layer/driver.hpp"
#include "capture/layer/trace_writer.hpp"
#include "capture/trace_format.hpp"

namespace clbench {

uint64_t LaunchTimer::select_weight(KernelCounters& kernel) {
  constexpr uint64_t fully_timed_launch_count = 1000;
  constexpr uint64_t max_sampled_mean_ns = 1000000;
  constexpr uint64_t sampling_period = 8;
  const uint64_t index = std::atomic_ref(kernel.launch_count).load(std::memory_order_relaxed);
  if (index < fully_timed_launch_count ||
      std::atomic_ref(kernel.time_ns).load(std::memory_order_relaxed) / index > max_sampled_mean_ns)
    return 1;
  // A hash, because a fixed stride could coincide with a period of the application.
  const uint64_t hash = hash_bytes({reinterpret_cast<const char*>(&index), sizeof index});
  return hash % sampling_period == 0 ? sampling_period : 0;
}

void LaunchTimer::add_launch(UniqueEvent event, KernelCounters& kernel, uint64_t weight) {
  const std::scoped_lock lock(mutex_);
  launches_.push_back({std::move(event), &kernel, weight});
}

void LaunchTimer::collect_times(size_t max_unfinished_count) {
  for (size_t unfinished_count = 0; unfinished_count < max_unfinished_count;) {
    PendingLaunch launch;
    {
      const std::scoped_lock lock(mutex_);
      if (launches_.size() <= unfinished_count) return;
      launch = std::move(launches_.front());
      launches_.pop_front();
    }
    if (get_event_status(launch.event.get()) > CL_COMPLETE) {
      add_launch(std::move(launch.event), *launch.kernel, launch.weight);
      ++unfinished_count;
    } else {
      add_to_counter(launch.kernel->time_ns,
                     int64_t(launch.weight * get_event_time_ns(launch.event.get())));
    }
  }
}

}  // namespace clbench
