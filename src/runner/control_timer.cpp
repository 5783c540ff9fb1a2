#include "runner/control_timer.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "plan/outcome.hpp"
#include "results/statistics.hpp"
#include "runner/activity.hpp"
#include "runner/device_pool.hpp"
#include "runner/loaded_case.hpp"

namespace clbench {

Outcome<bool> ControlTimer::run_if_due() {
  ControlKernelHistory& history = context_.control_history;
  history.time_budget += 0.1 * std::exchange(stopwatch_, {}).get_elapsed();
  if (context_.device.is_simulator || history.time_budget <= Nanoseconds()) return false;
  context_.monitor.begin_activity(
      {.phase = Phase::running_controls, .timeout = get_driver_timeout(settings_)});
  if (history.samples_ns.empty()) {
    CLBENCH_TRY(
        context_.session.run_control_kernels());  // compiles them, and allocates their buffer
    stopwatch_ = {};
  }
  const auto durations = CLBENCH_TRY(context_.session.run_control_kernels());
  for (const auto& [name, duration] : durations)
    history.samples_ns[name].push_back(duration.count());
  // The debt is bounded, so that one preempted run does not leave all later cases without controls.
  constexpr Nanoseconds max_debt = std::chrono::milliseconds(20);
  history.time_budget =
      std::max(history.time_budget - std::exchange(stopwatch_, {}).get_elapsed(), -max_debt);
  ++run_count_;
  return true;
}

std::map<std::string, Samples> ControlTimer::finish() {
  constexpr size_t min_control_count = 5;
  for (auto& [name, samples] : context_.control_history.samples_ns) {
    const size_t kept_count = std::min(samples.size(), std::max(run_count_, min_control_count));
    samples.erase(samples.begin(), samples.end() - ptrdiff_t(kept_count));
  }
  return context_.control_history.samples_ns;
}

}  // namespace clbench
