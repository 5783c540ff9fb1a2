// Takes a case through the stages: build_program, load_inputs, verify_case, sample_case,
// verify_second_seed and make_case_result.
#pragma once

#include <functional>
#include <memory>

#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"
#include "runner/case_result.hpp"
#include "runner/device_pool.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/verification.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

struct CaseTask {
  CaseIdentity identity;
  // Plans the case with these settings, which differ from identity.settings at most in the seed.
  // Throws an InputError.
  std::function<Plan(const Settings&)> make_plan;
  bool is_stored = false;  // a later comparison may use the result

  [[nodiscard]] bool is_built_in() const { return !identity.workload.empty(); }
};

// A case that is on its device, and whose first run was right.
struct VerifiedCase {
  std::unique_ptr<const Plan> plan;
  LoadedCase loaded_case;
  ExpectedOutputs expected;
  VerificationResult verification;  // with the checks of the plan's validation plans
  Nanoseconds data_duration{};      // of generating, transferring and comparing its arrays
};

// Plans, builds, loads and verifies the case and its validation plans. `record` is filled as far
// as the stages get, so that the result of a failed case has it too.
Outcome<VerifiedCase> prepare_and_verify_case(DevicePool& pool, const CaseTask& task,
                                              const Settings& settings, VerificationOptions options,
                                              PreparationRecord& record);

struct CaseReport {
  CaseResult result;
  bool requires_worker_restart = false;
};

// Verifies the case, times it unless its settings say check_only, and verifies it on a second
// seed, or on the further seeds of a soak.
CaseReport run_case(DevicePool& pool, const CaseTask& task);

}  // namespace clbench
