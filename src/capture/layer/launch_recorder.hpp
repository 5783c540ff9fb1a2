// Counts and times every launch, and records the first one of each kernel, program and shape.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <variant>
#include <vector>

#include "capture/layer/driver.hpp"
#include "capture/layer/handle_map.hpp"
#include "capture/layer/launch_timer.hpp"
#include "capture/layer/object_registry.hpp"
#include "capture/layer/snapshot.hpp"
#include "capture/layer/trace_writer.hpp"
#include "capture/trace_format.hpp"

namespace clbench {

struct LaunchRequest {
  cl_command_queue queue = nullptr;
  cl_kernel kernel = nullptr;
  std::span<const size_t> global;
  std::span<const size_t> local;
  std::span<const size_t> offset;
  std::span<const cl_event> wait_list;
  cl_event* event = nullptr;  // the application's output parameter
};

// Thread-safe.
class LaunchRecorder {
 public:
  // Enqueues the application's launch with another wait list and event.
  using EnqueueFunction = std::function<cl_int(cl_uint, const cl_event*, cl_event*)>;

  LaunchRecorder(const TraceWriter& writer, const ObjectRegistry& objects)
      : writer_(writer), objects_(objects) {}

  cl_int enqueue_launch(const LaunchRequest& request, const EnqueueFunction& enqueue);
  // Processes the launches that have finished, without waiting for the others.
  void collect_finished_launches();

  void add_user_event(cl_event event) { unset_user_events_.set(event, {}); }
  void remove_user_event(cl_event event) { unset_user_events_.erase(event); }
  // Returns the event of the launch that the marker `event` stands for, or else `event`.
  [[nodiscard]] cl_event resolve_event(cl_event event);

 private:
  struct Recording {
    CaseReservation reservation;
    ProgramStatePtr program;
    TracedLaunch launch;
    Snapshot snapshot;
    UniqueEvent launch_event;  // null if the launch failed
    bool has_all_reads = false;

    [[nodiscard]] std::vector<cl_event> get_events() const;
    [[nodiscard]] bool is_finished() const;
  };
  // The application gets `marker` as the event of a launch whose outputs are still to be read, so
  // that no command that depends on the launch overwrites them first.
  struct EventSubstitution {
    UniqueEvent marker;
    UniqueEvent launch_event;
  };
  struct RetryState {
    int attempt_count = 0;
    bool is_due = false;
  };

  bool should_record(KernelCounters& counters, uint64_t shape_key);
  void allow_retry(uint64_t shape_key);
  std::unique_ptr<Recording> prepare_recording(const LaunchRequest& request,
                                               const KernelState& kernel, KernelCounters& counters,
                                               uint64_t shape_key);
  cl_int enqueue_timed_launch(const LaunchRequest& request, const EnqueueFunction& enqueue,
                              KernelCounters& counters);
  cl_int enqueue_recorded_launch(const LaunchRequest& request, const EnqueueFunction& enqueue,
                                 std::unique_ptr<Recording> recording);
  bool wait_for_recording(const LaunchRequest& request, const Recording& recording) const;
  UniqueEvent substitute_event(cl_command_queue queue, const Recording& recording);
  void finish_recording(Recording& recording);

  const TraceWriter& writer_;
  const ObjectRegistry& objects_;
  LaunchTimer timer_;
  HandleMap<std::monostate> unset_user_events_;
  // Held exclusively while a launch and its reads are enqueued, so that another thread's launch
  // cannot come between them.
  std::shared_timed_mutex enqueue_mutex_;

  std::mutex mutex_;  // for the following members
  std::vector<std::unique_ptr<Recording>> unfinished_recordings_;
  std::vector<std::shared_ptr<const EventSubstitution>> substitutions_;
  std::map<uint64_t, RetryState> retries_;  // by shape key
};

}  // namespace clbench
