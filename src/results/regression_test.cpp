#include "results/regression_test.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>

#include "results/statistics.hpp"

namespace clbench {

double RegressionTest::get_alpha() const {
  constexpr double max_interim_tests = 26;  // from 12 rounds to max_sample_count
  return 2 * 0.01 / double(case_count) / max_interim_tests;
}

size_t RegressionTest::get_min_round_count() const {
  return size_t(std::ceil(1 - std::log2(get_alpha())));
}

Verdict RegressionTest::classify(const Interval& ratio) const {
  const double limit = 1 + threshold;
  if (ratio.confidence < 1 - get_alpha()) return Verdict::inconclusive;
  if (ratio.low > limit) return Verdict::slower;
  if (ratio.high < 1 / limit) return Verdict::faster;
  return ratio.low >= 1 / limit && ratio.high <= limit ? Verdict::same : Verdict::inconclusive;
}

double RegressionTest::get_large_ratio(double factor) const {
  return std::max(factor, 1.5 * (1 + threshold));
}

Interval compute_paired_ratio(const Samples& baseline_ns, const Samples& candidate_ns,
                              const RegressionTest& test) {
  Samples ratios(baseline_ns.size());
  std::ranges::transform(candidate_ns, baseline_ns, ratios.begin(), std::divides());
  return compute_median_interval(ratios, test.get_alpha());
}

TimeComparison compare_paired_samples(const Samples& baseline_ns, const Samples& candidate_ns,
                                      const RegressionTest& test) {
  const Interval ratio = compute_paired_ratio(baseline_ns, candidate_ns, test);
  const double large_ratio = test.get_large_ratio(large_paired_ratio);
  if (ratio.median >= large_ratio) return {ratio, Verdict::slower};
  if (ratio.median <= 1 / large_ratio) return {ratio, Verdict::faster};
  return {ratio, test.classify(ratio)};
}

size_t find_fastest_index(std::span<const Samples> samples_by_case) {
  Samples medians;
  for (const Samples& samples : samples_by_case) medians.push_back(compute_median(samples));
  return std::ranges::min_element(medians) - medians.begin();
}

}  // namespace clbench
