// The worker's current activity, in memory that it shares with its supervisor. The supervisor
// enforces timeouts from it, and says where a crash happened, at no cost to a sample.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runner/activity.hpp"

namespace clbench {

class Heartbeat {
 public:
  // Maps the shared memory file `fd`.
  explicit Heartbeat(int fd);
  ~Heartbeat();
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

  void begin_activity(const Activity& activity);
  void set_active_case(size_t index) { state_->active_case_index = index; }

  [[nodiscard]] Activity get_activity() const;
  [[nodiscard]] size_t get_active_case() const { return state_->active_case_index; }
  // Changes with each activity. Read it after get_activity(): it changes first.
  [[nodiscard]] uint64_t get_sequence_number() const { return state_->sequence_number; }

 private:
  struct State {
    std::atomic<uint64_t> sequence_number;
    std::atomic<Phase> phase;
    std::atomic<bool> has_number;
    std::atomic<uint64_t> number;
    std::atomic<double> timeout_seconds;
    std::atomic<size_t> active_case_index;
  };
  State* state_;
};

}  // namespace clbench
