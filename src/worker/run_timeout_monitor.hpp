// Shortens the timeout of kernel runs, and leaves that of builds and references.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "runner/activity.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

class RunTimeoutMonitor final : public ActivityMonitor {
 public:
  explicit RunTimeoutMonitor(ActivityMonitor& monitor) : monitor_(monitor) {}

  void set_run_timeout(std::optional<Seconds> timeout) { run_timeout_ = timeout; }

  void begin_activity(const Activity& activity) override {
    Activity limited = activity;
    if (run_timeout_ && activity.phase == Phase::running)
      limited.timeout = std::min(activity.timeout, *run_timeout_);
    monitor_.begin_activity(limited);
  }
  void restart_timeout() override { monitor_.restart_timeout(); }
  void set_active_case(size_t index) override { monitor_.set_active_case(index); }
  void set_printf_forwarding(bool is_enabled) override {
    monitor_.set_printf_forwarding(is_enabled);
  }

 private:
  ActivityMonitor& monitor_;
  std::optional<Seconds> run_timeout_;
};

}  // namespace clbench
