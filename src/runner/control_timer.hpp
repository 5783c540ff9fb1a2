// Times the control kernels between the samples of a case. A comparison of stored results uses
// their times to tell a change of the machine from a change of the code.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "results/statistics.hpp"
#include "runner/device_pool.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

class ControlTimer {
 public:
  ControlTimer(const DeviceContext& context, const Settings& settings)
      : context_(context), settings_(settings) {}

  // Runs the controls if they have taken less than a tenth of the sampling time. Returns whether
  // it did.
  Outcome<bool> run_if_due();
  // Returns the times taken for this case. If those are fewer than five, the most recent ones from
  // earlier cases on this device are included.
  std::map<std::string, Samples> finish();

 private:
  DeviceContext context_;
  Settings settings_;
  Stopwatch stopwatch_;
  size_t run_count_ = 0;
};

}  // namespace clbench
