#include "runner/sampler.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

#include "plan/outcome.hpp"
#include "plan/timing.hpp"
#include "results/stopping_criterion.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

Sampler::Sampler(size_t case_count, TakeSample take_sample)
    : take_sample_(std::move(take_sample)), case_order_(case_count), samples_by_case_(case_count) {
  std::ranges::iota(case_order_, 0);
}

Outcome<> Sampler::warm_up() {
  for (const size_t index : case_order_) {
    const Timing timing = CLBENCH_TRY(take_sample_(index));
    clock_ = timing.clock;
  }
  return {};
}

Outcome<> Sampler::take_round() {
  std::ranges::shuffle(case_order_, random_engine_);
  bool has_clock_changed = false;
  for (const size_t index : case_order_) {
    const Timing timing = CLBENCH_TRY(take_sample_(index));
    samples_by_case_[index].push_back(timing.duration.count());
    has_clock_changed |= std::exchange(clock_, timing.clock) != timing.clock;
  }
  if (has_clock_changed) std::ranges::fill(samples_by_case_, Samples());
  return {};
}

Outcome<> Sampler::sample_until(StoppingCriterion& criterion) {
  for (const Stopwatch stopwatch;
       !criterion.is_finished(samples_by_case_, stopwatch.get_elapsed());)
    CLBENCH_TRY(take_round());
  return {};
}

}  // namespace clbench
