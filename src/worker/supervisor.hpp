// Drivers crash and kernels hang, so the process that the user starts never calls OpenCL. It sends
// requests to a worker, and replaces the worker when it must.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "runner/activity.hpp"
#include "runner/case_result.hpp"
#include "suite/suite.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "worker/build_request.hpp"
#include "worker/oclgrind_log.hpp"
#include "worker/protocol.hpp"
#include "worker/worker_connection.hpp"
#include "worker/worker_process.hpp"

namespace clbench {

// Every call that needs the worker may throw Interrupted, and then ends the worker.
class Supervisor {
 public:
  using WorkerFactory = std::function<std::unique_ptr<WorkerConnection>()>;

  explicit Supervisor(WorkerFactory spawn_worker = spawn_worker_process,
                      WorkerFactory spawn_simulator = spawn_oclgrind_worker_process)
      : spawn_worker_(std::move(spawn_worker)), spawn_simulator_(std::move(spawn_simulator)) {}
  ~Supervisor() { terminate_worker(); }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  const std::vector<DeviceInfo>& get_devices();
  // Returns a message for each platform that could not be listed, once.
  StringList take_problems() { return std::exchange(problems_, {}); }

  Outcome<BuildResponse> build(const BuildRequest& request, size_t device);
  Outcome<std::vector<SupportedImageFormat>> list_image_formats(size_t device);

  // Sets the suites that the following cases refer to. `saved_files` are those that the cases
  // write; a killed worker's temporary copies of them are removed.
  void set_suites(Suites suites, std::vector<Path> saved_files);
  [[nodiscard]] CaseIdentity get_identity(const Case& benchmark_case, size_t device) const {
    return make_case_identity(suites_, benchmark_case, device);
  }
  [[nodiscard]] Plan make_plan(const Case& benchmark_case, const DeviceInfo& device) const;
  // Where the device is Oclgrind, a diagnostic fails the case.
  CaseResult run_case(const Case& benchmark_case, size_t device);
  CaseResult evaluate_case(const EvaluateRequest& request);
  Outcome<> precompile(const PrecompileRequest& request);
  InterleavedOutcome measure_interleaved(const std::vector<Case>& cases, size_t device,
                                         const InterleavedOptions& options);

  // Returns `result` as a failure without a time, with `message` before its own message.
  [[nodiscard]] CaseResult override_with_failure(const Case& benchmark_case,
                                                 const CaseResult& result, Status status,
                                                 const std::string& message) const;

  // Returns the supervisor of the worker that runs on Oclgrind. It has the same suites.
  Supervisor& get_simulator();
  Outcome<> save_snapshot(const SaveSnapshotRequest& request);
  Outcome<> simulate(const SimulateRequest& request);
  // Returns what Oclgrind reported during the latest request.
  Diagnostics take_diagnostics() { return std::exchange(diagnostics_, {}); }

  // The next request starts a new worker.
  void terminate_worker();
  // What the worker was doing when the latest request ended without a response.
  [[nodiscard]] Phase get_final_phase() const { return final_phase_; }
  // Returns the longest build of the cases that have run since the last call.
  Nanoseconds take_longest_build_duration() { return std::exchange(longest_build_duration_, {}); }

  // Whether a case has failed over a mistake in the user's input.
  [[nodiscard]] bool has_met_input_error() const { return has_met_input_error_; }

 private:
  Outcome<> start_worker();
  // Sends `request` to the running worker.
  template <class Request>
  Outcome<typename Request::Response> exchange(const Request& request);
  // Starts a worker with the suites if there is none, sends `request`, and terminates the worker
  // after a failure that requires it.
  template <class Request>
  Outcome<typename Request::Response> send_request(const Request& request);

  template <class Request>
  CaseResult request_case_result(const Request& request);
  void record_build_duration(const CaseResult& result);

  // Returns the failure that the diagnostics of the latest request amount to, if it had any.
  [[nodiscard]] std::optional<CaseFailure> find_diagnosed_failure(const Case& benchmark_case,
                                                                  size_t device) const;

  WorkerFactory spawn_worker_;
  WorkerFactory spawn_simulator_;
  std::unique_ptr<Supervisor> simulator_;
  std::unique_ptr<WorkerConnection> worker_;
  bool has_sent_suites_ = false;
  std::optional<std::vector<DeviceInfo>> devices_;  // as the first worker listed them
  std::vector<uint64_t> skipped_platforms_;
  StringList problems_;
  Suites suites_;
  std::vector<Path> saved_files_;
  std::string printf_output_;     // of the latest request
  Diagnostics diagnostics_;       // of the latest request
  size_t active_case_index_ = 0;  // when the latest request ended
  Phase final_phase_ = Phase::idle;
  Nanoseconds longest_build_duration_{};
  bool has_met_input_error_ = false;
};

}  // namespace clbench
