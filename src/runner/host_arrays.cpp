#include "runner/host_arrays.hpp"

#include <optional>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "runner/activity.hpp"
#include "runner/device_pool.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

ArrayPtr generate_host_array(const DeviceContext& context, const LazyArray& array, Phase phase,
                             Seconds timeout) {
  std::optional<FormulaActivity> activity;
  if (!context.arrays.find(array.cache_key)) {
    for (const LazyArray& input : *array.inputs)
      generate_host_array(context, input, phase, timeout);
    if (array.is_formula) activity.emplace(context.monitor, phase, timeout);
  }
  return context.arrays.get(array);
}

}  // namespace clbench
