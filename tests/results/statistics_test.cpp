#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include "results/statistics.hpp"
#include "results/stopping_criterion.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

// Samples an AR(1) process with the median 1e6 until the criterion ends it or `max_count` is
// reached, and returns the share of 95% intervals that hold that median.
double measure_coverage(double correlation, size_t max_count) {
  std::mt19937_64 rng(5);
  std::normal_distribution<double> normal;
  int interval_count = 0;
  int hit_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    MedianStoppingCriterion criterion({}, false);
    std::vector<Samples> samples(1);
    double state = normal(rng);
    while (samples[0].size() < max_count && !criterion.is_finished(samples, Seconds())) {
      state = correlation * state + std::sqrt(1 - correlation * correlation) * normal(rng);
      samples[0].push_back(1e6 * std::exp(0.03 * state));
    }
    const Summary summary = summarize_samples(samples[0]);
    if (summary.confidence < 0.95) continue;
    ++interval_count;
    hit_count += summary.low <= 1e6 && 1e6 <= summary.high ? 1 : 0;
  }
  EXPECT_GE(interval_count, 100);
  return double(hit_count) / interval_count;
}

TEST(Statistics, TheIntervalHoldsTheMedianOfCorrelatedSamples) {
  EXPECT_GE(measure_coverage(0, 50), 0.94);
  EXPECT_GE(measure_coverage(0.5, 50), 0.92);
  EXPECT_GE(measure_coverage(0.9, 400), 0.9);
}

TEST(Statistics, TheIntervalOfIndependentSamplesHasItsConfidence) {
  std::mt19937_64 rng(5);
  int hit_count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Samples samples(6 + trial % 60);
    for (double& sample : samples) sample = std::lognormal_distribution()(rng);
    const Interval interval = compute_median_interval(samples, 0.05);
    hit_count += interval.low <= 1 && 1 <= interval.high ? 1 : 0;
  }
  EXPECT_GE(hit_count, 945);
  EXPECT_LE(hit_count, 990);
}

TEST(Statistics, TheIntervalIsNoNarrowerThanATick) {
  const Summary summary = summarize_samples(Samples(20, 468), Nanoseconds(52));
  EXPECT_EQ(summary.high - summary.low, 52);
  EXPECT_FALSE(summary.is_precise());
}

}  // namespace

}  // namespace clbench
