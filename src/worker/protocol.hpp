// The messages between the supervisor and its worker. Each request has one response: the one that
// it names as `Response`, or a CaseFailure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <variant>
#include <vector>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "results/interleaved.hpp"
#include "runner/case_result.hpp"
#include "runner/case_runner.hpp"
#include "suite/suite.hpp"
#include "support/stopwatch.hpp"
#include "worker/build_request.hpp"
#include "worker/simulation.hpp"

namespace clbench {

struct BuildResponse {
  BuildInfo info;
  std::string binary;  // if the request needs it
};

struct SuitesLoaded {};
struct RunFinished {};

// The first request to every worker.
struct ListDevicesRequest {
  using Response = DeviceEnumeration;
  std::vector<uint64_t> skipped_platforms;
};

// A Plan holds closures, so the worker gets the suites' text, and plans each case itself.
struct LoadSuitesRequest {
  using Response = SuitesLoaded;
  std::vector<SuiteSource> suites;
};

struct BuildProgramRequest {
  using Response = BuildResponse;
  size_t device = 0;
  BuildRequest build;
};

struct ListImageFormatsRequest {
  using Response = std::vector<SupportedImageFormat>;
  size_t device = 0;
};

struct RunCaseRequest {
  using Response = CaseReport;
  size_t device = 0;
  Case benchmark_case;
};

// One configuration of a search.
struct EvaluateRequest {
  using Response = CaseReport;
  size_t device = 0;
  Case benchmark_case;
  Nanoseconds best_time{};  // of the search so far, or 0
  Seconds run_timeout{};    // of each run of the kernels, if it is below the case's timeout
};

struct PrecompileRequest {
  using Response = RunFinished;
  size_t device = 0;
  Case benchmark_case;
  bool is_build_only = false;
};

struct InterleavedRequest {
  using Response = InterleavedResult;
  size_t device = 0;
  std::vector<Case> cases;
  InterleavedOptions options;
};

// In the next two requests, the case is planned for `planned_device`.
struct SaveSnapshotRequest {
  using Response = RunFinished;
  DeviceInfo planned_device;  // its index is that of the device to run on
  Case benchmark_case;
  Snapshot snapshot;
};

// For a worker whose device is Oclgrind.
struct SimulateRequest {
  using Response = RunFinished;
  DeviceInfo planned_device;
  Case benchmark_case;
  SimulationOptions options;
};

using WorkerRequest =
    std::variant<ListDevicesRequest, LoadSuitesRequest, BuildProgramRequest, RunCaseRequest,
                 InterleavedRequest, SaveSnapshotRequest, SimulateRequest, ListImageFormatsRequest,
                 EvaluateRequest, PrecompileRequest>;
using WorkerResponse =
    std::variant<CaseFailure, DeviceEnumeration, SuitesLoaded, BuildResponse, CaseReport,
                 InterleavedResult, RunFinished, std::vector<SupportedImageFormat>>;

std::string serialize_request(const WorkerRequest& request);
std::string serialize_response(const WorkerResponse& response);
WorkerRequest deserialize_request(const std::string& message);
// Returns the parser's error for a damaged message.
std::expected<WorkerResponse, std::string> deserialize_response(const std::string& message);

CaseIdentity make_case_identity(const Suites& suites, const Case& benchmark_case, size_t device);

}  // namespace clbench
