#include "runner/case_runner.hpp"

#include <cstdint>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "plan/limits.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "runner/activity.hpp"
#include "runner/case_result.hpp"
#include "runner/device_pool.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/sample_verifier.hpp"
#include "runner/second_seed.hpp"
#include "runner/setup.hpp"
#include "runner/timing.hpp"
#include "runner/verification.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

struct VerifiedPlan {
  LoadedCase loaded_case;
  ExpectedOutputs expected;
  VerificationResult verification;
};

Outcome<VerifiedPlan> verify_plan(DevicePool& pool, const DeviceContext& context, const Plan& plan,
                                  const Settings& settings, const VerificationOptions& options,
                                  PreparationRecord& record) {
  Phases& phases = record.phases.emplace();
  const BuildResult build = CLBENCH_TRY(build_program(context, plan.program, settings.timeout));
  record.build_log = build.info.log;
  phases.build = build.duration;

  LoadResult load = CLBENCH_TRY(load_inputs(context, plan, settings));
  record.device_bytes = load.loaded_case.get_execution().get_device_bytes();
  phases.upload = load.upload_duration;

  ExpectedOutputs expected = CLBENCH_TRY(compute_expected_outputs(pool, context, plan, settings));
  phases.prepare = load.generation_duration + expected.duration;

  VerificationResult verification = CLBENCH_TRY(verify_case(load.loaded_case, expected, options));
  return VerifiedPlan{std::move(load.loaded_case), std::move(expected), std::move(verification)};
}

// Names the seed in a failure of a soak.
auto prefix_soak_seed(const Settings& settings) {
  return [&settings](const CaseFailure& failure) {
    const bool depends_on_seed = settings.soak > 1 && failure.status != Status::skipped &&
                                 failure.status != Status::build_error;
    return prefix_message(depends_on_seed ? fmt::format("with seed {}: ", settings.seed)
                                          : "")(failure);
  };
}

Outcome<> run_stages(DevicePool& pool, const CaseTask& task, StageResults& stages) {
  const Stopwatch stopwatch;
  const Settings& settings = task.identity.settings;
  // A built-in workload is checked against a reference that no commit of the user can change.
  const VerificationOptions options{.is_primary = true,
                                    .records_fingerprints = task.is_stored && !task.is_built_in()};
  VerifiedCase verified =
      CLBENCH_TRY(prepare_and_verify_case(pool, task, settings, options, stages.preparation)
                      .transform_error(prefix_soak_seed(settings)));
  stages.verification = verified.verification;
  if (!settings.check_only) {
    SampleVerifier verifier(verified.loaded_case, verified.expected,
                            verified.verification.passed_checksums);
    stages.timing = CLBENCH_TRY(
        sample_case(verifier, task.is_stored).transform_error(prefix_soak_seed(settings)));
  }
  stages.notes =
      CLBENCH_TRY(verify_second_seed(pool, {&task, 1}, {&verified, 1}, stopwatch.get_elapsed()))
          .notes;
  return {};
}

}  // namespace

Outcome<VerifiedCase> prepare_and_verify_case(DevicePool& pool, const CaseTask& task,
                                              const Settings& settings, VerificationOptions options,
                                              PreparationRecord& record) {
  options.is_built_in = task.is_built_in();
  const DeviceContext context = CLBENCH_TRY(pool.open_device(task.identity.device));
  context.monitor.begin_activity({.phase = Phase::planning});
  auto plan = std::make_unique<const Plan>(task.make_plan(settings));
  record.work = plan->work;
  CLBENCH_TRY(check_resource_limits(*plan, context.device, context.host_memory_bytes));
  record.build_options = plan->program.format_build_options();
  record.source_hash = plan->program.compute_source_hash();
  context.arrays.trim(get_required_array_keys(*plan));
  if (plan->setup)
    plan = std::make_unique<const Plan>(CLBENCH_TRY(apply_setup(context, *plan, settings)));

  VerifiedPlan main = CLBENCH_TRY(verify_plan(pool, context, *plan, settings, options, record));
  for (const Plan& validation_plan : plan->validation_plans) {
    CLBENCH_TRY(check_resource_limits(validation_plan, context.device, context.host_memory_bytes));
    PreparationRecord validation_record;
    const VerifiedPlan validation =
        CLBENCH_TRY(verify_plan(pool, context, validation_plan, settings,
                                {.is_built_in = options.is_built_in}, validation_record));
    VerificationResult& total = main.verification;
    total.checks.insert(total.checks.end(), validation.verification.checks.begin(),
                        validation.verification.checks.end());
    total.check_duration += validation.verification.check_duration;
  }
  const Phases& phases = record.phases.value();
  const Nanoseconds data_duration = phases.prepare + phases.upload +
                                    main.verification.download_duration +
                                    main.verification.check_duration;
  return VerifiedCase{std::move(plan), std::move(main.loaded_case), std::move(main.expected),
                      std::move(main.verification), data_duration};
}

CaseReport run_case(DevicePool& pool, const CaseTask& task) {
  StageResults stages;
  Settings settings = task.identity.settings;
  Outcome<> outcome = run_stages(pool, task, stages);
  for (uint64_t seed_count = 1; outcome && seed_count < settings.soak; ++seed_count) {
    ++settings.seed;
    PreparationRecord record;
    outcome = prepare_and_verify_case(pool, task, settings, {}, record)
                  .transform([](const VerifiedCase& /*verified*/) {})
                  .transform_error(prefix_soak_seed(settings));
  }
  if (!outcome) stages.failure = outcome.error();
  return {make_case_result(task.identity, stages),
          !outcome && outcome.error().requires_worker_restart};
}

}  // namespace clbench
