#include "runner/second_seed.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "runner/activity.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/setup.hpp"
#include "runner/verification.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool depends_on_any(const LazyArray& array, const std::set<std::string>& keys) {
  return keys.contains(array.cache_key) ||
         std::ranges::any_of(*array.inputs,
                             [&](const LazyArray& input) { return depends_on_any(input, keys); });
}

bool has_expected_values(const Buffer& buffer) { return buffer.expected.has_value(); }

// Whether `spec` derives from the arrays of `seeded_keys`. Other expected values, such as a list or
// a fixed count, may hold only for the first seed. A predicate alone holds for any input.
bool holds_for_any_seed(const ExpectedOutputSpec& spec, const std::set<std::string>& seeded_keys) {
  if (spec.any_order && spec.any_order->count) return false;
  return !spec.values || depends_on_any(*spec.values, seeded_keys);
}

// Removes each "expect" that fails `is_kept`, and then those whose "count" was such a buffer.
template <class Condition>
void filter_checks(Plan& plan, Condition is_kept) {
  for (Buffer& buffer : plan.buffers) {
    if (buffer.expected && !is_kept(*buffer.expected)) buffer.expected.reset();
  }
  for (Buffer& buffer : plan.buffers) {
    if (!buffer.expected || !buffer.expected->any_order) continue;
    const std::string& name = buffer.expected->any_order->count_buffer;
    if (!name.empty() && !plan.buffers[plan.get_buffer_index(name)].expected)
      buffer.expected.reset();
  }
}

// A formula in any order has to be evaluated at every index.
void sample_formulas(std::vector<Buffer>& buffers, uint64_t seed) {
  constexpr size_t sample_size = 1024;
  for (Buffer& buffer : buffers) {
    const std::optional<ExpectedOutputSpec>& spec = buffer.expected;
    if (!spec || !spec->make_sample || spec->any_order || spec->values.value().size <= sample_size)
      continue;
    buffer.expected = spec->make_sample(make_index_sample_array(
        {seed, "sample " + buffer.name}, sample_size, buffer.get_scalar_count()));
  }
}

// Keeps only the formulas and predicates of `plan`, and checks the formulas at a sample of indexes.
void reduce_checks(Plan& plan, uint64_t seed) {
  filter_checks(plan, [](const ExpectedOutputSpec& spec) {
    return spec.make_sample || spec.has_only_predicate();
  });
  plan.reference.reset();
  sample_formulas(plan.buffers, seed);
  if (!plan.replan_buffers) return;
  plan.replan_buffers = [replan = std::move(plan.replan_buffers),
                         seed](const KernelArithmetic& arithmetic) {
    std::vector<Buffer> buffers = replan(arithmetic);
    sample_formulas(buffers, seed);
    return buffers;
  };
}

size_t count_checks(std::span<const std::unique_ptr<Plan>> plans) {
  size_t count = 0;
  for (const auto& plan : plans) count += std::ranges::count_if(plan->buffers, has_expected_values);
  return count;
}

// Returns the plan of `task` with `seed`, or null if no input depends on the seed.
Outcome<std::unique_ptr<Plan>> make_reseeded_plan(const DeviceContext& context,
                                                  const CaseTask& task, const Plan& first_plan,
                                                  uint64_t seed) {
  Settings settings = task.identity.settings;
  settings.seed = seed;
  auto plan = std::make_unique<Plan>(task.make_plan(settings));
  if (first_plan.setup) {
    const auto get_key = [](const Buffer& buffer) {
      return buffer.get_layout().initial_values_key;
    };
    if (std::ranges::equal(plan->buffers, first_plan.setup->buffers, {}, get_key, get_key))
      return nullptr;
    *plan = CLBENCH_TRY(apply_setup(context, std::move(*plan), settings));
  }
  std::set<std::string> seeded_keys;
  for (const auto& [buffer, first_buffer] : std::views::zip(plan->buffers, first_plan.buffers)) {
    const std::string key = buffer.get_layout().initial_values_key;
    if (key != first_buffer.get_layout().initial_values_key) seeded_keys.insert(key);
  }
  if (seeded_keys.empty()) return nullptr;
  filter_checks(
      *plan, [&](const ExpectedOutputSpec& spec) { return holds_for_any_seed(spec, seeded_keys); });
  return plan;
}

bool has_program_variables(const VerifiedCase& verified) {
  return verified.loaded_case.get_execution().has_program_variables();
}

bool is_small(const VerifiedCase& verified) {
  constexpr uint64_t max_small_bytes = uint64_t{64} << 10U;
  return verified.loaded_case.get_execution().get_device_bytes() <= max_small_bytes;
}

// Arrays that the first seed found in the cache must be generated for the second, so the estimate
// is the longest time of any case with the same arrays.
Nanoseconds estimate_second_seed_duration(const VerifiedCase& verified) {
  std::string key;
  for (const std::string& array_key : get_required_array_keys(*verified.plan)) key += array_key;
  Nanoseconds& longest =
      verified.loaded_case.get_context().second_seed_budget.durations[compute_digest(key)];
  longest = std::max(longest, verified.data_duration);
  return longest;
}

// The arrays of both seeds are in memory together.
bool fits_memory(const VerifiedCase& verified) {
  const DeviceContext& context = verified.loaded_case.get_context();
  return check_resource_limits(*verified.plan, context.device, context.host_memory_bytes / 2)
      .has_value();
}

bool fits_budget(std::span<const VerifiedCase> cases) {
  return std::ranges::max(cases | std::views::transform(estimate_second_seed_duration)) <=
         cases.front().loaded_case.get_context().second_seed_budget.remaining;
}

Outcome<> verify_reseeded_case(DevicePool& pool, VerifiedCase& verified,
                               std::unique_ptr<const Plan> plan, uint64_t seed,
                               bool records_fingerprints) {
  LoadedCase& loaded_case = verified.loaded_case;
  verified.expected = CLBENCH_TRY(
      compute_expected_outputs(pool, loaded_case.get_context(), *plan, loaded_case.get_settings()));
  CLBENCH_TRY(loaded_case.replace_inputs(*plan, seed));
  verified.plan = std::move(plan);
  verified.verification =
      CLBENCH_TRY(verify_single_run(loaded_case, verified.expected, records_fingerprints));
  return {};
}

Outcome<> run_second_seed(DevicePool& pool, std::span<const CaseTask> tasks,
                          std::span<VerifiedCase> cases, uint64_t seed, SecondSeedResult& result) {
  const DeviceContext& context = cases.front().loaded_case.get_context();
  const bool is_gate = cases.size() > 1;
  context.monitor.begin_activity({.phase = Phase::planning});
  std::vector<std::unique_ptr<Plan>> plans;
  for (const auto& [task, verified] : std::views::zip(tasks, cases)) {
    if (is_gate) context.monitor.set_active_case(plans.size());
    auto reseeded_plan = CLBENCH_TRY(make_reseeded_plan(context, task, *verified.plan, seed));
    const auto& plan = plans.emplace_back(std::move(reseeded_plan));
    if (!plan) return {};
    result.keeps_all_checks &= std::ranges::count_if(plan->buffers, has_expected_values) ==
                               std::ranges::count_if(verified.plan->buffers, has_expected_values);
  }
  const size_t check_count = count_checks(plans);
  if (check_count == 0 && !(is_gate && result.keeps_all_checks)) return {};
  const bool is_optional =
      !std::ranges::any_of(cases, has_program_variables) && !std::ranges::all_of(cases, is_small);
  if (is_optional && !std::ranges::all_of(cases, fits_memory)) {
    result.notes.emplace_back(
        "checked on one seed, because the data of two do not fit in memory; --soak 2 checks "
        "another");
    return {};
  }
  const bool is_reduced = is_optional && !fits_budget(cases);
  if (is_reduced) {
    for (const auto& plan : plans) reduce_checks(*plan, seed);
    result.keeps_all_checks = false;
    if (count_checks(plans) == 0) {
      result.notes.emplace_back(
          "checked on one seed, because a second takes too long; --soak 2 checks another");
      return {};
    }
    if (count_checks(plans) < check_count)
      result.notes.emplace_back(
          "only formulas were checked on a second seed, because the reference takes too long; "
          "--soak 2 checks all");
  }

  const Stopwatch stopwatch;
  for (size_t index = 0; index < cases.size(); ++index) {
    if (is_gate) context.monitor.set_active_case(index);
    CLBENCH_TRY(verify_reseeded_case(pool, cases[index], std::move(plans[index]), seed,
                                     is_gate && !is_reduced));
  }
  if (!is_reduced) context.second_seed_budget.remaining -= stopwatch.get_elapsed();
  result.has_run = true;
  return {};
}

}  // namespace

Outcome<SecondSeedResult> verify_second_seed(DevicePool& pool, std::span<const CaseTask> tasks,
                                             std::span<VerifiedCase> cases, Nanoseconds elapsed) {
  const DeviceContext& context = cases.front().loaded_case.get_context();
  const uint64_t seed = tasks.back().identity.settings.seed + 1;
  SecondSeedResult result{.message_prefix = fmt::format("with seed {}: ", seed)};
  const bool is_stateful = std::ranges::any_of(cases, has_program_variables);
  if (is_stateful) {
    result.notes.emplace_back(
        "program-scope variables keep their values between runs, which can shorten the samples");
  }
  // A soak checks this seed too, but on a new build, and only for NEW.
  const bool is_soaked = tasks.size() == 1 && tasks.front().identity.settings.soak > 1;
  if (!is_stateful && (is_soaked || context.device.is_simulator)) return result;
  if (std::ranges::any_of(tasks, &CaseTask::is_built_in)) return result;

  context.second_seed_budget.remaining += 0.2 * elapsed;
  try {
    CLBENCH_TRY(run_second_seed(pool, tasks, cases, seed, result)
                    .transform_error(prefix_message(result.message_prefix)));
  } catch (const InputError& error) {
    // A formula need not be defined for inputs that the user did not ask for.
    result.notes.push_back(fmt::format("not checked {}{}", result.message_prefix, error.what()));
  }
  return result;
}

}  // namespace clbench
