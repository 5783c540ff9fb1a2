#include "worker/compile_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "runner/activity.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "worker/precompile.hpp"
#include "worker/supervisor.hpp"
#include "worker/worker_process.hpp"

namespace clbench {
namespace {

// A failure other than a build error is for the measuring worker to confirm.
PrecompileResult run_precompile_job(Supervisor& supervisor, const Case& benchmark_case,
                                    size_t device, bool can_complete) try {
  const Stopwatch stopwatch;
  const Outcome<> outcome = supervisor.precompile({device, benchmark_case});
  if (outcome) return {can_complete, stopwatch.get_elapsed()};
  if (outcome.error().status == Status::build_error) return {.build_error = outcome.error()};
  return {.is_complete = can_complete && supervisor.get_final_phase() == Phase::running};
} catch (const std::exception&) {
  return {};  // an interrupt, or a worker that cannot start
}

}  // namespace

bool supports_compile_pool(const DeviceInfo& device) {
  return !device.is_simulator && (device.type == DeviceType::gpu || compiles_at_launch(device));
}

size_t get_default_job_count(const DeviceInfo& device) {
  // A worker's context or buffers take up to 512 MiB, and all together get a quarter of the memory.
  constexpr uint64_t memory_bytes_per_job = uint64_t{2} << 30U;
  cpu_set_t cores{};
  const uint64_t core_count =
      sched_getaffinity(0, sizeof cores, &cores) == 0 ? uint64_t(CPU_COUNT(&cores)) : 1;
  return std::min(core_count, std::max<uint64_t>(device.memory_bytes / memory_bytes_per_job, 2));
}

CompilePool::CompilePool(Suites suites, DeviceInfo device, size_t max_worker_count,
                         WorkerFactory spawn_worker)
    : suites_(std::move(suites)),
      device_(std::move(device)),
      max_worker_count_(max_worker_count),
      spawn_worker_(std::move(spawn_worker)) {}

CompilePool::~CompilePool() {
  for (std::jthread& thread : threads_) thread.request_stop();
  group_.kill_processes();
}

CompilePool::Ticket CompilePool::submit_case(const Case& benchmark_case) {
  Job job{benchmark_case};
  try {
    const Plan plan = plan_case(suites_.at(benchmark_case.suite_index), benchmark_case, device_);
    job.key = compute_digest(get_precompile_key(plan, device_));
    job.can_complete = !compiles_at_launch(device_) || is_launched_to_precompile(plan, device_);
  } catch (const InputError&) {
    return {};
  }
  Ticket& ticket = tickets_by_key_[job.key];
  if (ticket.valid()) return ticket;
  ticket = job.result.get_future();
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  if (jobs_.size() > idle_worker_count_ && threads_.size() < max_worker_count_)
    threads_.emplace_back([this](const std::stop_token& stop_token) { run_jobs(stop_token); });
  job_added_.notify_one();
  return ticket;
}

PrecompileResult CompilePool::wait_for_job(const Ticket& ticket) {
  constexpr std::chrono::milliseconds poll_interval{50};
  if (!ticket.valid()) return {};
  while (ticket.wait_for(poll_interval) != std::future_status::ready) throw_if_interrupted();
  throw_if_interrupted();
  return ticket.get();
}

void CompilePool::cancel_queued_jobs() {
  const std::scoped_lock lock(mutex_);
  for (const Job& job : jobs_) tickets_by_key_.erase(job.key);
  jobs_.clear();
}

// PoCL holds no lock on its cache, which a stopped worker could keep from the measuring one.
std::shared_ptr<void> CompilePool::suspend_for_timing() {
  if (device_.type != DeviceType::cpu) return nullptr;
  group_.suspend_processes();
  return {&group_, [](WorkerGroup* group) { group->resume_processes(); }};
}

std::optional<CompilePool::Job> CompilePool::take_job(const std::stop_token& stop_token) {
  std::unique_lock lock(mutex_);
  ++idle_worker_count_;
  job_added_.wait(lock, stop_token, [&] { return !jobs_.empty(); });
  --idle_worker_count_;
  if (stop_token.stop_requested()) return std::nullopt;
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

void CompilePool::run_jobs(const std::stop_token& stop_token) {
  Supervisor supervisor([this] { return spawn_worker_(group_); });
  supervisor.set_suites(suites_, {});
  while (std::optional<Job> job = take_job(stop_token)) {
    job->result.set_value(
        run_precompile_job(supervisor, job->benchmark_case, device_.index, job->can_complete));
  }
}

}  // namespace clbench
