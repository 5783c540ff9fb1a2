// Evaluates the configurations of a search, which differ from plain cases in their cost: they share
// their buffers, and one that has clearly lost takes few samples.
#pragma once

#include <optional>

#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

class EvaluationRunner {
 public:
  // Verifies the case and each of its samples. The second seed and a soak are left to the final
  // round. `best_time` is that of the search so far, or 0.
  CaseReport evaluate_case(DevicePool& pool, const CaseTask& task, Nanoseconds best_time);
  // Frees the device memory that is kept for the next evaluation.
  void release_buffers() { resident_case_.reset(); }

 private:
  // While it exists, a case with equal buffers takes its memory, and uploads nothing.
  std::optional<VerifiedCase> resident_case_;
};

}  // namespace clbench
