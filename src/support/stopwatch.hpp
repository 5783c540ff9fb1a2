// Host timers.
#pragma once

#include <chrono>
#include <ratio>

namespace clbench {

using Seconds = std::chrono::duration<double>;
using Nanoseconds = std::chrono::duration<double, std::nano>;

class Stopwatch {
 public:
  [[nodiscard]] Nanoseconds get_elapsed() const { return Clock::now() - start_; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Adds the time until the end of the scope to `total`.
class ScopedTimer {
 public:
  explicit ScopedTimer(Nanoseconds& total) : total_(total) {}
  ~ScopedTimer() { total_ += stopwatch_.get_elapsed(); }
  ScopedTimer(const ScopedTimer&) = delete;
  ScopedTimer& operator=(const ScopedTimer&) = delete;

 private:
  Nanoseconds& total_;
  Stopwatch stopwatch_;
};

}  // namespace clbench
