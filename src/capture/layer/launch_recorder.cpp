#include "capture/layer/launch_recorder.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "capture/layer/driver.hpp"
#include "capture/layer/launch_timer.hpp"
#include "capture/layer/object_registry.hpp"
#include "capture/layer/snapshot.hpp"
#include "capture/layer/trace_writer.hpp"
#include "capture/trace_format.hpp"

namespace clbench {
namespace {

// Beyond this many shapes of one kernel, only the 64th, the 128th and so on are recorded.
constexpr uint64_t consecutive_shape_count = 32;
// For a shape whose launches fail, cannot be recorded, or change no memory.
constexpr int max_retry_count = 15;
// Both waits are bounded, because the calling thread may be one that the driver needs, in a
// callback.
constexpr std::chrono::seconds recording_timeout{5};
constexpr std::chrono::seconds enqueue_lock_timeout{1};

uint64_t hash_sizes(std::span<const size_t> sizes, uint64_t seed) {
  return hash_bytes({reinterpret_cast<const char*>(sizes.data()), sizes.size_bytes()}, seed);
}

cl_int call_enqueue(const LaunchRecorder::EnqueueFunction& enqueue,
                    std::span<const cl_event> wait_list, cl_event* event) {
  return enqueue(cl_uint(wait_list.size()), wait_list.empty() ? nullptr : wait_list.data(), event);
}

std::optional<Omission> find_omission(const KernelState& kernel) {
  using Kind = ArgumentState::Kind;
  if (kernel.program->record.empty()) return kernel.program->omission;
  if (kernel.uses_indirect_pointers ||
      std::ranges::contains(kernel.arguments, Kind::shared_virtual_memory, &ArgumentState::kind))
    return Omission::shared_virtual_memory;
  if (std::ranges::contains(kernel.arguments, Kind::unset, &ArgumentState::kind))
    return Omission::unsupported_argument;
  return std::nullopt;
}

}  // namespace

std::vector<cl_event> LaunchRecorder::Recording::get_events() const {
  std::vector<cl_event> events = snapshot.get_events();
  if (launch_event) events.push_back(launch_event.get());
  return events;
}

bool LaunchRecorder::Recording::is_finished() const {
  return std::ranges::all_of(get_events(),
                             [](cl_event event) { return get_event_status(event) <= CL_COMPLETE; });
}

cl_int LaunchRecorder::enqueue_launch(const LaunchRequest& request,
                                      const EnqueueFunction& enqueue) {
  const auto kernel = objects_.find_kernel(request.kernel);
  KernelCounters* counters =
      kernel ? writer_.add_kernel(kernel->name, kernel->program->id) : nullptr;
  if (!counters) {
    const cl_int status = call_enqueue(enqueue, request.wait_list, request.event);
    if (status == CL_SUCCESS) add_to_counter(writer_.get_counters().untracked_launch_count);
    return status;
  }
  const uint64_t shape_key = hash_sizes(request.local, hash_sizes(request.global, counters->key));
  const bool is_candidate = kernel->is_selected && should_record(*counters, shape_key);
  auto recording =
      is_candidate ? prepare_recording(request, *kernel, *counters, shape_key) : nullptr;
  const bool is_recorded = recording != nullptr;
  const cl_int status = is_recorded
                            ? enqueue_recorded_launch(request, enqueue, std::move(recording))
                            : enqueue_timed_launch(request, enqueue, *counters);
  if (status == CL_SUCCESS) add_to_counter(counters->launch_count);
  if (is_candidate && (status != CL_SUCCESS || !is_recorded)) allow_retry(shape_key);
  return status;
}

bool LaunchRecorder::should_record(KernelCounters& counters, uint64_t shape_key) {
  if (!writer_.add_shape(shape_key)) {
    const std::scoped_lock lock(mutex_);
    const auto retry = retries_.find(shape_key);
    return retry != retries_.end() && std::exchange(retry->second.is_due, false);
  }
  const uint64_t shape_count = add_to_counter(counters.shape_count) + 1;
  if (shape_count <= consecutive_shape_count || std::has_single_bit(shape_count)) return true;
  record_omission(counters, Omission::case_limit);
  return false;
}

void LaunchRecorder::allow_retry(uint64_t shape_key) {
  const std::scoped_lock lock(mutex_);
  RetryState& retry = retries_[shape_key];
  retry.is_due = ++retry.attempt_count <= max_retry_count;
}

// Returns null if the launch cannot be recorded.
std::unique_ptr<LaunchRecorder::Recording> LaunchRecorder::prepare_recording(
    const LaunchRequest& request, const KernelState& kernel, KernelCounters& counters,
    uint64_t shape_key) {
  const auto omit = [&](Omission omission) {
    record_omission(counters, omission);
    return nullptr;
  };
  if (const auto omission = find_omission(kernel)) return omit(*omission);

  auto* const device =
      query_info<cl_device_id>(driver.clGetCommandQueueInfo, request.queue, CL_QUEUE_DEVICE);
  if (!device) return nullptr;  // the driver will reject the launch too
  auto* const platform =
      query_info<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  auto recording = std::make_unique<Recording>();
  recording->program = kernel.program;
  TracedLaunch& launch = recording->launch;
  launch = {.kernel_name = kernel.name,
            .kernel_key = counters.key,
            .shape_key = shape_key,
            .program_id = kernel.program->id,
            .device_name = query_text(driver.clGetDeviceInfo, device, CL_DEVICE_NAME),
            .platform_name = query_text(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME),
            .global = {request.global.begin(), request.global.end()},
            .local = {request.local.begin(), request.local.end()},
            .offset = {request.offset.begin(), request.offset.end()}};
  std::vector<cl_mem> memory_objects(kernel.arguments.size());
  for (size_t index = 0; index < kernel.arguments.size(); ++index)
    launch.arguments.push_back(
        objects_.describe_argument(kernel.arguments[index], memory_objects[index]));
  if (!recording->snapshot.describe_memories(memory_objects, launch))
    return omit(Omission::unsupported_argument);
  if (recording->snapshot.get_byte_count() > writer_.get_counters().max_byte_count)
    return omit(Omission::byte_limit);

  const auto reservation = writer_.reserve_case(counters);
  if (!reservation) return nullptr;
  recording->reservation = *reservation;
  return recording;
}

cl_int LaunchRecorder::enqueue_timed_launch(const LaunchRequest& request,
                                            const EnqueueFunction& enqueue,
                                            KernelCounters& counters) {
  const uint64_t weight = LaunchTimer::select_weight(counters);
  cl_event event = nullptr;
  cl_int status = CL_SUCCESS;
  {
    std::shared_lock lock(enqueue_mutex_, std::try_to_lock);
    if (!lock) std::ignore = lock.try_lock_for(enqueue_lock_timeout);
    status = call_enqueue(enqueue, request.wait_list, weight > 0 ? &event : request.event);
  }
  if (status != CL_SUCCESS || !event) return status;
  if (request.event) *request.event = retain_event(event).release();
  timer_.collect_times(1);
  timer_.add_launch(UniqueEvent(event), counters, weight);
  return status;
}

cl_int LaunchRecorder::enqueue_recorded_launch(const LaunchRequest& request,
                                               const EnqueueFunction& enqueue,
                                               std::unique_ptr<Recording> recording) {
  Snapshot& snapshot = recording->snapshot;
  cl_event event = nullptr;
  cl_int status = CL_SUCCESS;
  {
    const std::unique_lock lock(enqueue_mutex_, enqueue_lock_timeout);
    const bool has_inputs =
        snapshot.enqueue_reads(request.queue, Snapshot::Phase::input, request.wait_list);
    std::vector<cl_event> wait_list = snapshot.get_events();
    std::ranges::copy(request.wait_list, std::back_inserter(wait_list));
    status = call_enqueue(enqueue, wait_list, &event);
    if (status == CL_SUCCESS && event) {
      recording->launch_event.reset(event);
      recording->has_all_reads =
          has_inputs && snapshot.enqueue_reads(request.queue, Snapshot::Phase::output, {&event, 1});
    }
  }
  const bool is_finished = wait_for_recording(request, *recording);
  if (recording->launch_event) {
    timer_.add_launch(retain_event(event), *recording->reservation.kernel, 1);
    if (request.event) {
      *request.event =
          (is_finished ? retain_event(event) : substitute_event(request.queue, *recording))
              .release();
    }
  }
  if (is_finished) {
    finish_recording(*recording);
  } else {
    const std::scoped_lock lock(mutex_);
    unfinished_recordings_.push_back(std::move(recording));
  }
  collect_finished_launches();
  return status;
}

// Waiting here keeps the case if the application crashes next. Returns whether it has finished.
bool LaunchRecorder::wait_for_recording(const LaunchRequest& request,
                                        const Recording& recording) const {
  if (!unset_user_events_.is_empty()) return false;
  if (recording.launch_event) {
    for (cl_event event : request.wait_list) {
      auto* const queue =
          query_info<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
      if (queue) driver.clFlush(queue);
    }
  }
  driver.clFlush(request.queue);
  const auto deadline = std::chrono::steady_clock::now() + recording_timeout;
  while (!recording.is_finished()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

UniqueEvent LaunchRecorder::substitute_event(cl_command_queue queue, const Recording& recording) {
  const std::vector<cl_event> events = recording.get_events();
  cl_event marker = nullptr;
  if (driver.clEnqueueMarkerWithWaitList(queue, cl_uint(events.size()), events.data(), &marker) !=
      CL_SUCCESS)
    return retain_event(recording.launch_event.get());
  auto substitution = std::make_shared<EventSubstitution>(
      EventSubstitution{retain_event(marker), retain_event(recording.launch_event.get())});
  const std::scoped_lock lock(mutex_);
  substitutions_.push_back(std::move(substitution));
  return UniqueEvent(marker);
}

cl_event LaunchRecorder::resolve_event(cl_event event) {
  const std::scoped_lock lock(mutex_);
  for (const auto& substitution : substitutions_) {
    if (substitution->marker.get() == event) return substitution->launch_event.get();
  }
  return event;
}

void LaunchRecorder::finish_recording(Recording& recording) {
  TracedLaunch& launch = recording.launch;
  const auto is_complete = [](cl_event event) { return get_event_status(event) == CL_COMPLETE; };
  bool is_written = false;
  if (recording.has_all_reads && std::ranges::all_of(recording.get_events(), is_complete)) {
    launch.time_ns = get_event_time_ns(recording.launch_event.get());
    const auto contents = recording.snapshot.compute_digests(launch);
    is_written =
        writer_.write_case(recording.reservation, launch, recording.program->record, contents);
    const auto is_unchanged = [](const TracedMemory& memory) {
      return memory.input_digest == memory.output_digest;
    };
    if (is_written && std::ranges::all_of(launch.memories, is_unchanged))
      allow_retry(launch.shape_key);
  } else if (recording.launch_event) {
    record_omission(*recording.reservation.kernel, Omission::read_error);
  }
  writer_.end_case(recording.reservation, is_written);
}

void LaunchRecorder::collect_finished_launches() {
  constexpr size_t max_unfinished_count = 16;
  timer_.collect_times(max_unfinished_count);

  std::unique_lock lock(mutex_);
  if (unfinished_recordings_.empty() && substitutions_.empty()) return;
  auto recordings = std::exchange(unfinished_recordings_, {});
  auto unused_substitutions = substitutions_;
  lock.unlock();

  std::erase_if(recordings, [&](const std::unique_ptr<Recording>& recording) {
    if (!recording->is_finished()) return false;
    finish_recording(*recording);
    return true;
  });
  std::erase_if(unused_substitutions, [](const auto& substitution) {
    return query_info<cl_uint>(driver.clGetEventInfo, substitution->marker.get(),
                               CL_EVENT_REFERENCE_COUNT) != 1;
  });

  lock.lock();
  std::ranges::move(recordings, std::back_inserter(unfinished_recordings_));
  for (const auto& substitution : unused_substitutions) std::erase(substitutions_, substitution);
  lock.unlock();  // before `unused_substitutions` releases its events
}

}  // namespace clbench
