#include "worker/heartbeat.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <optional>

#include "runner/activity.hpp"
#include "support/unique_fd.hpp"

namespace clbench {

Heartbeat::Heartbeat(int fd) {
  check_syscall(ftruncate(fd, sizeof(State)), "ftruncate");
  void* memory = mmap(nullptr, sizeof(State), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  check_syscall(memory == MAP_FAILED ? -1 : 0, "mmap");
  state_ = static_cast<State*>(memory);
}

Heartbeat::~Heartbeat() { munmap(state_, sizeof(State)); }

void Heartbeat::begin_activity(const Activity& activity) {
  ++state_->sequence_number;
  state_->timeout_seconds = activity.timeout.count();
  state_->phase = activity.phase;
  state_->has_number = activity.number.has_value();
  state_->number = activity.number.value_or(0);
}

Activity Heartbeat::get_activity() const {
  return {state_->phase, state_->has_number ? std::optional(state_->number.load()) : std::nullopt,
          Seconds(state_->timeout_seconds.load())};
}

}  // namespace clbench
