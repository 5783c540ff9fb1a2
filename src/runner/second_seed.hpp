// Checks a user's kernels once more, on other generated inputs, with the program and the memory
// that were timed. A result that was kept from an earlier run is then wrong.
#pragma once

#include <span>
#include <string>

#include "plan/outcome.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

struct SecondSeedResult {
  bool has_run = false;          // if so, each case now has the second seed's plan and verification
  bool keeps_all_checks = true;  // false if an "expect" was left out or sampled
  std::string message_prefix;    // "with seed 2: "
  StringList notes;
};

// `cases` are one case, or the two sides of the gate, which are also run if they have no checks.
// `elapsed` is the time that they have taken so far; a fifth of it is added to the device's budget
// for these runs. Beyond that budget, a large case is checked only against its predicates and a
// sample of its formulas, unless a program has program-scope variables.
Outcome<SecondSeedResult> verify_second_seed(DevicePool& pool, std::span<const CaseTask> tasks,
                                             std::span<VerifiedCase> cases, Nanoseconds elapsed);

}  // namespace clbench
