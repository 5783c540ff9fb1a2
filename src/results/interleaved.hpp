// The request for, and the outcome of, measuring several cases in random order within rounds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <vector>

#include "plan/outcome.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"

namespace clbench {

struct InterleavedOptions {
  enum class Purpose : uint8_t {
    gate,     // two cases, the baseline first; their outputs are compared too
    ranking,  // any number of cases
  };
  Purpose purpose = Purpose::gate;
  RegressionTest test;
};

// Whether two versions of a case computed the same.
struct Agreement {
  enum class Kind : uint8_t {
    unverified,      // the outputs could not be compared
    different_work,  // the inputs, the sizes or the work counters differ
    different_outputs,
    same_outputs,
  };
  Kind kind = Kind::unverified;
  std::string message;
};

struct InterleavedResult {
  // In the order of the request. Samples of equal index are from one round.
  std::vector<CaseResult> results;
  Agreement agreement;  // for Purpose::gate
};

// The cases share buffers, so the one that was running need not be at fault.
struct InterleavedFailure {
  size_t active_case_index = 0;
  CaseFailure failure;
};

using InterleavedOutcome = std::expected<InterleavedResult, InterleavedFailure>;

}  // namespace clbench
