// --sanitize: runs a case on Oclgrind, in a second worker.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "plan/case.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "support/text.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

struct SanitizerReport {
  // `incomplete`: Oclgrind could not build or finish the case, and found no defect until then.
  enum class Kind : uint8_t { incomplete, clean, defective };

  Kind kind = Kind::incomplete;
  std::string message;  // the diagnostics, or why the run is incomplete
  StringList notes;     // what was left out
};

// Whether a case with this status has launched its kernels, and ended. If it has failed, a
// diagnostic may name the cause.
constexpr bool should_sanitize(Status status) {
  return has_run(status) || status == Status::wrong || status == Status::crashed;
}

// A small case runs in full. Of a large one, the first and the last work-group of some launches
// run, each from the buffers' contents that `device` has computed, so that the skipped work-groups
// cause no false diagnostic.
SanitizerReport sanitize_case(const Case& benchmark_case, size_t device, Supervisor& supervisor);

// Runs the case on `device`, and sanitizes it if its settings say so. A defect makes it `wrong`,
// and an incomplete report `unchecked`.
CaseResult run_and_sanitize_case(const Case& benchmark_case, size_t device, Supervisor& supervisor);

}  // namespace clbench
