#include "results/stopping_criterion.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>

#include "results/regression_test.hpp"
#include "results/statistics.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

// Each test sorts the samples, and is one more chance of a wrong decision, so tests thin out.
bool is_interim_test_due(size_t sample_count, size_t& next_test_count) {
  if (sample_count < next_test_count) return false;
  next_test_count = size_t(std::ceil(double(sample_count) * interim_test_growth));
  return true;
}

}  // namespace

bool is_enough_to_store(const Samples& samples_ns) {
  constexpr size_t min_count = 10;
  constexpr double min_total_ns = 5e8;
  return samples_ns.size() >= min_count ||
         std::reduce(samples_ns.begin(), samples_ns.end()) >= min_total_ns;
}

bool MedianStoppingCriterion::is_finished(std::span<const Samples> samples_by_case,
                                          Seconds elapsed) {
  const Samples& samples = samples_by_case.front();
  if (settings_.samples > 0)
    return samples.size() >= settings_.samples && (!is_stored_ || is_enough_to_store(samples));
  if (!is_enough_to_store(samples)) return false;
  // Three samples let a median ignore one outlier, which is worth some more time.
  if (elapsed >= (samples.size() < 3 ? 5 : 1) * settings_.max_time ||
      samples.size() >= max_sample_count)
    return true;
  return is_interim_test_due(samples.size(), next_test_count_) &&
         summarize_samples(samples).is_precise();
}

bool EvaluationStoppingCriterion::is_finished(std::span<const Samples> samples_by_case,
                                              Seconds elapsed) {
  constexpr size_t default_sample_count = 7;
  constexpr Seconds max_scheduling_delay{0.05};
  const Samples& samples = samples_by_case.front();
  const size_t count = samples.size();
  if (count == 0) return false;
  if (count >= (settings_.samples > 0 ? settings_.samples : default_sample_count)) return true;
  if (settings_.samples == 0 && count >= 3 && elapsed >= settings_.max_time) return true;
  if (best_time_ == Nanoseconds()) return false;
  // Noise only adds time, so the shortest sample decides. Fewer samples need a larger margin.
  const Nanoseconds min_time(std::ranges::min(samples));
  if (count == 1) return min_time > 3 * best_time_ + max_scheduling_delay;
  return min_time > (count == 2 ? 2 : 1.3) * best_time_;
}

bool RankingStoppingCriterion::is_finished(std::span<const Samples> samples_by_case,
                                           Seconds elapsed) {
  const size_t round_count = samples_by_case.front().size();
  if (settings_.samples > 0) return round_count >= settings_.samples;
  if (round_count < test_.get_min_round_count()) return false;
  if (elapsed >= settings_.max_time || round_count >= max_sample_count) return true;
  if (!is_interim_test_due(round_count, next_test_count_)) return false;
  const Samples& fastest = samples_by_case[find_fastest_index(samples_by_case)];
  return std::ranges::none_of(samples_by_case, [&](const Samples& samples) {
    return test_.classify(compute_paired_ratio(fastest, samples, test_)) == Verdict::inconclusive;
  });
}

GateStoppingCriterion::GateStoppingCriterion(const RegressionTest& test, const Settings& settings)
    : test_(test),
      settings_(settings),
      next_test_count_(std::max<size_t>(test.get_min_round_count(), settings.samples)),
      ratio_upper_bound_(std::numeric_limits<double>::infinity()) {}

bool GateStoppingCriterion::is_finished(std::span<const Samples> samples_by_case, Seconds elapsed) {
  constexpr Seconds min_time_for_small_changes{30};
  constexpr size_t max_rounds_for_large_changes = 200;
  const size_t round_count = samples_by_case.front().size();
  if (round_count < std::max<size_t>(test_.get_min_round_count(), settings_.samples)) return false;
  if (round_count >= max_sample_count) return true;
  if (is_interim_test_due(round_count, next_test_count_)) {
    const Interval ratio =
        compute_paired_ratio(samples_by_case.front(), samples_by_case.back(), test_);
    if (test_.classify(ratio) != Verdict::inconclusive) return true;
    ratio_upper_bound_ = ratio.high;
  }
  if (settings_.samples == 0 && elapsed < settings_.max_time) return false;
  if (ratio_upper_bound_ < 1 + 2 * test_.threshold) return true;
  if (elapsed < std::max(settings_.max_time, min_time_for_small_changes)) return false;
  return ratio_upper_bound_ < test_.get_large_ratio(large_paired_ratio) ||
         round_count >= max_rounds_for_large_changes;
}

}  // namespace clbench
