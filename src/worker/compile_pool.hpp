// Workers that compile cases in parallel, before the measuring worker needs them. The code reaches
// that worker through the driver's own cache.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "suite/suite.hpp"
#include "support/stopwatch.hpp"
#include "worker/worker_connection.hpp"
#include "worker/worker_group.hpp"
#include "worker/worker_process.hpp"

namespace clbench {

// Whether `device` gains from a pool. Other CPU runtimes than PoCL have no cache to rely on.
[[nodiscard]] bool supports_compile_pool(const DeviceInfo& device);
// Returns the number of cores that this process may use, or less if `device` has little memory.
[[nodiscard]] size_t get_default_job_count(const DeviceInfo& device);

struct PrecompileResult {
  // Whether a first launch has nothing left to compile.
  bool is_complete = false;
  Seconds duration{};  // of a job that has succeeded
  std::optional<CaseFailure> build_error;
};

// Use it from one thread. It starts a worker only if a job finds all others busy.
class CompilePool {
 public:
  using WorkerFactory = std::function<std::unique_ptr<WorkerConnection>(WorkerGroup&)>;
  using Ticket = std::shared_future<PrecompileResult>;

  CompilePool(Suites suites, DeviceInfo device, size_t max_worker_count,
              WorkerFactory spawn_worker = spawn_compile_worker_process);
  ~CompilePool();
  CompilePool(const CompilePool&) = delete;
  CompilePool& operator=(const CompilePool&) = delete;

  // Cases that need the same code share one job. The ticket is invalid if the case has no plan.
  Ticket submit_case(const Case& benchmark_case);
  // Throws Interrupted.
  static PrecompileResult wait_for_job(const Ticket& ticket);
  // Forgets the jobs that no worker has begun. Their tickets must not be used again.
  void cancel_queued_jobs();

  // On a CPU device, the workers are stopped for as long as the returned object exists.
  [[nodiscard]] std::shared_ptr<void> suspend_for_timing();

 private:
  struct Job {
    Case benchmark_case;
    std::string key;
    bool can_complete = false;
    std::promise<PrecompileResult> result;
  };

  std::optional<Job> take_job(const std::stop_token& stop_token);
  void run_jobs(const std::stop_token& stop_token);

  Suites suites_;
  DeviceInfo device_;
  size_t max_worker_count_;
  WorkerFactory spawn_worker_;
  WorkerGroup group_;
  std::map<std::string, Ticket> tickets_by_key_;

  std::mutex mutex_;  // for the next three members
  std::condition_variable_any job_added_;
  std::deque<Job> jobs_;
  size_t idle_worker_count_ = 0;

  std::vector<std::jthread> threads_;  // one for each worker; last, so that they end first
};

}  // namespace clbench
