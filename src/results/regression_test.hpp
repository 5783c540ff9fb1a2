// Decides from a confidence interval whether a time has changed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "results/statistics.hpp"

namespace clbench {

enum class Verdict : uint8_t {
  slower,
  faster,
  same,
  inconclusive,
  not_compared,
  missing,
  added,
  fixed,
  skipped,
  failed
};
constexpr auto get_enumerator_names(Verdict /*tag*/) {
  return std::array{"slower",  "faster", "same",  "inconclusive", "not_compared",
                    "missing", "new",    "fixed", "skipped",      "failed"};
}

// Interim tests are made at sample counts that grow by this factor, up to max_sample_count.
constexpr double interim_test_growth = 1.3;
constexpr size_t max_sample_count = 10000;

struct RegressionTest {
  double threshold = 0.05;  // the smallest relative change that matters
  uint64_t case_count = 1;  // the cases that share the 1% probability of a false alarm

  // Returns the two-sided significance level of one interim test: 1% one-sided, with a Bonferroni
  // correction for case_count and for the number of interim tests.
  [[nodiscard]] double get_alpha() const;
  // Returns the fewest pairs of samples that give an interval at get_alpha().
  [[nodiscard]] size_t get_min_round_count() const;
  // `slower`, `faster` and `same` each need the whole interval on their side of the threshold.
  [[nodiscard]] Verdict classify(const Interval& ratio) const;
  // Returns `factor`, or more if the threshold is so wide that `factor` is not far beyond it.
  [[nodiscard]] double get_large_ratio(double factor) const;
};

// The comparison of two times.
struct TimeComparison {
  Interval ratio;  // the candidate's time over the baseline's
  Verdict verdict = Verdict::not_compared;
  std::optional<double> new_ns;  // the candidate's time that `ratio` is from, if not its median
};

// Returns the median of the rounds' ratios, for samples that were taken interleaved.
Interval compute_paired_ratio(const Samples& baseline_ns, const Samples& candidate_ns,
                              const RegressionTest& test);

// The ratio from which a live comparison is never inconclusive.
constexpr double large_paired_ratio = 2;

// Gives the final verdict on interleaved samples.
TimeComparison compare_paired_samples(const Samples& baseline_ns, const Samples& candidate_ns,
                                      const RegressionTest& test);

// Returns the index of the samples with the lowest median.
size_t find_fastest_index(std::span<const Samples> samples_by_case);

}  // namespace clbench
