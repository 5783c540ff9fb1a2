// Downloads and checks the buffers that one run has left.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/poison.hpp"
#include "plan/outcome.hpp"
#include "results/result.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/predicate_check.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

struct InspectionOptions {
  // That the run started from. If it is absent, no element counts as never written.
  std::optional<Poison> poison = Poison::first;
  bool saves_outputs = false;
  bool records_fingerprints = false;
  std::set<size_t> skipped_buffers;  // by index: their contents have passed before
  bool flags_poison = false;         // fills OutputInspection::outputs_with_poison
};

struct OutputInspection {
  std::vector<Check> checks;  // one for each compared buffer, in the plan's order
  StringList problems;
  // The scalars that still hold the poison, in outputs that are checked only at sampled indexes,
  // or that a predicate reads. A second run with another poison tests whether they were written.
  PoisonFlags outputs_with_poison;
  std::vector<BufferFingerprint> fingerprints;
  Nanoseconds download_duration{};  // of the outputs alone
  Nanoseconds check_duration{};
};

// Compares the outputs with `expected`. Mismatches are `problems`; only the driver makes the call
// itself fail.
Outcome<OutputInspection> inspect_outputs(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                          const InspectionOptions& options);

// Returns "3 of 1000 values of 'y' differ: ...", with the first mismatches on further lines.
std::string describe_mismatches(const Check& check, bool is_unordered);

}  // namespace clbench
