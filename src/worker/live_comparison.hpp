// The gate on two suites: measures the old and the new version of a case against each other.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "plan/case.hpp"
#include "results/comparison.hpp"
#include "worker/supervisor.hpp"

namespace clbench {

// At least one side is present.
struct CasePair {
  std::optional<Case> baseline;
  std::optional<Case> candidate;
  std::optional<Obstacle> obstacle;  // known before anything runs
  bool shares_winner = false;        // OLD runs the configuration that was tuned for NEW

  [[nodiscard]] const std::string& get_id() const {
    return (candidate ? candidate : baseline).value().id;
  }
};

// Matches cases by id. Those of the suite at `candidate_suite_index` are the candidates, and a
// baseline takes its candidate's settings.
std::vector<CasePair> pair_cases(const std::vector<Case>& cases, size_t candidate_suite_index);

// Adds the verdict on `pair` to `comparison`. A side is blamed only after it has failed alone.
void compare_live(const CasePair& pair, size_t device, Supervisor& supervisor,
                  Comparison& comparison);

}  // namespace clbench
