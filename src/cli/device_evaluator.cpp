#include "cli/device_evaluator.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "runner/activity.hpp"
#include "runner/case_result.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tuning/search_loop.hpp"
#include "worker/compile_pool.hpp"
#include "worker/precompile.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

DeviceEvaluator::DeviceEvaluator(const Suites& suites, const DeviceInfo& device, size_t job_count,
                                 Supervisor& supervisor)
    : suites_(suites), device_(device), supervisor_(supervisor) {
  if (supports_compile_pool(device)) pool_.emplace(suites, device, job_count);
}

void DeviceEvaluator::begin_search(Seconds max_run_duration) {
  if (pool_) pool_->cancel_queued_jobs();
  pending_.clear();
  max_run_duration_ = max_run_duration;
  longest_load_duration_ = {};
}

void DeviceEvaluator::submit_case(const Case& benchmark_case) {
  // The measuring worker builds the first case itself, while the workers of the pool start.
  const bool is_first = !std::exchange(has_submitted_case_, true);
  Case& pending_case = pending_.emplace_back(benchmark_case, CompilePool::Ticket()).first;
  pending_case.saves_outputs = false;
  if (pool_ && (!is_first || compiles_at_launch(device_)))
    pending_.back().second = pool_->submit_case(pending_case);
}

Seconds DeviceEvaluator::choose_run_timeout(const Case& benchmark_case, Nanoseconds best_time,
                                            const PrecompileResult& precompiled) const {
  // A run also restores the buffers and flushes the caches, on a machine that may be busy.
  constexpr Seconds min_run_timeout{2};
  if (best_time == Nanoseconds() || (compiles_at_launch(device_) && !precompiled.is_complete))
    return max_run_duration_;
  // The best time says nothing about the untimed steps of "setup".
  const auto& benchmarks = suites_[benchmark_case.suite_index].get_spec().benchmarks;
  const auto* kernels =
      std::get_if<KernelBenchmarkSpec>(&benchmarks[benchmark_case.benchmark_index].form);
  if (kernels && kernels->setup) return max_run_duration_;
  // A stop costs a new worker the time to load the case, and the driver may compile again at the
  // first launch.
  return std::min<Seconds>(max_run_duration_, min_run_timeout + stopped_run_ratio * best_time +
                                                  longest_load_duration_ + precompiled.duration);
}

CaseResult DeviceEvaluator::make_build_failure_result(const Case& benchmark_case,
                                                      const CaseFailure& failure) const {
  const Plan plan = supervisor_.make_plan(benchmark_case, device_);
  return make_case_result(supervisor_.get_identity(benchmark_case, device_.index),
                          {.preparation = {.work = plan.work,
                                           .build_options = plan.program.format_build_options(),
                                           .source_hash = plan.program.compute_source_hash()},
                           .failure = failure});
}

CaseResult DeviceEvaluator::evaluate_next_case(Nanoseconds best_time) {
  const auto [benchmark_case, ticket] = std::move(pending_.front());
  pending_.pop_front();
  const Stopwatch stopwatch;
  const PrecompileResult precompiled = CompilePool::wait_for_job(ticket);
  // Loading the cached program takes time too, in which the pool need not be suspended.
  if (precompiled.is_complete && device_.type == DeviceType::cpu)
    std::ignore = supervisor_.precompile({device_.index, benchmark_case, true});
  compile_duration_ += stopwatch.get_elapsed();
  if (precompiled.build_error)
    return make_build_failure_result(benchmark_case, *precompiled.build_error);

  const Seconds run_timeout = choose_run_timeout(benchmark_case, best_time, precompiled);
  const auto suspension = pool_ ? pool_->suspend_for_timing() : nullptr;
  CaseResult result =
      supervisor_.evaluate_case({device_.index, benchmark_case, best_time, run_timeout});
  if (const auto& phases = result.phases) {
    compile_duration_ += phases->build;
    longest_load_duration_ =
        std::max(longest_load_duration_, phases->build + phases->prepare + phases->upload);
  }
  if (result.status == Status::timeout && supervisor_.get_final_phase() == Phase::running &&
      run_timeout < benchmark_case.settings.timeout) {
    result.message = fmt::format("stopped after {:.1f} s of running, {}", run_timeout.count(),
                                 run_timeout < max_run_duration_
                                     ? "since the best time was " + format_time(best_time.count())
                                     : "for the time limit of the search");
  }
  return result;
}

}  // namespace clbench
