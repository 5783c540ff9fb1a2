// Compares the outputs of two versions of a case. A change could alter a kernel and its reference
// alike, loosen a tolerance, or go wrong between sampled indexes, and still pass its own check.
#pragma once

#include "plan/outcome.hpp"
#include "results/interleaved.hpp"
#include "runner/case_runner.hpp"

namespace clbench {

// Both were verified with records_fingerprints. An output is held to twice the tolerance of the
// baseline's check, or without one to twice the default for its type.
Outcome<Agreement> check_live_agreement(VerifiedCase& baseline, VerifiedCase& candidate);

}  // namespace clbench
