// Turns a case into a Plan, without generating any array. Each function throws an InputError.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "suite/suite.hpp"
#include "support/files.hpp"

namespace clbench {

// The plan owns or shares all its data, so it may outlive `suite`.
Plan plan_case(const Suite& suite, const Case& benchmark_case, const DeviceInfo& device);

// The two forms of benchmark, between which plan_case chooses.
Plan plan_workload(const Suite& suite, const Case& benchmark_case, const DeviceInfo& device);
// `setup_outputs` are the values that the benchmark's "setup" has written, once it has run.
Plan plan_kernels(const Suite& suite, const Case& benchmark_case,
                  std::optional<BufferValues> setup_outputs = std::nullopt);

// Finds errors before anything runs: plans each case for a generic CPU device, and checks that its
// "save" files and `outputs` are writable, distinct, and not inputs. Returns the "save" files.
std::vector<Path> check_cases(const Suites& suites, const std::vector<Case>& cases,
                              size_t device_count, const std::vector<Path>& outputs);

}  // namespace clbench
