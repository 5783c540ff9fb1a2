// Evaluates the cases of a search on a device, while a pool compiles the following ones.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <utility>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "results/result.hpp"
#include "suite/suite.hpp"
#include "support/stopwatch.hpp"
#include "tuning/search_loop.hpp"
#include "worker/compile_pool.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

class DeviceEvaluator final : public CaseEvaluator {
 public:
  DeviceEvaluator(const Suites& suites, const DeviceInfo& device, size_t job_count,
                  Supervisor& supervisor);

  // Drops the pending cases. No run of the next search takes longer than `max_run_duration`.
  void begin_search(Seconds max_run_duration);
  void submit_case(const Case& benchmark_case) override;
  CaseResult evaluate_next_case(Nanoseconds best_time) override;

  // The time spent waiting for the pool, and on builds in the measuring worker.
  [[nodiscard]] Nanoseconds get_compile_duration() const { return compile_duration_; }

 private:
  [[nodiscard]] Seconds choose_run_timeout(const Case& benchmark_case, Nanoseconds best_time,
                                           const PrecompileResult& precompiled) const;
  [[nodiscard]] CaseResult make_build_failure_result(const Case& benchmark_case,
                                                     const CaseFailure& failure) const;

  const Suites& suites_;
  const DeviceInfo& device_;
  Supervisor& supervisor_;
  std::optional<CompilePool> pool_;
  std::deque<std::pair<Case, CompilePool::Ticket>> pending_;
  bool has_submitted_case_ = false;
  Seconds max_run_duration_ = Seconds::max();
  Nanoseconds longest_load_duration_{};
  Nanoseconds compile_duration_{};
};

}  // namespace clbench
