// The last stage of a case: the one function that makes its result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "data/number.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/work_counters.hpp"
#include "results/result.hpp"
#include "runner/timing.hpp"
#include "runner/verification.hpp"
#include "support/text.hpp"

namespace clbench {

// Which case a result is of.
struct CaseIdentity {
  std::string id;
  std::string suite;
  std::string suite_file;
  std::string name;
  std::string workload;
  size_t device = 0;
  Params params;
  Settings settings;
};

// What planning, building and loading found out, as far as they got.
struct PreparationRecord {
  WorkCounters work;
  std::string build_options;
  std::string source_hash;
  std::string build_log;
  uint64_t device_bytes = 0;
  std::optional<Phases> phases;  // without download and check, which verification measures
};

struct StageResults {
  PreparationRecord preparation;
  std::optional<VerificationResult> verification;
  std::optional<TimingResult> timing;
  std::optional<CaseFailure> failure;
  StringList notes;
};

// The status is that of `failure`, else that of `verification`; without either it is a failure. A
// case that failed has no time.
CaseResult make_case_result(const CaseIdentity& identity, const StageResults& stages);

// Returns the result of a case that has failed before any stage, or outside the worker.
CaseResult make_failed_result(const CaseIdentity& identity, const CaseFailure& failure);

}  // namespace clbench
