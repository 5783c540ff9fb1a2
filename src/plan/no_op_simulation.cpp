#include "plan/no_op_simulation.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "data/array.hpp"
#include "data/cache_key.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "plan/execution_plan.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "support/error.hpp"

namespace clbench {

NoOpSimulation::NoOpSimulation(const Plan& plan, ArrayCache& arrays)
    : plan_(plan), arrays_(arrays) {
  for (const Buffer& buffer : plan.buffers) contents_.push_back(buffer.initial_values);
}

bool NoOpSimulation::run_steps(const Steps& steps) {
  return std::ranges::all_of(steps, [&](const Step& step) {
    return std::visit([&](const auto& alternative) { return this->run_step(alternative); }, step);
  });
}

bool NoOpSimulation::run_step(const Fill& fill) {
  const Buffer& buffer = plan_.buffers[fill.buffer_index];
  contents_[fill.buffer_index] =
      make_constant_array(buffer.type.scalar, buffer.get_scalar_count(), fill.value);
  return true;
}

bool NoOpSimulation::run_step(const Transfer& transfer) {
  contents_[transfer.destination_index] = contents_[transfer.source_index];
  return true;
}

bool NoOpSimulation::run_step(const Loop& loop) {
  // Without kernels, the flag can only become zero by a fill, a copy or swaps, within a few
  // iterations.
  size_t iteration_count =
      loop.until_zero ? std::min(loop.iteration_count, contents_.size()) : loop.iteration_count;
  std::map<std::string, size_t> iteration_by_state;
  Steps body;
  for (size_t iteration = 0; iteration < iteration_count; ++iteration) {
    if (iteration == 0 || loop.body_varies) body = loop.make_body(iteration);
    if (!run_steps(body)) return false;
    for (const auto& [first, second] : loop.swaps) std::swap(contents_[first], contents_[second]);
    if (loop.until_zero && starts_with_zero(*loop.until_zero)) return true;
    if (loop.body_varies) continue;
    // Once a state recurs, whole periods can be left out.
    const auto [entry, is_new] = iteration_by_state.try_emplace(get_state_key(), iteration);
    if (!is_new)
      iteration_count =
          iteration + 1 + (iteration_count - iteration - 1) % (iteration - entry->second);
  }
  return !loop.until_zero;
}

bool NoOpSimulation::run_step(const DeferredStep& step) try {
  return run_steps(step.make_steps([&](size_t buffer_index, size_t scalar_index) {
    if (const auto& contents = contents_[buffer_index])
      return arrays_.get(*contents)->at(scalar_index);
    const Scalar scalar = plan_.buffers[buffer_index].type.scalar;
    if (has_distinctive_poison(scalar)) throw_input_error("the value was never written");
    Array poison(scalar, 1);
    poison.fill_bits(get_poison_bits(Poison::first, scalar));
    return poison.at(0);
  }));
} catch (const InputError&) {
  return false;
}

bool NoOpSimulation::starts_with_zero(size_t buffer_index) {
  const std::optional<LazyArray>& contents = contents_[buffer_index];
  return contents && arrays_.get(*contents)->at(0).to_double() == 0;
}

std::string NoOpSimulation::get_state_key() const {
  std::string key;
  for (const auto& contents : contents_)
    key += make_cache_key(contents ? contents->cache_key : std::string());
  return key;
}

}  // namespace clbench
