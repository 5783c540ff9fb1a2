#include "runner/interleaved_runner.hpp"

#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "results/interleaved.hpp"
#include "results/stopping_criterion.hpp"
#include "runner/case_result.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/output_agreement.hpp"
#include "runner/sample_verifier.hpp"
#include "runner/sampler.hpp"
#include "runner/second_seed.hpp"
#include "runner/timing.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

std::unique_ptr<StoppingCriterion> make_stopping_criterion(const InterleavedOptions& options,
                                                           const Settings& settings) {
  if (options.purpose == InterleavedOptions::Purpose::gate)
    return std::make_unique<GateStoppingCriterion>(options.test, settings);
  return std::make_unique<RankingStoppingCriterion>(options.test, settings);
}

Outcome<std::vector<TimingResult>> sample_interleaved(std::vector<VerifiedCase>& cases,
                                                      StoppingCriterion& criterion) {
  std::vector<SampleVerifier> verifiers;
  for (VerifiedCase& verified : cases)
    verifiers.emplace_back(verified.loaded_case, verified.expected,
                           verified.verification.passed_checksums);
  const auto take_sample = [&](size_t index) {
    cases[index].loaded_case.get_context().monitor.set_active_case(index);
    return verifiers[index].run_timed();
  };
  Sampler sampler(cases.size(), take_sample);
  CLBENCH_TRY(sampler.warm_up());
  CLBENCH_TRY(sampler.sample_until(criterion));
  std::vector<TimingResult> timings;
  for (size_t index = 0; index < cases.size(); ++index) {
    CLBENCH_TRY(take_sample(index));  // the shared buffers may hold another case's outputs
    TimingResult timing = CLBENCH_TRY(
        finish_sampling(verifiers[index], sampler.get_samples()[index], sampler.get_clock()));
    timings.push_back(std::move(timing));
  }
  return timings;
}

// Checks both sides of the gate on a second seed, and compares their outputs there too.
Outcome<> verify_gate_on_second_seed(DevicePool& pool, std::span<const CaseTask> tasks,
                                     std::span<VerifiedCase> cases, Nanoseconds elapsed,
                                     std::span<StageResults> stages, Agreement& agreement) {
  const SecondSeedResult second_seed = CLBENCH_TRY(verify_second_seed(pool, tasks, cases, elapsed));
  for (StageResults& stage_results : stages) stage_results.notes = second_seed.notes;
  if (!second_seed.has_run || !second_seed.keeps_all_checks) return {};
  agreement = CLBENCH_TRY(check_live_agreement(cases.front(), cases.back()));
  if (!agreement.message.empty()) agreement.message.insert(0, second_seed.message_prefix);
  return {};
}

// A winner must not depend on what is left of the budget for second seeds, so these runs get their
// own.
Outcome<> verify_finalists_on_second_seed(DevicePool& pool, std::span<const CaseTask> tasks,
                                          std::span<VerifiedCase> cases) {
  const DeviceContext& context = cases.front().loaded_case.get_context();
  const Nanoseconds remaining =
      std::exchange(context.second_seed_budget.remaining, Nanoseconds::max());
  Outcome<SecondSeedResult> outcome;
  for (size_t index = 0; outcome && index < cases.size(); ++index) {
    context.monitor.set_active_case(index);
    outcome = verify_second_seed(pool, tasks.subspan(index, 1), cases.subspan(index, 1), {});
  }
  context.second_seed_budget.remaining = remaining;
  return outcome.transform([](const SecondSeedResult& /*result*/) {});
}

}  // namespace

Outcome<InterleavedResult> measure_interleaved(DevicePool& pool, std::span<const CaseTask> tasks,
                                               const InterleavedOptions& options) {
  const Stopwatch stopwatch;
  const bool is_gate = options.purpose == InterleavedOptions::Purpose::gate;
  const DeviceContext context = CLBENCH_TRY(pool.open_device(tasks.front().identity.device));
  std::vector<StageResults> stages(tasks.size());
  std::vector<VerifiedCase> cases;
  for (size_t index = 0; index < tasks.size(); ++index) {
    context.monitor.set_active_case(index);
    VerifiedCase verified = CLBENCH_TRY(
        prepare_and_verify_case(pool, tasks[index], tasks[index].identity.settings,
                                {.records_fingerprints = is_gate}, stages[index].preparation));
    stages[index].verification = verified.verification;
    cases.push_back(std::move(verified));
  }

  InterleavedResult result;
  if (is_gate) result.agreement = CLBENCH_TRY(check_live_agreement(cases.front(), cases.back()));
  const Settings& settings = tasks.back().identity.settings;
  if (!settings.check_only && result.agreement.kind != Agreement::Kind::different_work) {
    std::vector<TimingResult> timings =
        CLBENCH_TRY(sample_interleaved(cases, *make_stopping_criterion(options, settings)));
    for (size_t index = 0; index < tasks.size(); ++index)
      stages[index].timing = std::move(timings[index]);
  }
  if (is_gate && result.agreement.kind == Agreement::Kind::same_outputs)
    CLBENCH_TRY(verify_gate_on_second_seed(pool, tasks, cases, stopwatch.get_elapsed(), stages,
                                           result.agreement));
  if (!is_gate) CLBENCH_TRY(verify_finalists_on_second_seed(pool, tasks, cases));
  for (const auto& [task, stage_results] : std::views::zip(tasks, stages))
    result.results.push_back(make_case_result(task.identity, stage_results));
  return result;
}

}  // namespace clbench
