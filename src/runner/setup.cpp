#include "runner/setup.hpp"

#include <cstddef>
#include <map>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "runner/device_pool.hpp"
#include "runner/loaded_case.hpp"
#include "runner/verification.hpp"

namespace clbench {
namespace {

struct UnwrittenScalars {
  size_t count = 0;
  size_t first_index = 0;
};

// A written scalar can equal one poison, but not both.
UnwrittenScalars find_unwritten_scalars(const Array& first_run, const Array& second_run) {
  UnwrittenScalars unwritten;
  for (size_t index = find_next_poison(first_run, Poison::first, 0); index < first_run.size();
       index = find_next_poison(first_run, Poison::first, index + 1)) {
    if (holds_poison(second_run, Poison::second, index) && unwritten.count++ == 0)
      unwritten.first_index = index;
  }
  return unwritten;
}

// Removes from `outputs` the buffers that the setup takes, but does not write. Fails for an input
// of `plan` that it writes in part: expected values that derive from poison would prove nothing.
Outcome<> remove_unwritten_outputs(LoadedCase& setup, const Plan& plan,
                                   std::map<size_t, Array>& outputs) {
  bool has_second_run = false;
  for (const auto& [index, buffer] : std::views::enumerate(plan.buffers)) {
    if (buffer.initial_values || !outputs.contains(index)) continue;
    const Array& values = outputs.at(index);
    if (find_next_poison(values, Poison::first, 0) == values.size()) continue;
    if (!std::exchange(has_second_run, true)) CLBENCH_TRY(setup.run(Poison::second));
    const UnwrittenScalars unwritten =
        find_unwritten_scalars(values, CLBENCH_TRY(setup.download(index)).values);
    if (unwritten.count == values.size()) {
      outputs.erase(index);
    } else if (unwritten.count > 0 && !buffer.expected && !buffer.is_scratch) {
      return make_failure(
          Status::wrong,
          fmt::format(R"({0}[{1}] was never written; write all of '{0}', or give it an "init")",
                      buffer.name, unwritten.first_index));
    }
  }
  return {};
}

Outcome<BufferValues> run_setup(const DeviceContext& context, const Plan& plan, Settings settings) {
  settings.check_only = true;
  const Plan setup_plan{plan.program, plan.setup.value().buffers, plan.setup.value().steps};
  LoadedCase setup = CLBENCH_TRY(load_inputs(context, setup_plan, settings)).loaded_case;
  CLBENCH_TRY(setup.run(Poison::first));
  std::map<size_t, Array> outputs;
  for (size_t index = 0; index < plan.buffers.size(); ++index) {
    if (setup.get_execution().is_writable(index))
      outputs.emplace(index, CLBENCH_TRY(setup.download(index)).values);
  }
  CLBENCH_TRY(require_no_problems(setup, {}));
  CLBENCH_TRY(remove_unwritten_outputs(setup, plan, outputs));
  BufferValues values;
  for (auto& [index, array] : outputs) values.emplace(index, make_list_array(std::move(array)));
  return values;
}

}  // namespace

Outcome<Plan> apply_setup(const DeviceContext& context, Plan plan, const Settings& settings) {
  if (!plan.setup) return plan;
  CLBENCH_TRY(build_program(context, plan.program, settings.timeout));
  const BufferValues outputs = CLBENCH_TRY(
      run_setup(context, plan, settings).transform_error(prefix_message("in the setup: ")));
  Plan result = plan.setup->make_plan(outputs);
  // The caller may have changed these fields.
  for (auto&& [buffer, previous] : std::views::zip(result.buffers, plan.buffers))
    buffer.save = previous.save;
  result.work = plan.work;
  result.setup = std::move(plan.setup);
  CLBENCH_TRY(check_resource_limits(result, context.device, context.host_memory_bytes));
  return result;
}

}  // namespace clbench
