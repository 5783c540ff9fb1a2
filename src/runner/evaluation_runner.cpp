#include "runner/evaluation_runner.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "results/statistics.hpp"
#include "results/stopping_criterion.hpp"
#include "runner/case_result.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/sample_verifier.hpp"
#include "runner/sampler.hpp"
#include "runner/second_seed.hpp"
#include "runner/timing.hpp"
#include "runner/verification.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

bool have_equal_buffers(const Plan& first, const Plan& second) {
  const auto get_key = [](const Buffer& buffer) { return buffer.get_layout().get_cache_key(); };
  return std::ranges::equal(first.buffers, second.buffers, {}, get_key, get_key);
}

// The runs of the verification serve as the warm-up.
Outcome<TimingResult> sample_evaluation(VerifiedCase& verified, Nanoseconds best_time) {
  SampleVerifier verifier(verified.loaded_case, verified.expected,
                          verified.verification.passed_checksums);
  Sampler sampler(1, [&](size_t /*case_index*/) { return verifier.run_timed(); });
  EvaluationStoppingCriterion criterion(verified.loaded_case.get_settings(), best_time);
  CLBENCH_TRY(sampler.sample_until(criterion));
  CLBENCH_TRY(verifier.finish());
  return TimingResult{.samples_ns = sampler.get_samples().front(),
                      .clock = sampler.get_clock(),
                      .clock_info = verified.loaded_case.get_context().session.get_clock_info()};
}

}  // namespace

CaseReport EvaluationRunner::evaluate_case(DevicePool& pool, const CaseTask& task,
                                           Nanoseconds best_time) {
  // Only a case that ends without a failure leaves its buffers to the next.
  std::optional<VerifiedCase> previous_case = std::exchange(resident_case_, std::nullopt);
  CaseTask sharing_task = task;
  sharing_task.make_plan = [&](const Settings& settings) {
    Plan plan = task.make_plan(settings);
    if (previous_case && !have_equal_buffers(plan, *previous_case->plan)) previous_case.reset();
    return plan;
  };
  const Stopwatch stopwatch;
  StageResults stages;
  const Outcome<> outcome = [&]() -> Outcome<> {
    VerifiedCase verified = CLBENCH_TRY(prepare_and_verify_case(
        pool, sharing_task, task.identity.settings, {.is_preliminary = true}, stages.preparation));
    stages.verification = verified.verification;
    stages.timing = CLBENCH_TRY(sample_evaluation(verified, best_time));
    // The best time decides how soon other cases are stopped, so it must not be a wrong case's.
    const Nanoseconds time(summarize_samples(stages.timing->samples_ns).median);
    if (!task.is_built_in() && (best_time == Nanoseconds() || time < best_time)) {
      CLBENCH_TRY(verify_case(verified.loaded_case, verified.expected, {}));
      CLBENCH_TRY(verify_second_seed(pool, {&task, 1}, {&verified, 1}, stopwatch.get_elapsed()));
    }
    // The scratch buffers of a built-in workload are poisoned only when they are allocated.
    if (!task.is_built_in()) resident_case_.emplace(std::move(verified));
    return {};
  }();
  if (!outcome) stages.failure = outcome.error();
  return {make_case_result(task.identity, stages),
          !outcome && outcome.error().requires_worker_restart};
}

}  // namespace clbench
