// Generates host arrays. A formula is the user's code, so the case's timeout applies to it.
#pragma once

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "runner/activity.hpp"
#include "runner/device_pool.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

// Reports Phase::evaluating_formula for its lifetime, and then `next_phase`, without a timeout.
class FormulaActivity {
 public:
  FormulaActivity(ActivityMonitor& monitor, Phase next_phase, Seconds timeout)
      : monitor_(monitor), next_phase_(next_phase) {
    monitor.begin_activity({.phase = Phase::evaluating_formula, .timeout = timeout});
  }
  ~FormulaActivity() { monitor_.begin_activity({.phase = next_phase_}); }
  FormulaActivity(const FormulaActivity&) = delete;
  FormulaActivity& operator=(const FormulaActivity&) = delete;

 private:
  ActivityMonitor& monitor_;
  Phase next_phase_;
};

// Like ArrayCache::get(), but each formula that `array` needs has `timeout`. `phase` is the
// caller's current one.
ArrayPtr generate_host_array(const DeviceContext& context, const LazyArray& array, Phase phase,
                             Seconds timeout);

}  // namespace clbench
