// Answers the supervisor's requests inside a worker.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "opencl/session.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "results/interleaved.hpp"
#include "runner/activity.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/evaluation_runner.hpp"
#include "suite/suite.hpp"
#include "worker/protocol.hpp"
#include "worker/run_timeout_monitor.hpp"

namespace clbench {

class RequestHandler {
 public:
  RequestHandler(Driver& driver, ActivityMonitor& monitor, uint64_t host_memory_bytes)
      : driver_(driver), monitor_(monitor), host_memory_bytes_(host_memory_bytes) {}

  // Every exception becomes a CaseFailure.
  WorkerResponse handle_request(const WorkerRequest& request);

 private:
  Outcome<DeviceEnumeration> handle(const ListDevicesRequest& request);
  Outcome<SuitesLoaded> handle(const LoadSuitesRequest& request);
  Outcome<BuildResponse> handle(const BuildProgramRequest& request);
  Outcome<std::vector<SupportedImageFormat>> handle(const ListImageFormatsRequest& request);
  Outcome<CaseReport> handle(const RunCaseRequest& request);
  Outcome<CaseReport> handle(const EvaluateRequest& request);
  Outcome<RunFinished> handle(const PrecompileRequest& request);
  Outcome<InterleavedResult> handle(const InterleavedRequest& request);
  Outcome<RunFinished> handle(const SaveSnapshotRequest& request);
  Outcome<RunFinished> handle(const SimulateRequest& request);
  DevicePool& get_pool();
  CaseTask make_task(const Case& benchmark_case, size_t device);

  Driver& driver_;
  RunTimeoutMonitor monitor_;
  uint64_t host_memory_bytes_;
  std::optional<DevicePool> pool_;
  Suites suites_;
  EvaluationRunner evaluation_runner_;  // holds memory of pool_
};

}  // namespace clbench
