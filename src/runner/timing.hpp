// The fourth stage of a case: timing it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "opencl/session.hpp"
#include "plan/outcome.hpp"
#include "plan/timing.hpp"
#include "results/statistics.hpp"
#include "runner/sample_verifier.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

struct BaselineTime {
  std::string name;
  Nanoseconds duration{};
};

// It exists only for a case whose outputs were right in every sample.
struct TimingResult {
  Samples samples_ns;
  Samples extra_samples_ns;
  ClockSource clock = ClockSource::device;
  ClockInfo clock_info;
  std::map<std::string, Samples> controls_ns;
  std::vector<StepTime> steps;
  std::optional<BaselineTime> baseline;
};

// Samples one case, with the control kernels in between, and times its CPU baseline if the
// settings ask for that. `is_stored`: see MedianStoppingCriterion.
Outcome<TimingResult> sample_case(SampleVerifier& verifier, bool is_stored);

// Measures the time of each kernel in separate runs, and finishes `verifier`.
Outcome<TimingResult> finish_sampling(SampleVerifier& verifier, Samples samples_ns,
                                      ClockSource clock);

}  // namespace clbench
