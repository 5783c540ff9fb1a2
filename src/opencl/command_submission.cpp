#include "opencl/command_submission.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/number.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "opencl/api.hpp"
#include "opencl/command_list.hpp"
#include "opencl/context.hpp"
#include "opencl/device_memory.hpp"
#include "opencl/harness.hpp"
#include "plan/bind.hpp"
#include "plan/execution_plan.hpp"
#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "plan/timing.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Bounds the driver's memory use in very long loops.
constexpr size_t max_queued_commands = 4096;
// A read-back transfers this many scalars around its own, so that a sum needs few transfers.
constexpr size_t read_block_size = 256;

cl::NDRange make_range(const Extent& extent) {
  switch (extent.size()) {
    case 0: return cl::NullRange;
    case 1: return {extent[0]};
    case 2: return {extent[0], extent[1]};
    default: return {extent[0], extent[1], extent[2]};
  }
}

}  // namespace

CommandSubmission::CommandSubmission(const Context& context, Harness& harness,
                                     CommandList& command_list, BufferBindings& buffer_bindings,
                                     Mode mode)
    : context_(context),
      harness_(harness),
      command_list_(command_list),
      buffer_bindings_(buffer_bindings),
      mode_(mode) {
  if (mode == Mode::blocked) start_event_.emplace(context.context);
}

// A failed submission must not leave the queue blocked.
CommandSubmission::~CommandSubmission() {
  if (start_event_) clSetUserEventStatus((*start_event_)(), CL_COMPLETE);
}

Outcome<> CommandSubmission::run() {
  CLBENCH_TRY(enqueue(command_list_.get_commands(), true));
  if (last_event_() == nullptr) context_.queue.enqueueMarkerWithWaitList(nullptr, &last_event_);
  if (first_event_() == nullptr) first_event_ = last_event_;
  wait_for_queue();
  return {};
}

void CommandSubmission::wait_for_queue() {
  if (!enqueue_duration_) enqueue_duration_ = stopwatch_.get_elapsed();
  if (const auto start_event = std::exchange(start_event_, std::nullopt))
    cl::UserEvent(*start_event).setStatus(CL_COMPLETE);
  context_.queue.finish();
  for (const auto& [name, event] : std::exchange(pending_events_, {})) {
    auto step = std::ranges::find(step_times_, name, &StepTime::kernel);
    if (step == step_times_.end()) step = step_times_.insert(step, {name});
    step->time_ns +=
        std::max(get_event_duration(event, event).value_or(Nanoseconds()).count(), 0.0);
    ++step->launches;
  }
}

// Events cost time, so outside Mode::profiled only the first and last command have one.
template <class Enqueue>
void CommandSubmission::submit(const std::string& name, bool is_last, Enqueue enqueue_command) {
  const bool is_first = command_count_ == 0;
  std::vector<cl::Event> wait_list;
  if (is_first && start_event_) wait_list.push_back(*start_event_);
  cl::Event event;
  enqueue_command(&wait_list, is_first || is_last || mode_ == Mode::profiled ? &event : nullptr);
  if (is_first) first_event_ = event;
  last_event_ = event;
  read_blocks_.clear();
  if (mode_ == Mode::profiled) pending_events_.emplace_back(name, event);
  if (++command_count_ % max_queued_commands == 0) wait_for_queue();
}

Outcome<> CommandSubmission::enqueue(Commands& commands, bool is_last) {
  for (Command& command : commands) {
    const bool is_last_command = is_last && &command == &commands.back();
    CLBENCH_TRY(std::visit([&](auto& alternative) { return enqueue(alternative, is_last_command); },
                           command));
  }
  return {};
}

Outcome<> CommandSubmission::set_arguments(BoundLaunch& bound) const {
  auto sampler = bound.samplers.begin();
  for (cl_uint index = 0; index < bound.launch.args.size(); ++index) {
    const Argument& argument = bound.launch.args[index];
    try {
      if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
        DeviceMemory& memory = *buffer_bindings_[buffer->buffer_index];
        if (buffer->range) {
          bound.kernel.setArg(index, memory.get_sub_buffer(*buffer->range));
        } else if (bound.info->parameters[index].is_pointer()) {
          bound.kernel.setArg(index, memory.get_buffer());
        } else {
          bound.kernel.setArg(index, memory.get_handle());
        }
      } else if (const auto* value = std::get_if<BytesArgument>(&argument)) {
        bound.kernel.setArg(index, value->bytes.size(), value->bytes.data());
      } else if (const auto* local = std::get_if<LocalArgument>(&argument)) {
        bound.kernel.setArg(index, cl::Local(local->bytes));
      } else if (std::holds_alternative<SamplerArgument>(argument)) {
        bound.kernel.setArg(index, *sampler++);
      } else {
        bound.kernel.setArg(index, cl::Buffer());
      }
    } catch (const cl::Error& error) {
      return make_argument_error(bound.launch, *bound.info, index, format_driver_error(error));
    }
  }
  return {};
}

Outcome<> CommandSubmission::enqueue(BoundLaunch& bound, bool is_last) {
  const Launch& launch = bound.launch;
  CLBENCH_TRY(set_arguments(bound));
  try {
    submit(launch.kernel, is_last, [&](const auto* wait_list, cl::Event* event) {
      context_.queue.enqueueNDRangeKernel(bound.kernel, make_range(launch.offset),
                                          make_range(launch.global), make_range(launch.local),
                                          wait_list, event);
    });
    return {};
  } catch (const cl::Error& error) {
    if (std::string_view(error.what()) != "clEnqueueNDRangeKernel") throw;
    wait_for_queue();  // throws if the cause is the fault of an earlier kernel
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE) throw;
    CLBENCH_TRY(check_advisory_limits(launch, *bound.info, context_.device_info));
    auto failure = make_launch_error(launch, format_driver_error(error));
    failure.error().requires_worker_restart = true;
    return failure;
  }
}

Outcome<> CommandSubmission::enqueue(const Fill& fill, bool is_last) {
  const DeviceMemory& memory = *buffer_bindings_[fill.buffer_index];
  const Scalar scalar = memory.get_layout().type.scalar;
  uint64_t bits = 0;
  store_scalar(fill.value, scalar, reinterpret_cast<std::byte*>(&bits));
  submit("(fill)", is_last, [&](const auto* wait_list, cl::Event* event) {
    harness_.fill(memory.get_buffer(), memory.get_layout().get_byte_size(), bits,
                  get_scalar_size(scalar), wait_list, event);
  });
  return {};
}

Outcome<> CommandSubmission::enqueue(const Transfer& transfer, bool is_last) {
  const DeviceMemory& source = *buffer_bindings_[transfer.source_index];
  const DeviceMemory& destination = *buffer_bindings_[transfer.destination_index];
  if (!source.get_layout().is_on_host && !destination.get_layout().is_on_host) {
    submit("(copy)", is_last, [&](const auto* wait_list, cl::Event* event) {
      source.enqueue_copy_to(destination, wait_list, event);
    });
    return {};
  }
  const size_t byte_count = source.get_layout().get_byte_size();
  submit("(transfer)", is_last, [&](const auto* wait_list, cl::Event* event) {
    if (source.get_layout().is_on_host) {
      context_.queue.enqueueWriteBuffer(destination.get_buffer(), CL_FALSE, 0, byte_count,
                                        source.get_host_data(), wait_list, event);
    } else {
      context_.queue.enqueueReadBuffer(source.get_buffer(), CL_FALSE, 0, byte_count,
                                       destination.get_host_data(), wait_list, event);
    }
  });
  return {};
}

bool CommandSubmission::is_first_element_zero(const DeviceMemory& memory) {
  const Type type = memory.get_layout().type;
  Array element(type.scalar, type.width);
  submit("(until_zero)", true, [&](const auto* wait_list, cl::Event* event) {
    context_.queue.enqueueReadBuffer(memory.get_buffer(), CL_FALSE, 0, element.get_byte_size(),
                                     element.data(), wait_list, event);
  });
  wait_for_queue();
  return std::ranges::all_of(std::views::iota(size_t{0}, element.size()),
                             [&](size_t index) { return element.at(index).to_double() == 0; });
}

const Array& CommandSubmission::read_block(const DeviceMemory& memory, size_t slot_index) {
  const std::pair key{&memory, slot_index - slot_index % read_block_size};
  if (const auto found = read_blocks_.find(key); found != read_blocks_.end()) return found->second;
  const BufferLayout& layout = memory.get_layout();
  const size_t slot_count = layout.count * layout.type.get_slot_count();
  Array block(layout.type.scalar, std::min(read_block_size, slot_count - key.second));
  auto valid_blocks = std::exchange(read_blocks_, {});
  submit("(read-back)", true, [&](const auto* wait_list, cl::Event* event) {
    context_.queue.enqueueReadBuffer(memory.get_buffer(), CL_FALSE,
                                     key.second * get_scalar_size(layout.type.scalar),
                                     block.get_byte_size(), block.data(), wait_list, event);
  });
  wait_for_queue();
  read_blocks_ = std::move(valid_blocks);
  return read_blocks_.emplace(key, std::move(block)).first->second;
}

Outcome<> CommandSubmission::enqueue(BoundDeferredStep& step, bool is_last) {
  Outcome<> reads;
  const auto read = [&](size_t buffer_index, size_t scalar_index) {
    const DeviceMemory& memory = *buffer_bindings_[buffer_index];
    const Type type = memory.get_layout().type;
    const size_t slot_index =
        scalar_index / type.width * type.get_slot_count() + scalar_index % type.width;
    const Array& block = read_block(memory, slot_index);
    const std::optional<Poison> poison = memory.get_poison();
    if (reads && poison && has_distinctive_poison(type.scalar) &&
        holds_poison(block, *poison, slot_index % read_block_size)) {
      reads = make_failure(
          Status::wrong,
          fmt::format(
              R"({}[{}] is read back, but was never written; write it first, or give it an "init")",
              memory.get_layout().name, scalar_index));
    }
    return block.at(slot_index % read_block_size);
  };
  Commands temporary;
  const Outcome<Commands*> commands = command_list_.resolve_step(step, std::ref(read), temporary);
  CLBENCH_TRY(std::move(reads));
  if (!commands) return std::unexpected(commands.error());
  return enqueue(**commands, is_last);
}

Outcome<> CommandSubmission::enqueue(BoundLoop& bound, bool is_last) {
  const Loop& loop = bound.loop;
  for (size_t iteration = 0; iteration < loop.iteration_count; ++iteration) {
    Commands temporary;
    Commands* body = CLBENCH_TRY(command_list_.get_iteration(bound, iteration, temporary));
    const size_t previous_command_count = command_count_;
    const size_t previous_swap_count = swap_count_;
    CLBENCH_TRY(enqueue(*body, is_last && iteration + 1 == loop.iteration_count));
    // After an iteration that has changed nothing, equal ones would be skipped too.
    if (command_count_ == previous_command_count && swap_count_ == previous_swap_count &&
        loop.swaps.empty() && !loop.body_varies && !loop.until_zero)
      break;
    swap_count_ += loop.swaps.size();
    for (const auto& [first, second] : loop.swaps)
      std::swap(buffer_bindings_[first], buffer_bindings_[second]);
    if (loop.until_zero && is_first_element_zero(*buffer_bindings_[*loop.until_zero])) return {};
  }
  if (!loop.until_zero) return {};
  return make_failure(Status::wrong,
                      fmt::format("the first element of '{}' is still not 0 after {}",
                                  buffer_bindings_[*loop.until_zero]->get_layout().name,
                                  format_count(loop.iteration_count, "round")));
}

}  // namespace clbench
