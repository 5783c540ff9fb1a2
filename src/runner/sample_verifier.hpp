// Takes the samples of a verified case, and checks the outputs of each, outside the timed span.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/timing.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/passed_checksums.hpp"

namespace clbench {

class SampleVerifier {
 public:
  SampleVerifier(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                 PassedChecksums checksums)
      : case_(loaded_case), expected_(expected), passed_checksums_(std::move(checksums)) {}

  [[nodiscard]] LoadedCase& get_case() const { return case_; }

  // Both fail with Status::wrong if the outputs of the run are wrong.
  Outcome<Timing> run_timed();
  Outcome<std::vector<StepTime>> run_profiled();
  // Checks the guard zones and the read-only inputs. No run restores those, so one check after the
  // last run covers all.
  Outcome<> finish();

 private:
  // Returns the bytes that it had to download.
  Outcome<size_t> check_outputs();

  LoadedCase& case_;
  const ExpectedOutputs& expected_;
  PassedChecksums passed_checksums_;
};

}  // namespace clbench
