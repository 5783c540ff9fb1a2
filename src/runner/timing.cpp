#include "runner/timing.hpp"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "data/lazy_array.hpp"
#include "opencl/session.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/steps.hpp"
#include "plan/timing.hpp"
#include "results/statistics.hpp"
#include "results/stopping_criterion.hpp"
#include "runner/activity.hpp"
#include "runner/control_timer.hpp"
#include "runner/device_pool.hpp"
#include "runner/loaded_case.hpp"
#include "runner/sample_verifier.hpp"
#include "runner/sampler.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

Outcome<std::vector<StepTime>> measure_step_times(SampleVerifier& verifier,
                                                  const Samples& samples_ns) {
  constexpr double max_repeated_ns = 1e7;
  const double median_ns = compute_median(samples_ns);
  const Steps& steps = verifier.get_case().get_plan().steps;
  if (const auto* launch = std::get_if<Launch>(&steps.front()); launch && steps.size() == 1) {
    return std::vector{StepTime{launch->kernel, median_ns, 1}};
  }
  const int run_count = median_ns < max_repeated_ns && samples_ns.size() > 2 ? 3 : 1;
  std::map<std::string, Samples> samples_by_kernel;
  std::vector<StepTime> step_times;
  for (int run = 0; run < run_count; ++run) {
    step_times = CLBENCH_TRY(verifier.run_profiled());
    for (const StepTime& step : step_times) samples_by_kernel[step.kernel].push_back(step.time_ns);
  }
  for (StepTime& step : step_times) step.time_ns = compute_median(samples_by_kernel[step.kernel]);
  return step_times;
}

BaselineTime time_baseline(const DeviceContext& context, const Baseline& baseline,
                           Seconds time_limit) {
  constexpr size_t max_run_count = 15;
  context.monitor.begin_activity({.phase = Phase::timing_baseline});
  const ArrayList inputs = context.arrays.get(baseline.inputs);
  if (baseline.measure)
    return {baseline.name, Nanoseconds(compute_median(baseline.measure(inputs, time_limit)))};
  const Stopwatch total_stopwatch;
  Samples samples_ns;
  while (samples_ns.empty() ||
         (samples_ns.size() < max_run_count && total_stopwatch.get_elapsed() < time_limit)) {
    const auto run = baseline.prepare(inputs);
    const Stopwatch stopwatch;
    run();
    samples_ns.push_back(stopwatch.get_elapsed().count());
  }
  return {baseline.name, Nanoseconds(compute_median(samples_ns))};
}

}  // namespace

Outcome<TimingResult> finish_sampling(SampleVerifier& verifier, Samples samples_ns,
                                      ClockSource clock) {
  const ClockInfo clock_info = verifier.get_case().get_context().session.get_clock_info();
  std::vector<StepTime> steps = CLBENCH_TRY(measure_step_times(verifier, samples_ns));
  CLBENCH_TRY(verifier.finish());
  return TimingResult{.samples_ns = std::move(samples_ns),
                      .clock = clock,
                      .clock_info = clock_info,
                      .steps = std::move(steps)};
}

Outcome<TimingResult> sample_case(SampleVerifier& verifier, bool is_stored) {
  LoadedCase& loaded_case = verifier.get_case();
  const Settings& settings = loaded_case.get_settings();
  ControlTimer control_timer(loaded_case.get_context(), settings);
  Sampler sampler(1, [&](size_t /*case_index*/) -> Outcome<Timing> {
    const bool has_run_controls = CLBENCH_TRY(control_timer.run_if_due());
    // The controls evict the case's data, so a hot sample needs another warm-up.
    if (has_run_controls && settings.cache == CacheMode::hot) CLBENCH_TRY(loaded_case.run_timed());
    return verifier.run_timed();
  });
  CLBENCH_TRY(sampler.warm_up());
  MedianStoppingCriterion criterion(settings, is_stored);
  CLBENCH_TRY(sampler.sample_until(criterion));

  const Samples& samples = sampler.get_samples().front();
  const auto requested_end =
      settings.samples > 0 ? samples.begin() + ptrdiff_t(settings.samples) : samples.end();
  TimingResult result =
      CLBENCH_TRY(finish_sampling(verifier, {samples.begin(), requested_end}, sampler.get_clock()));
  result.extra_samples_ns.assign(requested_end, samples.end());
  result.controls_ns = control_timer.finish();
  const std::optional<Baseline>& baseline = loaded_case.get_plan().baseline;
  if (settings.cpu_baseline && baseline)
    result.baseline = time_baseline(loaded_case.get_context(), *baseline, settings.max_time / 4);
  return result;
}

}  // namespace clbench
