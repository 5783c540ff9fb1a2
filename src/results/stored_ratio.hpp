// Compares times from separate runs. docs/ci.md gives the reasoning.
#pragma once

#include <span>

#include "plan/device_info.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"

namespace clbench {

// `history` holds the case's earlier results, oldest first, each with a time. The last is the
// baseline; the others only show how much the time varies between runs. The interval also covers
// what a change of the machine's speed may explain.
TimeComparison compare_stored_times(std::span<const CaseResult* const> history,
                                    const CaseResult& candidate, const DeviceInfo& device,
                                    const RegressionTest& test);

}  // namespace clbench
