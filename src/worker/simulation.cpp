#include "worker/simulation.hpp"

#include <stdlib.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <ios>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "runner/device_pool.hpp"
#include "runner/loaded_case.hpp"
#include "worker/launch_sampling.hpp"

namespace clbench {
namespace {

constexpr size_t max_chosen_local_size = 64;

void read_snapshot_values(Array& values, const ArrayList& /*inputs*/, const std::string& path,
                          size_t offset) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(std::streamoff(offset));
  if (!file.read(values.as<char>().data(), std::streamsize(values.get_byte_size())))
    throw std::runtime_error("cannot read the snapshot " + path);
}

// Oclgrind's own choice is 1, which would leave only two work-items to run.
void choose_local_size(Launch& launch, const KernelInfo& kernel) {
  if (!launch.local.empty() || !kernel.required_work_group.empty()) return;
  size_t size = max_chosen_local_size;
  while (launch.global[0] % size != 0) --size;
  launch.local.assign(launch.global.size(), 1);
  launch.local[0] = size;
}

// The result is a multiple of every parameter's size, as a buffer of structs must be.
size_t get_truncated_count(const Buffer& buffer, const KernelInfo& kernel, uint64_t max_bytes) {
  size_t multiple = 1;
  for (const KernelParameter& parameter : kernel.parameters) {
    if (parameter.is_pointer() && parameter.size > 0) multiple = std::lcm(multiple, parameter.size);
  }
  const size_t count = max_bytes / buffer.type.get_byte_size();
  return std::min(buffer.count, std::max(count - count % multiple, multiple));
}

// Gives each sub-buffer of `launch` that does not start at element 0 a buffer of its own, so that
// truncation keeps its first elements. `snapshot_offsets` has the byte offset of each buffer.
void detach_sub_buffers(Plan& plan, Launch& launch, std::map<size_t, size_t>& snapshot_offsets) {
  std::map<std::pair<size_t, size_t>, size_t> detached_indexes;  // by buffer index and offset
  for (Argument& argument : launch.args) {
    auto* use = std::get_if<BufferArgument>(&argument);
    if (!use || !use->range) continue;
    const size_t offset = use->range->offset;
    use->range.reset();
    if (offset == 0) continue;
    const auto [entry, is_new] =
        detached_indexes.try_emplace({use->buffer_index, offset}, plan.buffers.size());
    if (is_new) {
      Buffer rest = plan.buffers[use->buffer_index];
      rest.name += fmt::format(" + {}", offset);
      rest.count -= offset;
      snapshot_offsets[entry->second] =
          snapshot_offsets.at(use->buffer_index) +
          offset * rest.type.width * get_scalar_size(rest.type.scalar);
      plan.add_buffer(std::move(rest));
    }
    use->buffer_index = entry->second;
  }
}

// Makes `plan` one launch that starts from the snapshot.
void reduce_to_sampled_launch(Plan& plan, const BuildInfo& build,
                              const SimulationOptions& options) {
  const Snapshot& snapshot = options.snapshot.value();
  SampledLaunch sample = sample_launches(plan.steps).at(snapshot.launch_index);
  const KernelInfo* kernel = build.find_kernel(sample.launch.kernel);
  if (kernel) choose_local_size(sample.launch, *kernel);
  std::map<size_t, size_t> snapshot_offsets;  // by buffer index
  for (size_t offset = 0; const size_t index : sample.get_buffer_indexes()) {
    const Buffer& buffer = plan.buffers[index];
    snapshot_offsets[index] = offset;
    offset += buffer.get_scalar_count() * get_scalar_size(buffer.type.scalar);
  }
  const bool truncates = kernel && options.max_buffer_bytes > 0;
  if (truncates) detach_sub_buffers(plan, sample.launch, snapshot_offsets);
  const std::set<size_t> buffer_indexes = sample.get_buffer_indexes();
  for (size_t index = 0; index < plan.buffers.size(); ++index) {
    Buffer& buffer = plan.buffers[index];
    if (!buffer_indexes.contains(index)) {
      buffer = {.name = buffer.name, .type = buffer.type, .count = 1};
      continue;
    }
    if (truncates && buffer.image.empty())
      buffer.count = get_truncated_count(buffer, *kernel, options.max_buffer_bytes);
    buffer.initial_values =
        make_lazy_array("snapshot", buffer.type.scalar, buffer.get_scalar_count(), {},
                        read_snapshot_values, snapshot.path, snapshot_offsets.at(index));
  }
  plan.steps = {sample.launch};
}

Outcome<> run_simulation(LoadedCase& loaded_case, Poison poison) {
  return loaded_case.run(poison).transform_error([](CaseFailure failure) {
    // A loop may need more iterations in Oclgrind's order of work-items than in the device's.
    if (failure.status == Status::wrong) failure.status = Status::skipped;
    return failure;
  });
}

// Finds kernels that depend on the driver's choice of the local size. Values are not compared,
// because Oclgrind's arithmetic may differ from that of the device.
Outcome<> require_written_outputs(LoadedCase& loaded_case) {
  const std::vector<Buffer>& buffers = loaded_case.get_plan().buffers;
  std::map<size_t, Array> outputs_with_poison;
  for (size_t index = 0; index < buffers.size(); ++index) {
    const auto& spec = buffers[index].expected;
    if (!spec || !spec->is_complete()) continue;
    Array values = CLBENCH_TRY(loaded_case.download(index)).values;
    if (find_next_poison(values, Poison::first, 0) < values.size())
      outputs_with_poison.emplace(index, std::move(values));
  }
  if (outputs_with_poison.empty()) return {};
  // A written element can equal one poison, but not both.
  CLBENCH_TRY(run_simulation(loaded_case, Poison::second));
  for (const auto& [buffer_index, first_values] : outputs_with_poison) {
    const Array second_values = CLBENCH_TRY(loaded_case.download(buffer_index)).values;
    for (size_t index = 0; index < first_values.size(); ++index) {
      if (!holds_poison(first_values, Poison::first, index) ||
          !holds_poison(second_values, Poison::second, index))
        continue;
      return make_failure(
          Status::wrong,
          fmt::format("{}[{}] was never written on Oclgrind, whose default local size is 1",
                      buffers[buffer_index].name, index));
    }
  }
  return {};
}

}  // namespace

Outcome<> save_snapshot(const DeviceContext& context, Plan plan, Settings settings,
                        const Snapshot& snapshot) {
  inline_setup(plan);
  const SampledLaunch sample = sample_launches(plan.steps).at(snapshot.launch_index);
  plan.steps = sample.preceding_steps;
  settings.check_only = true;
  CLBENCH_TRY(build_program(context, plan.program, settings.timeout));
  LoadResult load = CLBENCH_TRY(load_inputs(context, plan, settings));
  CLBENCH_TRY(load.loaded_case.run(Poison::first));
  std::ofstream file(snapshot.path, std::ios::binary);
  for (const size_t index : sample.get_buffer_indexes()) {
    const Download download = CLBENCH_TRY(load.loaded_case.download(index));
    file << download.values.as_chars();
  }
  if (!file.flush()) return make_failure(Status::skipped, "the host has too little free memory");
  return {};
}

void set_simulation_environment(const SimulationOptions& options) {
  const auto set_flag = [](const char* name, bool value) { setenv(name, value ? "1" : "0", 1); };
  set_flag("OCLGRIND_QUICK", options.snapshot.has_value());
  set_flag("OCLGRIND_DATA_RACES", options.detects_races);
  set_flag("OCLGRIND_UNINITIALIZED", options.detects_uninitialized_values);
}

Outcome<> simulate_plan(const DeviceContext& context, Plan plan, Settings settings,
                        const SimulationOptions& options) {
  inline_setup(plan);
  // The optimizer would remove reads of uninitialized variables and merge lines, and Oclgrind
  // cannot interpret all that it emits.
  plan.program.options += " -cl-opt-disable";
  const BuildResult build =
      CLBENCH_TRY(build_program(context, plan.program, get_driver_timeout(settings)));
  if (options.snapshot) reduce_to_sampled_launch(plan, build.info, options);
  settings.check_only = true;
  LoadResult load = CLBENCH_TRY(load_inputs(context, plan, settings));
  CLBENCH_TRY(run_simulation(load.loaded_case, Poison::first));
  return options.snapshot ? Outcome<>() : require_written_outputs(load.loaded_case);
}

}  // namespace clbench
