// Runs a built-in workload in its portable form if its vendor form does not build.
#pragma once

#include <vector>

#include "plan/outcome.hpp"
#include "results/interleaved.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"

namespace clbench {

// As run_case and measure_interleaved. The result of a case that fell back has a note, and keeps
// the settings that were requested. Interleaved cases fall back together, so that their times
// remain comparable.
CaseReport run_case_with_fallback(DevicePool& pool, CaseTask task);
Outcome<InterleavedResult> measure_interleaved_with_fallback(DevicePool& pool,
                                                             std::vector<CaseTask> tasks,
                                                             const InterleavedOptions& options);

}  // namespace clbench
