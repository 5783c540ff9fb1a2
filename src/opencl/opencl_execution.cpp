#include "opencl/opencl_execution.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/poison.hpp"
#include "opencl/api.hpp"
#include "opencl/command_list.hpp"
#include "opencl/command_submission.hpp"
#include "opencl/compiler.hpp"
#include "opencl/device_memory.hpp"
#include "opencl/session.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/timing.hpp"
#include "support/enum_names.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using namespace std::chrono_literals;

class OpenClExecution final : public Execution {
 public:
  OpenClExecution(DeviceResources& resources, CommandList command_list)
      : resources_(resources),
        context_(resources.context),
        command_list_(std::move(command_list)) {}

  // Takes the memory from another execution if that has an equal buffer.
  Outcome<> add_buffer(const BufferLayout& layout, bool has_guard_zones) {
    std::optional<ImageType> image_type;
    if (!layout.image.empty()) image_type = command_list_.get_image_type(initial_bindings_.size());
    auto& shared_memory =
        resources_.memory_by_key[layout.get_cache_key() + (has_guard_zones ? " guarded" : "") +
                                 (image_type ? get_name(*image_type) : "")];
    std::shared_ptr<DeviceMemory> memory = shared_memory.lock();
    needs_upload_.push_back(!memory);
    if (!memory) {
      memory = std::make_shared<DeviceMemory>(context_, resources_.harness, resources_.copier,
                                              layout, has_guard_zones);
      if (image_type) CLBENCH_TRY(memory->allocate_image(*image_type));
      shared_memory = memory;
    }
    initial_bindings_.push_back(memory);
    buffer_bindings_.push_back(memory);
    return {};
  }

  [[nodiscard]] uint64_t get_device_bytes() const override {
    uint64_t byte_count = 0;
    for (const auto& memory : initial_bindings_) {
      if (!memory->get_layout().is_on_host) byte_count += memory->get_layout().get_byte_size();
    }
    return byte_count;
  }

  Outcome<Nanoseconds> upload(size_t buffer_index, const Array& values) override {
    return translate_driver_errors([&]() -> Outcome<Nanoseconds> {
      DeviceMemory& memory = *initial_bindings_[buffer_index];
      const Nanoseconds duration = needs_upload_[buffer_index] ? memory.upload(values) : 0ns;
      protect_initial_values(buffer_index);
      return duration;
    });
  }

  Outcome<> replace_initial_values(size_t buffer_index, const Array& values) override {
    // The memory no longer holds what its key describes.
    std::erase_if(resources_.memory_by_key, [&](const auto& entry) {
      return entry.second.lock() == initial_bindings_[buffer_index];
    });
    needs_upload_[buffer_index] = true;
    return upload(buffer_index, values).transform([](Nanoseconds /*duration*/) {});
  }

  Outcome<std::vector<Checksum>> compute_checksums(
      std::span<const size_t> buffer_indexes) override {
    return translate_driver_errors([&]() -> Outcome<std::vector<Checksum>> {
      for (const size_t index : buffer_indexes) buffer_bindings_[index]->enqueue_checksum();
      context_.queue.finish();
      std::vector<Checksum> checksums;
      for (const size_t index : buffer_indexes)
        checksums.push_back(buffer_bindings_[index]->get_checksum());
      return checksums;
    });
  }

  Outcome<Download> download(size_t buffer_index) override {
    return translate_driver_errors(
        [&]() -> Outcome<Download> { return buffer_bindings_[buffer_index]->download(); });
  }

  Outcome<> run(std::optional<Poison> poison) override {
    return translate_driver_errors([&] {
      restore_buffers(poison, CacheMode::hot);
      CommandSubmission submission = make_submission(CommandSubmission::Mode::immediate);
      Outcome<> outcome = submission.run();
      command_count_ = submission.get_command_count();
      return outcome;
    });
  }

  Outcome<Timing> run_timed(CacheMode cache) override {
    return translate_driver_errors([&] { return take_sample(cache); });
  }

  Outcome<std::vector<StepTime>> run_profiled(CacheMode cache) override {
    if (!has_device_clock()) return {};
    return translate_driver_errors([&] {
      restore_buffers(Poison::first, cache);
      if (is_gpu()) block_queue(2 * enqueue_duration_);
      CommandSubmission submission = make_submission(CommandSubmission::Mode::profiled);
      return submission.run().transform([&] { return submission.get_step_times(); });
    });
  }

  [[nodiscard]] bool starts_as_poison(size_t buffer_index) const override {
    return !buffer_bindings_[buffer_index]->get_layout().has_initial_values();
  }

  [[nodiscard]] bool is_writable(size_t buffer_index) const override {
    return command_list_.is_writable(buffer_index) &&
           initial_bindings_[buffer_index]->get_layout().access != Access::read;
  }

  [[nodiscard]] bool has_program_variables() const override {
    return command_list_.get_program().has_program_variables;
  }

  Outcome<std::vector<size_t>> find_changed_inputs() override {
    return translate_driver_errors([&]() -> Outcome<std::vector<size_t>> {
      std::vector<size_t> indexes;
      for (const auto& [index, checksum] : input_checksums_) {
        if (compute_checksum(*initial_bindings_[index]) != checksum) indexes.push_back(index);
      }
      return indexes;
    });
  }

  Outcome<StringList> find_out_of_bounds_writes() override {
    return translate_driver_errors([&]() -> Outcome<StringList> {
      StringList messages;
      for (const auto& memory : initial_bindings_)
        messages.push_back(memory->find_out_of_bounds_writes());
      std::erase(messages, "");
      return messages;
    });
  }

 private:
  [[nodiscard]] bool is_gpu() const { return context_.device_info.type == DeviceType::gpu; }
  [[nodiscard]] bool has_device_clock() const {
    return resources_.timestamps.get_problem().empty();
  }

  CommandSubmission make_submission(CommandSubmission::Mode mode) {
    return {context_, resources_.harness, command_list_, buffer_bindings_, mode};
  }

  Checksum compute_checksum(DeviceMemory& memory) const {
    memory.enqueue_checksum();
    context_.queue.finish();
    return memory.get_checksum();
  }

  // A writable input is restored before each run; any other is verified by its checksum.
  void protect_initial_values(size_t buffer_index) {
    DeviceMemory& memory = *initial_bindings_[buffer_index];
    if (is_writable(buffer_index)) {
      memory.back_up_initial_values();
      return;
    }
    memory.restore(Poison::first);  // an execution that shares the memory may have written it
    input_checksums_[buffer_index] = compute_checksum(memory);
  }

  void restore_buffers(std::optional<Poison> poison, CacheMode cache) {
    buffer_bindings_ = initial_bindings_;
    for (const auto& memory : initial_bindings_) memory->restore(poison);
    if (cache == CacheMode::cold) resources_.harness.flush_caches();
  }

  // Keeps a GPU busy with a blocking kernel while the host enqueues a run, which takes about
  // `enqueue_duration`. The host's speed then does not show in the sample.
  void block_queue(Nanoseconds enqueue_duration) {
    const auto duration = std::min<Nanoseconds>(1.5 * enqueue_duration + 50us, 50ms);
    resources_.harness.spin(resources_.timestamps.get_spin_iteration_count(duration));
    context_.queue.flush();
  }

  Outcome<Timing> take_sample(CacheMode cache) {
    const bool uses_device_clock = has_device_clock();
    const bool uses_blocking_kernel = uses_device_clock && is_gpu();
    const bool uses_start_event =
        uses_device_clock && !is_gpu() && command_count_ > 1 && !context_.device_info.is_simulator;
    restore_buffers(Poison::first, cache);
    if (!uses_blocking_kernel) context_.queue.finish();

    const Stopwatch stopwatch;
    if (uses_blocking_kernel) block_queue(enqueue_duration_);
    CommandSubmission submission = make_submission(
        uses_start_event ? CommandSubmission::Mode::blocked : CommandSubmission::Mode::immediate);
    CLBENCH_TRY(submission.run());
    const Nanoseconds host_duration = stopwatch.get_elapsed();

    enqueue_duration_ = std::max(submission.get_enqueue_duration(), 0.8 * enqueue_duration_);
    if (!uses_device_clock) return Timing{host_duration, ClockSource::host};
    const auto duration =
        resources_.timestamps.validate({submission.get_device_duration(), host_duration});
    // host_duration includes the blocking, so after invalid timestamps the sample is repeated.
    return duration ? Timing{*duration, ClockSource::device} : take_sample(cache);
  }

  DeviceResources& resources_;
  const Context& context_;
  CommandList command_list_;
  BufferBindings initial_bindings_;
  BufferBindings buffer_bindings_;  // after the swaps of the latest run
  std::vector<bool> needs_upload_;
  std::map<size_t, Checksum> input_checksums_;  // of the inputs that are not writable
  size_t command_count_ = 0;
  Nanoseconds enqueue_duration_{};
};

}  // namespace

Outcome<std::unique_ptr<Execution>> load_execution(DeviceResources& resources,
                                                   const ExecutionPlan& plan,
                                                   std::shared_ptr<const CompiledProgram> compiled,
                                                   bool has_guard_zones) {
  CommandList command_list(resources.context, plan.buffers, std::move(compiled));
  CLBENCH_TRY(command_list.bind(plan.steps));
  std::erase_if(resources.memory_by_key, [](const auto& entry) { return entry.second.expired(); });
  auto execution = std::make_unique<OpenClExecution>(resources, std::move(command_list));
  for (const BufferLayout& layout : plan.buffers)
    CLBENCH_TRY(execution->add_buffer(layout, has_guard_zones));
  return execution;
}

}  // namespace clbench
