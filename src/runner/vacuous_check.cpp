#include "runner/vacuous_check.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "plan/no_op_simulation.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "runner/activity.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/predicate_check.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Decides the usual case without a comparison. `check` has passed without accepting the poison, so
// the poison is no expected value; and only an infinite bound accepts the NaN of a real type.
bool surely_rejects_poison(const ExpectedOutput& expected, const Check& check) {
  if (!expected.values || check.stats.poison_accepted || check.stats.compared_count == 0)
    return false;
  const ArrayPtr& bounds = expected.absolute_error_bounds;
  if (bounds && !std::isfinite(bounds->at(0).to_double())) return false;
  return is_floating(expected.values->scalar()) ||
         expected.tolerance.rule == Tolerance::Rule::exact;
}

bool accepts_both_poisons(const Buffer& buffer, const ExpectedOutput& expected) {
  Array values(buffer.type.scalar, buffer.get_scalar_count());
  return std::ranges::all_of(std::array{Poison::first, Poison::second}, [&](Poison poison) {
    values.fill_bits(get_poison_bits(poison, buffer.type.scalar));
    return compare_values(values, expected, std::nullopt).mismatch_count == 0;
  });
}

// Returns an empty string if `contents`, which are absent for poison, fail the check.
std::string explain_vacuous_check(const Buffer& buffer, const std::optional<LazyArray>& contents,
                                  const ExpectedOutput& expected, ArrayCache& arrays) {
  if (expected.values->size() == 0)
    return fmt::format("no element of '{}' is expected; choose inputs that give some", buffer.name);
  if (!contents) {
    if (!accepts_both_poisons(buffer, expected)) return "";
    return fmt::format(R"(any values of '{}' would pass its check; tighten its "tolerance")",
                       buffer.name);
  }
  const VerificationStats stats = compare_values(*arrays.get(*contents), expected, std::nullopt);
  if (stats.mismatch_count > 0) return "";
  if (stats.worst_error > 0) {
    return fmt::format(
        R"(the initial values of '{}' would pass its check; tighten its "tolerance", or choose inputs that change it more)",
        buffer.name);
  }
  return fmt::format(
      "the initial values of '{}' equal its expected values; choose inputs that make the kernels "
      "change it",
      buffer.name);
}

// Returns poison in which the even and the odd scalars hold `poisons` in turn.
ArrayPtr make_poison_array(const Buffer& buffer, std::array<Poison, 2> poisons) {
  auto values = std::make_shared<Array>(buffer.type.scalar, buffer.get_scalar_count());
  const size_t size = get_scalar_size(buffer.type.scalar);
  const std::array bits{get_poison_bits(poisons[0], buffer.type.scalar),
                        get_poison_bits(poisons[1], buffer.type.scalar)};
  for (size_t index = 0; index < values->size(); ++index)
    std::memcpy(values->data() + index * size, &bits[index % 2], size);
  return values;
}

// Returns an empty string if the predicate of the buffer at `index` rejects what `simulation` has
// left. Uniform poison is sorted, but a kernel that leaves it fails as "never written". So poison
// makes a predicate vacuous only if mixtures of both poisons satisfy it too.
std::string explain_vacuous_predicate(const LoadedCase& loaded_case,
                                      const ExpectedOutputs& expected, size_t index,
                                      const NoOpSimulation& simulation) {
  using enum Poison;
  const Plan& plan = loaded_case.get_plan();
  bool has_poison = false;
  for (const auto& poisons :
       {std::array{first, second}, {second, first}, {first, first}, {second, second}}) {
    std::map<size_t, ArrayPtr> contents;
    for (const size_t source : loaded_case.get_checked_buffers(index)) {
      const auto& values = simulation.get_contents(source);
      has_poison = has_poison || !values;
      contents[source] = values ? loaded_case.get_context().arrays.get(*values)
                                : make_poison_array(plan.buffers[source], poisons);
    }
    const PredicateCheck check(loaded_case, expected.predicates.at(index), index,
                               expected.get_checked_length(index, plan.buffers[index]), contents);
    if (!check.evaluate(std::nullopt).problem.empty()) return "";
    if (!has_poison) break;
  }
  return fmt::format(
      "the predicate of '{}' holds before the run too{}; make it stricter, or choose other inputs",
      plan.buffers[index].name, has_poison ? ", for uninitialized values" : "");
}

}  // namespace

std::string find_vacuous_reason(const LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                const std::vector<Check>& checks) {
  const Plan& plan = loaded_case.get_plan();
  ArrayCache& arrays = loaded_case.get_context().arrays;
  NoOpSimulation simulation(plan, arrays);
  if (checks.empty()) return "";
  // Without kernels, a loop whose count is read back can be longer than in the real run.
  ActivityMonitor& monitor = loaded_case.get_context().monitor;
  monitor.begin_activity(
      {.phase = Phase::checking, .timeout = get_driver_timeout(loaded_case.get_settings())});
  const bool can_finish = simulation.run_steps(plan.steps);
  monitor.begin_activity({.phase = Phase::checking});
  if (!can_finish) return "";
  for (const auto& [entry, check] : std::views::zip(expected.by_buffer_index, checks)) {
    if (!simulation.get_contents(entry.first) && surely_rejects_poison(entry.second, check))
      return "";
  }
  StringList lines{"a kernel that does nothing would pass:"};
  for (const auto& [index, expected_output] : expected.by_buffer_index) {
    if (expected_output.values) {
      lines.push_back(explain_vacuous_check(plan.buffers[index], simulation.get_contents(index),
                                            expected_output, arrays));
      if (lines.back().empty()) return "";
    }
    if (expected.predicates.contains(index)) {
      lines.push_back(explain_vacuous_predicate(loaded_case, expected, index, simulation));
      if (lines.back().empty()) return "";
    }
  }
  return join(lines, lines.size() > 2 ? "\n" : " ");
}

}  // namespace clbench
