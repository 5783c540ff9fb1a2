// Tells an output that is read before it is written from one that is never written, or just wrong.
#pragma once

#include <optional>
#include <vector>

#include "data/poison.hpp"
#include "plan/outcome.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/output_inspection.hpp"

namespace clbench {

// `checks` are those of the latest run, which started from `poison`. Runs the case from
// other contents. If a wrong value depends on those, returns an inspection whose first problem says
// so.
Outcome<std::optional<OutputInspection>> diagnose_uninitialized_reads(
    LoadedCase& loaded_case, const ExpectedOutputs& expected, const std::vector<Check>& checks,
    Poison poison);

}  // namespace clbench
