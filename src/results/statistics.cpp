#include "results/statistics.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

#include <boost/math/distributions/binomial.hpp>

#include "support/stopwatch.hpp"

namespace clbench {
namespace {

// Returns the interval for `independent_count` independent samples, and applies its quantiles to
// `samples`.
Interval compute_interval_for_count(Samples samples, size_t independent_count, double alpha) {
  std::ranges::sort(samples);
  // The number of samples below the true median is binomial.
  const boost::math::binomial below_median(double(independent_count), 0.5);
  size_t tail_count = 0;
  for (size_t step = std::bit_floor(independent_count); step > 0; step /= 2) {
    const size_t larger_count = tail_count + step;
    if (2 * larger_count < independent_count &&
        2 * cdf(below_median, double(larger_count)) <= alpha)
      tail_count = larger_count;
  }
  const size_t rank = tail_count * samples.size() / independent_count;
  return {compute_median(samples), samples[rank], samples[samples.size() - 1 - rank],
          1 - 2 * cdf(below_median, double(tail_count))};
}

// Returns the rank of each sample minus the mean rank. Ties share their mean.
Samples compute_centered_ranks(const Samples& samples) {
  Samples sorted = samples;
  std::ranges::sort(sorted);
  Samples ranks;
  for (const double sample : samples) {
    const auto ties = std::ranges::equal_range(sorted, sample);
    ranks.push_back(double((ties.begin() - sorted.begin()) - (sorted.end() - ties.end())) / 2);
  }
  return ranks;
}

// Drivers report a resolution far coarser than their real one, so the samples have a say.
double estimate_tick_ns(const Samples& samples_ns, Nanoseconds timer_resolution) {
  uint64_t divisor = 0;
  for (const double sample : samples_ns) divisor = std::gcd(divisor, uint64_t(sample));
  return std::min(double(divisor), timer_resolution.count());
}

}  // namespace

double compute_median(Samples samples) { return compute_quantile(std::move(samples), 0.5); }

double compute_quantile(Samples samples, double probability) {
  const double rank = probability * double(samples.size() - 1);
  const auto below = samples.begin() + ptrdiff_t(rank);
  std::ranges::nth_element(samples, below);
  if (below + 1 == samples.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, samples.end()), rank - std::floor(rank));
}

Interval compute_median_interval(Samples samples, double alpha) {
  const size_t count = samples.size();
  return compute_interval_for_count(std::move(samples), count, alpha);
}

// The count is divided by the larger of two estimates of the integrated autocorrelation time: that
// of an AR(1) process, for short runs of alike samples, and that of batch means, for slow drift.
double estimate_effective_sample_count(const Samples& samples) {
  constexpr size_t batch_count = 10;
  const Samples ranks = compute_centered_ranks(samples);
  const auto count = double(ranks.size());
  const double sum_of_squares = std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0);
  if (sum_of_squares == 0) return count;

  double correlation =
      std::inner_product(ranks.begin() + 1, ranks.end(), ranks.begin(), 0.0) / sum_of_squares;
  // Short series underestimate it: add the bias, and one standard error.
  correlation += (1 + 3 * correlation) / count + std::sqrt((1 - correlation * correlation) / count);
  correlation = std::clamp(correlation, 0.0, 0.999);
  const double autoregressive_time = (1 + correlation) / (1 - correlation);

  std::array<double, batch_count> batch_sums{};
  for (size_t index = 0; index < ranks.size(); ++index)
    batch_sums.at(index * batch_count / ranks.size()) += ranks[index];
  const double batch_time =
      std::inner_product(batch_sums.begin(), batch_sums.end(), batch_sums.begin(), 0.0) /
      sum_of_squares * batch_count / (batch_count - 1);
  return std::max(1.0, count / std::max(autoregressive_time, batch_time));
}

bool Summary::is_precise() const {
  return confidence >= 0.95 && std::max(high - median, median - low) <= 0.01 * median;
}

Summary summarize_samples(const Samples& samples_ns, Nanoseconds timer_resolution) {
  Summary summary{compute_interval_for_count(
                      samples_ns, size_t(estimate_effective_sample_count(samples_ns)), 0.05),
                  std::ranges::min(samples_ns)};
  const double half_tick_ns = estimate_tick_ns(samples_ns, timer_resolution) / 2;
  if (half_tick_ns >= 1) {
    summary.low = std::min(summary.low, summary.median - half_tick_ns);
    summary.high = std::max(summary.high, summary.median + half_tick_ns);
  }
  return summary;
}

}  // namespace clbench
