// Runs the final round of a search of `tune` or --best, and adds its outcome to the run.
#pragma once

#include <cstddef>
#include <functional>

#include "plan/case.hpp"
#include "results/result.hpp"
#include "support/stopwatch.hpp"
#include "tuning/final_round.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

struct FinalRoundOptions {
  size_t max_candidate_count = default_max_candidate_count;
  Seconds max_time =
      Seconds::max();  // for sampling; settings.max_time for each case if that is less
  bool runs_soak_and_sanitizer = false;  // for cases whose settings ask for them
};

// The indexes of `group` and of `get_case` are those of run.cases. A case that fails now replaces
// its result there. Throws Interrupted.
void select_winner(const TuningGroup& group, const std::function<Case(size_t)>& get_case,
                   const FinalRoundOptions& options, Supervisor& supervisor, Run& run);

}  // namespace clbench
