// The third stage of a case: running it, and checking its outputs.
#pragma once

#include <string>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/output_inspection.hpp"
#include "runner/passed_checksums.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

constexpr const char* later_run_prefix =
    "the first run was right and a later one was not, which suggests a race or state that is kept "
    "between runs: ";

// The evidence from runs in which no check failed. It is the only source of Status::passed.
struct VerificationResult {
  std::vector<Check> checks;
  std::string vacuous_reason;  // if not empty, why the checks prove nothing
  std::vector<BufferFingerprint> fingerprints;
  Nanoseconds download_duration{};
  Nanoseconds check_duration{};
  PassedChecksums passed_checksums;

  // Returns `passed` only if values were compared, none differs, and the checks are not vacuous.
  [[nodiscard]] Status get_status() const;
};

struct VerificationOptions {
  bool is_primary = false;  // this run saves the outputs and forwards printf
  bool records_fingerprints = false;
  // The project's tests show that the checks of a built-in workload can fail, so the tests for
  // vacuous checks and for uninitialized reads are left out.
  bool is_built_in = false;
  bool is_preliminary =
      false;  // a final round verifies the case again, so the third poison can wait
};

// Runs the case from each of the three poisons. A built-in workload, and any case on a simulator,
// gets no third run, and the second only if the first leaves open whether an element was written.
Outcome<VerificationResult> verify_case(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                        const VerificationOptions& options);

// Runs the case once, from the first poison, and saves no outputs.
Outcome<VerificationResult> verify_single_run(LoadedCase& loaded_case,
                                              const ExpectedOutputs& expected,
                                              bool records_fingerprints);

// Fails with Status::wrong if `inspection` has problems, or if a guard zone or a read-only input
// has changed.
Outcome<> require_no_problems(LoadedCase& loaded_case, const OutputInspection& inspection);

}  // namespace clbench
