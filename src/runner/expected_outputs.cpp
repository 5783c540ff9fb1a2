#include "runner/expected_outputs.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "data/absolute_floor.hpp"
#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "opencl/session.hpp"
#include "plan/device_info.hpp"
#include "plan/kernel_arithmetic.hpp"
#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "runner/activity.hpp"
#include "runner/device_pool.hpp"
#include "runner/host_arrays.hpp"
#include "runner/loaded_case.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

using ReferenceOutputs = std::map<size_t, ArrayPtr>;  // by buffer index

bool expects_reference(const Buffer& buffer) {
  return buffer.expected && buffer.expected->is_reference();
}

std::string get_reference_output_key(const KernelReference& reference, const Buffer& buffer) {
  return reference.cache_key + " " + buffer.name;
}

Outcome<ReferenceOutputs> run_reference_on(DevicePool& pool, size_t device_index,
                                           const Plan& reference_plan, const Settings& settings) {
  const DeviceContext context = CLBENCH_TRY(pool.open_device(device_index));
  CLBENCH_TRY(check_resource_limits(reference_plan, context.device, context.host_memory_bytes));
  CLBENCH_TRY(build_program(context, reference_plan.program, settings.timeout));
  LoadResult load = CLBENCH_TRY(load_inputs(context, reference_plan, settings));
  CLBENCH_TRY(load.loaded_case.run(Poison::reference));
  CLBENCH_TRY(load.loaded_case.check_guard_zones());
  ReferenceOutputs outputs;
  for (const auto& [index, buffer] : std::views::enumerate(reference_plan.buffers)) {
    if (!expects_reference(buffer)) continue;
    Download download = CLBENCH_TRY(load.loaded_case.download(index));
    outputs[index] = std::make_shared<const Array>(std::move(download.values));
  }
  return outputs;
}

Outcome<ReferenceOutputs> run_reference(DevicePool& pool, const DeviceInfo& device_under_test,
                                        const Plan& plan, const KernelReference& reference,
                                        Settings settings) {
  settings.check_only = true;
  const Plan reference_plan{reference.program, plan.buffers, reference.steps};
  const std::vector<DeviceInfo> cpus = select_devices(pool.get_devices(), "cpu");
  const DeviceInfo* device = cpus.empty() || device_under_test.type == DeviceType::cpu
                                 ? &device_under_test
                                 : &cpus.front();
  Outcome<ReferenceOutputs> outputs =
      run_reference_on(pool, device->index, reference_plan, settings);
  if (!outputs && device != &device_under_test && !outputs.error().requires_worker_restart) {
    // A source may be written for one vendor, or for sizes that only that device has.
    const Status status = outputs.error().status;
    if (status == Status::skipped || status == Status::build_error) {
      device = &device_under_test;
      outputs = run_reference_on(pool, device->index, reference_plan, settings);
    }
  }
  if (outputs) pool.get_reference_device_name(reference.cache_key) = device->name;
  return std::move(outputs).transform_error(prefix_message("in the reference: "));
}

Outcome<ReferenceOutputs> get_reference_outputs(DevicePool& pool, const DeviceContext& context,
                                                const Plan& plan, const KernelReference& reference,
                                                const Settings& settings) {
  ReferenceOutputs outputs;
  for (const auto& [index, buffer] : std::views::enumerate(plan.buffers)) {
    if (expects_reference(buffer))
      outputs[index] = context.arrays.find(get_reference_output_key(reference, buffer));
  }
  if (!std::ranges::contains(outputs | std::views::values, nullptr)) return outputs;
  outputs = CLBENCH_TRY(run_reference(pool, context.device, plan, reference, settings));
  for (const auto& [index, values] : outputs)
    context.arrays.insert(get_reference_output_key(reference, plan.buffers[index]), values);
  return outputs;
}

// Returns the "count" of the buffer at `index`. The value that a count buffer expects decides, not
// the one that the kernel writes, so that a kernel cannot shorten its own check.
size_t get_expected_element_count(const Plan& plan, size_t index, const ExpectedOutputs& outputs) {
  const Buffer& buffer = plan.buffers[index];
  const AnyOrder& any_order = buffer.expected.value().any_order.value();
  if (any_order.count) return *any_order.count;
  const auto counter = outputs.by_buffer_index.find(plan.get_buffer_index(any_order.count_buffer));
  const auto has_first_value = [](const ExpectedOutput& expected) {
    return expected.values && expected.unordered_width == 0 &&
           (!expected.indexes || expected.indexes->as<uint64_t>()[0] == 0);
  };
  if (counter == outputs.by_buffer_index.end() || !has_first_value(counter->second)) {
    throw_input_error(
        R"(the "count" of '{0}' is the expected value of {1}[0]; give '{1}' an "expect" with that value)",
        buffer.name, any_order.count_buffer);
  }
  const Number value = counter->second.values->at(0);
  const size_t max_count = outputs.by_buffer_index.at(index).values->size() / buffer.type.width;
  const auto count = value.try_to_integer();
  if (!count || *count < 0 || *count > max_count) {
    throw_input_error(
        R"(the "count" of '{}' must be from 0 to {}, but the expected value of {}[0] is {})",
        buffer.name, max_count, any_order.count_buffer, value.to_string());
  }
  return size_t(*count);
}

// Returns an AnyOrder::selection for a "count".
ArrayPtr select_leading_elements(const Plan& plan, size_t index, const ExpectedOutputs& outputs) {
  auto selection =
      std::make_shared<Array>(Scalar::u8, get_expected_element_count(plan, index, outputs));
  selection->fill_bits(1);
  return selection;
}

// Removes the expected elements that `selection` does not have.
void keep_elements(const Array& selection, ExpectedOutput& expected) {
  const std::span<const uint8_t> flags = selection.as<uint8_t>();
  const auto count = size_t(std::ranges::count(flags, 1));
  for (ArrayPtr* array : {&expected.values, &expected.absolute_error_bounds}) {
    if (!*array) continue;
    auto kept = std::make_shared<Array>((*array)->scalar(), count * expected.unordered_width);
    const size_t element_size = expected.unordered_width * get_scalar_size(kept->scalar());
    std::byte* destination = kept->data();
    for (size_t element = 0; element < flags.size(); ++element) {
      if (flags[element] == 1)
        destination =
            std::copy_n((*array)->data() + element * element_size, element_size, destination);
    }
    *array = std::move(kept);
  }
  if (expected.tolerance.rule == Tolerance::Rule::relative_with_floor)
    expected.absolute_floor = compute_absolute_floor(*expected.values);
}

}  // namespace

Outcome<ExpectedOutputs> compute_expected_outputs(DevicePool& pool, const DeviceContext& context,
                                                  const Plan& plan, const Settings& settings) {
  const Stopwatch stopwatch;
  ExpectedOutputs outputs;
  ReferenceOutputs reference_outputs;
  if (plan.reference) {
    reference_outputs =
        CLBENCH_TRY(get_reference_outputs(pool, context, plan, *plan.reference, settings));
    outputs.reference_device = pool.get_reference_device_name(plan.reference->cache_key);
  }
  // The session has cached the build.
  const BuildResult build = CLBENCH_TRY(build_program(context, plan.program, settings.timeout));
  outputs.arithmetic = find_kernel_arithmetic(plan, build.info, context.device);
  const std::vector<Buffer> buffers =
      plan.replan_buffers && outputs.arithmetic != KernelArithmetic()
          ? plan.replan_buffers(outputs.arithmetic)
          : plan.buffers;
  context.monitor.begin_activity({.phase = Phase::computing_expected_values});
  const auto evaluate = [&](const std::optional<LazyArray>& array) {
    return array ? generate_host_array(context, *array, Phase::computing_expected_values,
                                       settings.timeout)
                 : nullptr;
  };
  std::vector<size_t> partial_indexes;
  for (const auto& [index, buffer] : std::views::enumerate(buffers)) {
    if (!buffer.expected || !plan.buffers[index].expected) continue;
    const ExpectedOutputSpec& spec = *buffer.expected;
    ExpectedOutput expected{
        .values = spec.is_reference() ? reference_outputs.at(index) : evaluate(spec.values),
        .indexes = evaluate(spec.indexes),
        .absolute_error_bounds = evaluate(spec.absolute_error_bounds),
        .tolerance = spec.tolerance,
        .dont_care_masks = evaluate(spec.dont_care_masks)};
    if (spec.predicate) outputs.predicates.emplace(index, *spec.predicate);
    if (spec.any_order) expected.unordered_width = buffer.type.width;
    if (spec.any_order && spec.any_order->is_partial()) {
      partial_indexes.push_back(index);
    } else if (expected.values && expected.tolerance.rule == Tolerance::Rule::relative_with_floor) {
      expected.absolute_floor =
          spec.values
              ? context.arrays.get(make_absolute_floor_array(*spec.values))->at(0).to_double()
              : compute_absolute_floor(*expected.values);
    }
    expected.tolerance.may_flush = outputs.arithmetic.may_flush(buffer.type.scalar);
    outputs.by_buffer_index.emplace(index, std::move(expected));
  }
  for (const size_t index : partial_indexes) {
    const AnyOrder& any_order = buffers[index].expected->any_order.value();
    ExpectedOutput& expected = outputs.by_buffer_index.at(index);
    keep_elements(any_order.selection ? *evaluate(any_order.selection)
                                      : *select_leading_elements(plan, index, outputs),
                  expected);
  }
  outputs.duration = stopwatch.get_elapsed();
  return outputs;
}

std::set<std::string> get_required_array_keys(const Plan& plan) {
  std::set<std::string> keys;
  for (const auto& [key, byte_count] : get_host_array_sizes(plan)) keys.insert(key);
  for (const Buffer& buffer : plan.buffers) {
    if (plan.reference && expects_reference(buffer))
      keys.insert(get_reference_output_key(*plan.reference, buffer));
  }
  return keys;
}

}  // namespace clbench
