// Measures several cases against each other.
#pragma once

#include <span>

#include "plan/outcome.hpp"
#include "results/interleaved.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"

namespace clbench {

// Verifies the cases, then samples them in rounds, in random order within each round, on shared
// buffers where those are equal. Load on the machine then slows all of them alike. Sampling follows
// the settings of the last case. The first failure ends the measurement; the monitor's active case
// then names the case that was running.
Outcome<InterleavedResult> measure_interleaved(DevicePool& pool, std::span<const CaseTask> tasks,
                                               const InterleavedOptions& options);

}  // namespace clbench
