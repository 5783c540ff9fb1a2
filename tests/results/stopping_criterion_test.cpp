#include <cstddef>
#include <cstdint>
#include <vector>

#include "plan/settings.hpp"
#include "results/regression_test.hpp"
#include "results/result_fixtures.hpp"
#include "results/statistics.hpp"
#include "results/stopping_criterion.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

// Returns the count at which the criterion ends samples that alternate between the two times.
size_t count_median_samples(const Settings& settings, bool is_stored, double first_ns,
                            double second_ns) {
  MedianStoppingCriterion criterion(settings, is_stored);
  std::vector<Samples> samples(1);
  for (Nanoseconds elapsed{}; !criterion.is_finished(samples, elapsed);
       elapsed += Nanoseconds(samples[0].back())) {
    samples[0].push_back(samples[0].size() % 2 == 0 ? first_ns : second_ns);
  }
  return samples[0].size();
}

TEST(MedianStoppingCriterion, EndsAtPrecisionOrAtMaxTime) {
  EXPECT_EQ(count_median_samples({}, false, 1e6, 1e6), 10);
  EXPECT_EQ(count_median_samples({}, false, 1e7, 3e7), 50);
  EXPECT_EQ(count_median_samples({}, false, 1e9, 1e9), 3);
  EXPECT_EQ(count_median_samples({}, false, 6e9, 6e9), 1);
}

TEST(MedianStoppingCriterion, TakesEnoughForALaterComparison) {
  EXPECT_EQ(count_median_samples({.max_time = Seconds(1e-6)}, false, 1e6, 3e6), 10);
  EXPECT_EQ(count_median_samples({.samples = 2}, false, 1e6, 3e6), 2);
  EXPECT_EQ(count_median_samples({.samples = 2}, true, 1e6, 3e6), 10);
  EXPECT_EQ(count_median_samples({.samples = 1}, true, 1e9, 1e9), 1);
}

class LiveGate : public testing::TestWithParam<NoiseModel> {
 protected:
  // Counts the trials, of 100, that end in `verdict` when NEW does `work` times the work.
  static int count_verdicts(Verdict verdict, double work,
                            const Settings& settings = {.max_time = Seconds(10)}) {
    int count = 0;
    for (uint64_t seed = 0; seed < 100; ++seed) {
      NoisyMachine machine(GetParam(), seed);
      const RegressionTest test;
      GateStoppingCriterion criterion(test, settings);
      std::vector<Samples> samples(2);
      while (!criterion.is_finished(samples, Seconds(0.02 * double(samples[0].size())))) {
        const size_t first = machine.draw_bool(0.5) ? 1 : 0;
        for (const size_t side : {first, 1 - first})
          samples[side].push_back(machine.measure_ns(side == 1 ? work : 1));
      }
      count += compare_paired_samples(samples[0], samples[1], test).verdict == verdict ? 1 : 0;
    }
    return count;
  }
};

TEST_P(LiveGate, CallsUnchangedCodeTheSame) { EXPECT_EQ(count_verdicts(Verdict::same, 1), 100); }
TEST_P(LiveGate, CatchesTenPercent) { EXPECT_GE(count_verdicts(Verdict::slower, 1.1), 95); }
TEST_P(LiveGate, SeesASpeedUp) { EXPECT_GE(count_verdicts(Verdict::faster, 0.85), 95); }

TEST_P(LiveGate, TakesTheSamplesThatItNeedsUnderAnySettings) {
  for (const Settings& settings : {Settings{.samples = 1}, Settings{.max_time = Seconds(1e-6)}}) {
    EXPECT_EQ(count_verdicts(Verdict::slower, 10, settings), 100);
    EXPECT_GE(count_verdicts(Verdict::slower, 1.1, settings), 95);
    EXPECT_EQ(count_verdicts(Verdict::slower, 1, settings), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(NoiseModels, LiveGate,
                         testing::Values(NoiseModel::drift, NoiseModel::outliers,
                                         NoiseModel::two_modes));

}  // namespace

}  // namespace clbench
