#include "opencl/command_list.hpp"

#include <algorithm>
#include <cstddef>
#include <expected>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/cache_key.hpp"
#include "data/number.hpp"
#include "opencl/context.hpp"
#include "plan/bind.hpp"
#include "plan/execution_plan.hpp"
#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_cached_commands = size_t{1} << 16U;
constexpr size_t max_cached_reads = 8;  // of one step

struct ReadValue {
  size_t buffer_index;
  size_t scalar_index;
  Number value;
};

// Returns "with count[0] = 5: ".
std::string format_read_values(const std::vector<ReadValue>& values,
                               const std::vector<BufferLayout>& buffers) {
  StringList texts;
  for (const auto& [buffer_index, scalar_index, value] : values) {
    const std::string text =
        fmt::format("{}[{}] = {}", buffers[buffer_index].name, scalar_index, value.to_string());
    if (texts.size() < max_cached_reads && !contains(texts, text)) texts.push_back(text);
  }
  return texts.empty() ? "" : fmt::format("with {}: ", join(texts));
}

cl_addressing_mode get_addressing_mode(SamplerAddressing addressing) {
  switch (addressing) {
    case SamplerAddressing::none: return CL_ADDRESS_NONE;
    case SamplerAddressing::clamp_to_edge: return CL_ADDRESS_CLAMP_TO_EDGE;
    case SamplerAddressing::clamp: return CL_ADDRESS_CLAMP;
    case SamplerAddressing::repeat: return CL_ADDRESS_REPEAT;
    case SamplerAddressing::mirrored_repeat: return CL_ADDRESS_MIRRORED_REPEAT;
  }
  std::unreachable();
}

cl::Sampler create_sampler(const Context& context, const SamplerArgument& sampler) {
  return {context.context, cl_bool(sampler.normalized), get_addressing_mode(sampler.addressing),
          cl_filter_mode(sampler.filter == SamplerFilter::linear ? CL_FILTER_LINEAR
                                                                 : CL_FILTER_NEAREST)};
}

}  // namespace

Outcome<> CommandList::bind(const Steps& steps) {
  commands_ = CLBENCH_TRY(bind_steps(steps));
  return image_types_.complete(buffers_);
}

Outcome<Commands*> CommandList::get_iteration(BoundLoop& loop, size_t iteration,
                                              Commands& temporary) {
  if (!loop.loop.body_varies) iteration = 0;
  if (iteration < loop.iterations.size()) return &loop.iterations[iteration];
  const bool should_cache = iteration == loop.iterations.size() &&
                            (iteration == 0 || command_count_ < max_cached_commands);
  temporary = CLBENCH_TRY(bind_steps(loop.loop.make_body(iteration)));
  return should_cache ? &loop.iterations.emplace_back(std::move(temporary)) : &temporary;
}

Outcome<Commands*> CommandList::resolve_step(BoundDeferredStep& step, const BufferReader& read,
                                             Commands& temporary) {
  std::string key;
  for (auto next = step.next_reads.find(key); next != step.next_reads.end();
       next = step.next_reads.find(key)) {
    key += make_cache_key(std::apply(read, next->second));
  }
  if (const auto found = step.commands.find(key); found != step.commands.end())
    return &found->second;

  std::vector<ReadValue> values;
  const auto read_and_record = [&](size_t buffer_index, size_t scalar_index) {
    return values.emplace_back(buffer_index, scalar_index, read(buffer_index, scalar_index)).value;
  };
  Outcome<Commands> commands;
  try {
    commands = bind_steps(step.step.make_steps(read_and_record));
  } catch (const InputError& error) {
    commands = make_failure(Status::launch_error, error.what());
  }
  if (!commands)
    return std::unexpected(prefix_message(format_read_values(values, buffers_))(commands.error()));
  temporary = *std::move(commands);
  if (values.size() > max_cached_reads || command_count_ >= max_cached_commands) return &temporary;
  key.clear();
  for (const auto& [buffer_index, scalar_index, value] : values) {
    step.next_reads[key] = {buffer_index, scalar_index};
    key += make_cache_key(value);
  }
  return &(step.commands[key] = std::move(temporary));
}

Outcome<Commands> CommandList::bind_steps(const Steps& steps) {
  Commands commands;
  command_count_ += std::max<size_t>(steps.size(), 1);  // an empty loop body takes memory too
  for (const Step& step : steps) {
    Outcome<Command> command =
        std::visit([&](const auto& alternative) { return bind_step(alternative); }, step);
    if (!command) return std::unexpected(command.error());
    commands.push_back(*std::move(command));
  }
  return commands;
}

Outcome<Command> CommandList::bind_step(const Launch& launch) {
  const KernelInfo* info = compiled_->info.find_kernel(launch.kernel);
  if (!info) {
    return make_launch_error(
        launch, "the source has no such kernel; " +
                    format_suggestion(launch.kernel, compiled_->info.get_kernel_names()));
  }
  BoundLaunch bound{launch, compiled_->kernels.at(launch.kernel), info, {}};
  bound.launch.args = CLBENCH_TRY(bind_arguments(launch, *info, buffers_));
  CLBENCH_TRY(image_types_.add_launch(bound.launch, *info, buffers_));
  if (launch.local.empty() && !info->required_work_group.empty()) {
    bound.launch.local = info->required_work_group;
    bound.launch.local.resize(launch.global.size());
  }
  if (!is_binding_preview_)
    CLBENCH_TRY(check_launch_limits(bound.launch, *info, buffers_, context_.device_info));
  for (size_t index = 0; index < bound.launch.args.size(); ++index) {
    const Argument& argument = bound.launch.args[index];
    const auto* buffer = std::get_if<BufferArgument>(&argument);
    if (buffer && !info->parameters[index].read_only)
      writable_buffers_.insert(buffer->buffer_index);
    if (const auto* sampler = std::get_if<SamplerArgument>(&argument))
      bound.samplers.push_back(create_sampler(context_, *sampler));
  }
  return bound;
}

Outcome<Command> CommandList::bind_step(const Fill& fill) {
  writable_buffers_.insert(fill.buffer_index);
  return fill;
}

Outcome<Command> CommandList::bind_step(const Transfer& transfer) {
  writable_buffers_.insert(transfer.destination_index);
  return transfer;
}

Outcome<Command> CommandList::bind_step(const Loop& loop) {
  for (const auto& [first, second] : loop.swaps) {
    writable_buffers_.insert({first, second});
    image_types_.add_swap({first, second});
  }
  BoundLoop bound{loop, {}};
  const size_t distinct_count =
      loop.body_varies ? loop.iteration_count : std::min<size_t>(loop.iteration_count, 1);
  // With until_zero or a read-back, later iterations may never run, and need not be valid.
  const size_t certain_count =
      loop.until_zero || is_binding_preview_ ? std::min<size_t>(distinct_count, 1) : distinct_count;
  Commands temporary;
  for (size_t iteration = 0; iteration < certain_count && iteration == bound.iterations.size();
       ++iteration) {
    CLBENCH_TRY(get_iteration(bound, iteration, temporary));
  }
  has_unbound_iterations_ |= bound.iterations.size() != distinct_count;
  return bound;
}

// Binding the preview finds mismatched arguments, writable buffers and image types before a run.
Outcome<Command> CommandList::bind_step(const DeferredStep& step) {
  const bool was_binding_preview = std::exchange(is_binding_preview_, true);
  const Outcome<Commands> preview = bind_steps(step.preview);
  is_binding_preview_ = was_binding_preview;
  if (!preview) return std::unexpected(preview.error());
  return BoundDeferredStep{{step.make_steps}};
}

}  // namespace clbench
