#include "runner/loaded_case.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/poison.hpp"
#include "opencl/session.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/timing.hpp"
#include "runner/activity.hpp"
#include "runner/device_pool.hpp"
#include "runner/host_arrays.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

Seconds get_driver_timeout(const Settings& settings) {
  return std::max(settings.timeout, default_timeout);
}

Outcome<BuildResult> build_program(const DeviceContext& context, const Program& program,
                                   Seconds timeout) {
  context.monitor.begin_activity({.phase = Phase::building, .timeout = timeout});
  const Stopwatch stopwatch;
  return context.session.build(program).transform(
      [&](BuildInfo info) { return BuildResult{std::move(info), stopwatch.get_elapsed()}; });
}

Outcome<LoadResult> load_inputs(const DeviceContext& context, const Plan& plan,
                                const Settings& settings) {
  context.monitor.begin_activity(
      {.phase = Phase::preparing_device, .timeout = get_driver_timeout(settings)});
  if (!settings.check_only) CLBENCH_TRY(context.session.calibrate_clock());
  // Guard zones would hide from Oclgrind the accesses that it reports in more detail.
  const bool has_guard_zones = settings.guards && !context.device.is_simulator;
  std::unique_ptr<Execution> execution =
      CLBENCH_TRY(context.session.load(plan.get_execution_plan(), has_guard_zones));

  Nanoseconds generation_duration{};
  Nanoseconds upload_duration{};
  for (const auto& [index, buffer] : std::views::enumerate(plan.buffers)) {
    if (!buffer.initial_values) continue;
    context.monitor.begin_activity({.phase = Phase::generating_inputs});
    const Stopwatch stopwatch;
    const ArrayPtr values = generate_host_array(context, *buffer.initial_values,
                                                Phase::generating_inputs, settings.timeout);
    generation_duration += stopwatch.get_elapsed();
    context.monitor.begin_activity(
        {.phase = Phase::uploading, .timeout = get_driver_timeout(settings)});
    upload_duration += CLBENCH_TRY(execution->upload(index, *values));
  }
  return LoadResult{
      {context, plan, settings, std::move(execution)}, generation_duration, upload_duration};
}

bool LoadedCase::is_output(size_t buffer_index) const {
  const Buffer& buffer = plan_->buffers[buffer_index];
  return buffer.expected || (!buffer.is_scratch && execution_->is_writable(buffer_index));
}

void LoadedCase::begin_run(Phase phase) {
  context_.monitor.begin_activity(
      {phase, names_seed_ ? std::optional(settings_.seed) : std::nullopt, settings_.timeout});
}

void LoadedCase::begin_transfer(Phase phase) {
  context_.monitor.begin_activity({.phase = phase, .timeout = get_driver_timeout(settings_)});
}

Outcome<> LoadedCase::replace_inputs(const Plan& plan, uint64_t seed) {
  for (const auto& [index, buffer] : std::views::enumerate(plan.buffers)) {
    if (buffer.get_layout().initial_values_key ==
        plan_->buffers[index].get_layout().initial_values_key)
      continue;
    context_.monitor.begin_activity({.phase = Phase::generating_inputs});
    const ArrayPtr values = generate_host_array(context_, buffer.initial_values.value(),
                                                Phase::generating_inputs, settings_.timeout);
    begin_transfer(Phase::uploading);
    CLBENCH_TRY(execution_->replace_initial_values(index, *values));
  }
  plan_ = &plan;
  settings_.seed = seed;
  names_seed_ = true;
  return {};
}

Outcome<> LoadedCase::run(std::optional<Poison> poison) {
  begin_run(poison == Poison::reference ? Phase::running_reference : Phase::running);
  return execution_->run(poison);
}

Outcome<Timing> LoadedCase::run_timed() {
  begin_run(Phase::running);
  return execution_->run_timed(settings_.cache);
}

Outcome<std::vector<StepTime>> LoadedCase::run_profiled() {
  begin_run(Phase::running);
  return execution_->run_profiled(settings_.cache);
}

Outcome<Download> LoadedCase::download(size_t buffer_index) {
  begin_transfer(Phase::downloading);
  Outcome<Download> result = execution_->download(buffer_index);
  context_.monitor.begin_activity({.phase = Phase::checking});
  return result;
}

std::set<size_t> LoadedCase::get_checked_buffers(size_t buffer_index) const {
  const std::optional<ExpectedOutputSpec>& spec = plan_->buffers[buffer_index].expected;
  if (!spec) return {};
  std::set<size_t> indexes{buffer_index};
  if (spec->predicate) {
    for (const auto& [slot, name] : spec->predicate->outputs)
      indexes.insert(plan_->get_buffer_index(name));
  }
  return indexes;
}

Outcome<ChecksumMap> LoadedCase::compute_output_checksums() {
  std::set<size_t> index_set;
  for (size_t index = 0; index < plan_->buffers.size(); ++index)
    index_set.merge(get_checked_buffers(index));
  if (index_set.empty()) return {};
  const std::vector indexes(index_set.begin(), index_set.end());
  begin_transfer(Phase::downloading);
  const std::vector<Checksum> checksums = CLBENCH_TRY(execution_->compute_checksums(indexes));
  context_.monitor.begin_activity({.phase = Phase::checking});
  ChecksumMap checksum_by_index;
  for (const size_t index : indexes) {
    for (const size_t source : get_checked_buffers(index)) {
      constexpr Checksum odd_multiplier = 0x9E3779B97F4A7C15;
      Checksum& combined = checksum_by_index[index];
      combined = combined * odd_multiplier +
                 checksums[std::ranges::find(indexes, source) - indexes.begin()];
    }
  }
  return checksum_by_index;
}

Outcome<StringList> LoadedCase::find_changed_inputs() {
  begin_transfer(Phase::downloading);
  const std::vector<size_t> indexes = CLBENCH_TRY(execution_->find_changed_inputs());
  context_.monitor.begin_activity({.phase = Phase::checking});
  StringList messages;
  for (const size_t index : indexes) {
    const Buffer& buffer = plan_->buffers[index];
    messages.push_back(
        fmt::format("'{}' was changed, but {}", buffer.name,
                    buffer.access == Access::read
                        ? R"(its "access" is "read")"
                        : "the kernels take it only as const; remove the write, or the const"));
  }
  return messages;
}

Outcome<> LoadedCase::check_guard_zones() {
  begin_transfer(Phase::downloading);
  const StringList violations = CLBENCH_TRY(execution_->find_out_of_bounds_writes());
  context_.monitor.begin_activity({.phase = Phase::checking});
  if (violations.empty()) return {};
  // On a CPU device, the same kernel may have written to the worker's memory too.
  return make_fatal_failure(Status::wrong, join(violations, "\n"));
}

}  // namespace clbench
