// The one loop that takes samples, for a single case as for interleaved ones.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/timing.hpp"
#include "results/statistics.hpp"
#include "results/stopping_criterion.hpp"

namespace clbench {

class Sampler {
 public:
  // Takes one sample of the case at this index.
  using TakeSample = std::function<Outcome<Timing>(size_t case_index)>;

  Sampler(size_t case_count, TakeSample take_sample);

  // Runs each case once, and discards the times.
  Outcome<> warm_up();
  // Takes one sample of each case, in random order. If the clock has changed, it discards all
  // samples instead, since times from two clocks cannot be mixed.
  Outcome<> take_round();
  // Takes rounds until `criterion` is finished.
  Outcome<> sample_until(StoppingCriterion& criterion);

  [[nodiscard]] std::span<const Samples> get_samples() const { return samples_by_case_; }
  [[nodiscard]] ClockSource get_clock() const { return clock_; }

 private:
  TakeSample take_sample_;
  std::vector<size_t> case_order_;
  std::vector<Samples> samples_by_case_;
  ClockSource clock_ = ClockSource::device;
  // Not seeded: a fixed order could stay in phase with periodic load.
  std::mt19937_64 random_engine_{std::random_device()()};
};

}  // namespace clbench
