// The rules that end sampling.
#pragma once

#include <cstddef>
#include <span>

#include "plan/settings.hpp"
#include "results/regression_test.hpp"
#include "results/statistics.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

class StoppingCriterion {
 public:
  virtual ~StoppingCriterion() = default;

  // Called before each round. Every case has the same number of samples, in nanoseconds.
  virtual bool is_finished(std::span<const Samples> samples_by_case, Seconds elapsed) = 0;
};

// Whether `samples_ns` are enough for a later comparison of stored results: ten, or fewer if they
// are so long that scheduling delays no longer matter.
bool is_enough_to_store(const Samples& samples_ns);

// For one case: until its median is precise, or for settings.max_time, or settings.samples times.
class MedianStoppingCriterion final : public StoppingCriterion {
 public:
  // If `is_stored`, sampling goes on past settings.samples until is_enough_to_store().
  MedianStoppingCriterion(const Settings& settings, bool is_stored)
      : settings_(settings), is_stored_(is_stored) {}

  bool is_finished(std::span<const Samples> samples_by_case, Seconds elapsed) override;

 private:
  Settings settings_;
  bool is_stored_;
  size_t next_test_count_ = 10;
};

// For one evaluation of a search: a few samples, or settings.samples, and fewer once the case has
// clearly lost.
class EvaluationStoppingCriterion final : public StoppingCriterion {
 public:
  // `best_time` is 0 if the search has no time yet.
  EvaluationStoppingCriterion(const Settings& settings, Nanoseconds best_time)
      : settings_(settings), best_time_(best_time) {}

  bool is_finished(std::span<const Samples> samples_by_case, Seconds elapsed) override;

 private:
  Settings settings_;
  Nanoseconds best_time_;
};

// For the final round of a search: until every case has a verdict against the fastest, or for
// settings.max_time, or settings.samples times.
class RankingStoppingCriterion final : public StoppingCriterion {
 public:
  RankingStoppingCriterion(const RegressionTest& test, const Settings& settings)
      : test_(test), settings_(settings), next_test_count_(test.get_min_round_count()) {}

  bool is_finished(std::span<const Samples> samples_by_case, Seconds elapsed) override;

 private:
  RegressionTest test_;
  Settings settings_;
  size_t next_test_count_;
};

// For the gate, with the baseline's samples first: until there is a verdict. settings.samples and
// settings.max_time end it only once a slowdown of twice the threshold is ruled out.
class GateStoppingCriterion final : public StoppingCriterion {
 public:
  GateStoppingCriterion(const RegressionTest& test, const Settings& settings);

  bool is_finished(std::span<const Samples> samples_by_case, Seconds elapsed) override;

 private:
  RegressionTest test_;
  Settings settings_;
  size_t next_test_count_;
  double ratio_upper_bound_;  // from the latest interim test
};

}  // namespace clbench
