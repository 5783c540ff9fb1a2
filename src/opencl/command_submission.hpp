// Enqueues the commands of a plan once, and waits for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "opencl/api.hpp"
#include "opencl/command_list.hpp"
#include "opencl/context.hpp"
#include "opencl/device_memory.hpp"
#include "opencl/harness.hpp"
#include "plan/outcome.hpp"
#include "plan/steps.hpp"
#include "plan/timing.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

// The memory of each buffer of a plan, by index.
using BufferBindings = std::vector<std::shared_ptr<DeviceMemory>>;

class CommandSubmission {
 public:
  enum class Mode : uint8_t {
    immediate,
    blocked,   // no command starts until all are enqueued, or until the host must wait
    profiled,  // every command has an event
  };

  // The swaps of loops change `buffer_bindings`.
  CommandSubmission(const Context& context, Harness& harness, CommandList& command_list,
                    BufferBindings& buffer_bindings, Mode mode);
  ~CommandSubmission();
  CommandSubmission(const CommandSubmission&) = delete;
  CommandSubmission& operator=(const CommandSubmission&) = delete;

  Outcome<> run();

  // From the start of the first command to the end of the last; nothing without timestamps.
  [[nodiscard]] std::optional<Nanoseconds> get_device_duration() const {
    return get_event_duration(first_event_, last_event_);
  }
  [[nodiscard]] size_t get_command_count() const { return command_count_; }
  // The time that the host took to enqueue commands, up to its first wait.
  [[nodiscard]] Nanoseconds get_enqueue_duration() const {
    return enqueue_duration_.value_or(Nanoseconds());
  }
  [[nodiscard]] const std::vector<StepTime>& get_step_times() const { return step_times_; }

 private:
  // `is_last`: no command of the run follows these.
  Outcome<> enqueue(Commands& commands, bool is_last);
  Outcome<> enqueue(BoundLaunch& bound, bool is_last);
  Outcome<> enqueue(const Fill& fill, bool is_last);
  Outcome<> enqueue(const Transfer& transfer, bool is_last);
  Outcome<> enqueue(BoundLoop& bound, bool is_last);
  Outcome<> enqueue(BoundDeferredStep& step, bool is_last);
  // Calls enqueue_command(wait_list, event), and keeps the event if it is needed.
  template <class Enqueue>
  void submit(const std::string& name, bool is_last, Enqueue enqueue_command);
  Outcome<> set_arguments(BoundLaunch& bound) const;
  bool is_first_element_zero(const DeviceMemory& memory);
  // Returns the block of `memory` that has `slot_index`, as it is after all enqueued commands.
  const Array& read_block(const DeviceMemory& memory, size_t slot_index);
  void wait_for_queue();

  const Context& context_;
  Harness& harness_;
  CommandList& command_list_;
  BufferBindings& buffer_bindings_;
  Mode mode_;
  std::optional<cl::UserEvent> start_event_;
  Stopwatch stopwatch_;
  std::optional<Nanoseconds> enqueue_duration_;
  size_t command_count_ = 0;
  size_t swap_count_ = 0;
  cl::Event first_event_;
  cl::Event last_event_;
  std::vector<std::pair<std::string, cl::Event>> pending_events_;
  std::vector<StepTime> step_times_;
  // The blocks that were read since the latest other command, by memory and first slot.
  std::map<std::pair<const DeviceMemory*, size_t>, Array> read_blocks_;
};

}  // namespace clbench
