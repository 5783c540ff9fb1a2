#include "results/stored_ratio.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <span>

#include "plan/device_info.hpp"
#include "plan/settings.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"

namespace clbench {
namespace {

constexpr size_t min_history_for_noise = 5;
constexpr double large_stored_ratio = 5;

// Other load only ever adds time, so the fastest samples show the code best.
struct QuietTime {
  explicit QuietTime(const CaseResult& result) {
    Samples samples = result.samples_ns;
    samples.insert(samples.end(), result.extra_samples_ns.begin(), result.extra_samples_ns.end());
    min_ns = std::ranges::min(samples);
    p10_ns = compute_quantile(samples, 0.1);
    sample_count = double(samples.size());
  }

  double min_ns;
  double p10_ns;
  double sample_count;
};

// Returns the geometric mean of the changes in the control kernels' times.
double compute_control_drift(const CaseResult& baseline, const CaseResult& candidate) {
  double log_sum = 0;
  for (const auto& [name, samples] : candidate.controls_ns) {
    if (!baseline.controls_ns.contains(name)) continue;
    log_sum +=
        std::log(std::ranges::min(samples) / std::ranges::min(baseline.controls_ns.at(name)));
  }
  // A control that was preempted must not excuse any slowdown.
  constexpr double max_drift = 2;
  return std::clamp(std::exp(log_sum / double(std::max<size_t>(candidate.controls_ns.size(), 1))),
                    1 / max_drift, max_drift);
}

// Returns the factor by which two runs of the same code differ although neither their samples nor
// the controls show it: other pages, other cores, another clock frequency.
double get_run_to_run_margin(std::span<const CaseResult* const> history, const DeviceInfo& device,
                             const RegressionTest& test) {
  const double default_margin = device.type == DeviceType::gpu ? 1.02 : 1.2;
  if (history.size() < min_history_for_noise) return default_margin;
  // The median step between neighbours ignores the few steps at which the code changed.
  Samples steps;
  for (size_t index = 1; index < history.size(); ++index) {
    steps.push_back(std::abs(
        std::log(QuietTime(*history[index]).p10_ns / QuietTime(*history[index - 1]).p10_ns)));
  }
  const double standard_deviation = 1.5 * compute_median(steps);
  const double deviation_count = std::sqrt(2 * std::log(100 * double(test.case_count)));
  return std::clamp(std::exp(deviation_count * standard_deviation), default_margin,
                    default_margin * default_margin);
}

// Returns what is added to that margin because even the fastest of a few samples may include a
// delay, such as that of waking a thread.
double get_sampling_margin(const DeviceInfo& device, double time_ns, double sample_count) {
  if (device.type == DeviceType::gpu) return 0.05 / sample_count + 500 / time_ns;
  return 1 / sample_count + (1000 + 24000 / sample_count) / time_ns;
}

// Returns a further addition for hot caches on a CPU. Other processes share its last-level cache,
// so in one run the buffers stay there, and in the next they come from memory.
double get_shared_cache_margin(const DeviceInfo& device, const CaseResult& result, double time_ns) {
  constexpr double min_evictable_bytes = 2 << 20;  // less is reused before it is evicted
  constexpr double max_cached_bytes = 64 << 20;
  constexpr double memory_bytes_per_ns = 20;
  if (device.type == DeviceType::gpu || result.settings.cache != CacheMode::hot) return 0;
  if (double(result.device_bytes) < min_evictable_bytes) return 0;
  return std::min(double(result.device_bytes), max_cached_bytes) / memory_bytes_per_ns / time_ns;
}

}  // namespace

TimeComparison compare_stored_times(std::span<const CaseResult* const> history,
                                    const CaseResult& candidate, const DeviceInfo& device,
                                    const RegressionTest& test) {
  const QuietTime old_time(*history.back());
  const QuietTime new_time(candidate);
  const double drift = compute_control_drift(*history.back(), candidate);
  const double shorter_ns = std::min(old_time.p10_ns, new_time.p10_ns);
  const double base_margin =
      get_run_to_run_margin(history, device, test) +
      get_sampling_margin(device, shorter_ns,
                          std::min(old_time.sample_count, new_time.sample_count));
  const double margin = base_margin + get_shared_cache_margin(device, candidate, shorter_ns);
  // The drift and the shared cache both stand for other load, so only the larger of them applies.
  const double slowdown_margin = std::max(margin, base_margin * drift);
  const double speedup_margin = std::max(margin, base_margin / drift);
  const double ratio = new_time.p10_ns / old_time.p10_ns;
  const double low = new_time.min_ns / old_time.p10_ns / std::max(drift, 1.0);
  const double high = new_time.p10_ns / old_time.min_ns / std::min(drift, 1.0);
  const Interval interval{ratio, new_time.min_ns / old_time.p10_ns / slowdown_margin,
                          new_time.p10_ns / old_time.min_ns * speedup_margin, 1};

  Verdict verdict = test.classify(interval);
  if (verdict == Verdict::inconclusive) {
    const double large_ratio = test.get_large_ratio(large_stored_ratio);
    const bool is_machine_steady = low > ratio / margin && high < ratio * margin;
    if (new_time.min_ns / old_time.p10_ns >= large_ratio) {
      verdict = Verdict::slower;
    } else if (new_time.p10_ns / old_time.min_ns <= 1 / large_ratio) {
      verdict = Verdict::faster;
    } else if (is_machine_steady && test.classify({ratio, ratio, ratio, 1}) == Verdict::same) {
      verdict = Verdict::same;
    }
  }
  return {interval, verdict, new_time.p10_ns};
}

}  // namespace clbench
