// Compiles the next cases of `run` or `compare` on all cores. Its workers end before anything is
// timed.
#pragma once

#include <cstddef>
#include <span>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "suite/suite.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

class BatchCompiler {
 public:
  // A `job_count` of 0 is the device's default, and 1 compiles nothing ahead.
  BatchCompiler(const Suites& suites, std::span<const Case> cases, size_t job_count,
                Supervisor& supervisor)
      : suites_(suites), cases_(cases), job_count_(job_count), supervisor_(supervisor) {}

  // Call it before the case at `case_index` runs. It compiles a batch only after a slow build,
  // since workers would only add time to builds that the driver has cached. Throws Interrupted.
  void compile_ahead(size_t case_index, const DeviceInfo& device);

 private:
  const Suites& suites_;
  std::span<const Case> cases_;
  size_t job_count_;
  Supervisor& supervisor_;
  size_t device_index_ = 0;
  size_t batch_end_index_ = 0;
};

}  // namespace clbench
