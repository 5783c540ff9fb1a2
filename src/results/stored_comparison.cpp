#include "results/stored_comparison.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/device_info.hpp"
#include "plan/status.hpp"
#include "results/agreement.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "results/stored_ratio.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns the index in `candidate` of the model of `old_device`; the same index is preferred.
size_t find_matching_device(const DeviceInfo& old_device, const Run& candidate,
                            bool allow_different) {
  const DeviceInfo* match = nullptr;
  for (const DeviceInfo& device : candidate.devices) {
    if (device.is_same_model(old_device) && (!match || device.index == old_device.index))
      match = &device;
  }
  if (match) return match->index;
  if (allow_different && candidate.devices.size() == 1) return candidate.devices[0].index;
  if (allow_different &&
      std::ranges::contains(candidate.devices, old_device.index, &DeviceInfo::index))
    return old_device.index;
  StringList titles;
  for (const DeviceInfo& device : candidate.devices) titles.push_back(device.get_title());
  throw_input_error(
      "the old results are of the device {}, and the new ones of {}; give --allow-different to "
      "compare them anyway",
      old_device.get_title(), join(titles));
}

std::optional<Obstacle> check_timing_conditions(const CaseResult& baseline,
                                                const CaseResult& candidate) {
  if (!baseline.time || !candidate.time) return std::nullopt;
  if (baseline.settings.cache != candidate.settings.cache) {
    throw_input_error(
        "{} was timed with the cache {} in the old results and {} in the new; give "
        "--allow-different to compare them anyway",
        candidate.id, get_name(baseline.settings.cache), get_name(candidate.settings.cache));
  }
  if (!baseline.clock || !candidate.clock || baseline.clock == candidate.clock) return std::nullopt;
  return Obstacle{NotComparedCause::different_clocks,
                  fmt::format("OLD was timed with the {}'s clock, and NEW with the {}'s",
                              get_name(*baseline.clock), get_name(*candidate.clock))};
}

}  // namespace

void compare_stored(std::span<const Run> history, const Run& candidate, bool allow_different,
                    Comparison& comparison) {
  using CaseKey = std::pair<size_t, std::string>;  // the device in `candidate`, and the id
  const auto get_key = [&](const Run& run, const CaseResult& result) {
    return CaseKey{find_matching_device(run.get_device(result.device), candidate, allow_different),
                   result.id};
  };
  std::map<CaseKey, std::vector<const CaseResult*>> results_by_case;
  for (const Run& run : history) {
    for (const CaseResult& result : run.cases) {
      // A history may reach back to a machine that has been replaced.
      const bool has_device = std::ranges::any_of(candidate.devices, [&](const DeviceInfo& device) {
        return device.is_same_model(run.get_device(result.device));
      });
      if (has_device || allow_different || &run == &history.back())
        results_by_case[get_key(run, result)].push_back(&result);
    }
  }
  comparison.context = candidate;
  comparison.context.cases.clear();
  if (candidate.shard)
    comparison.context.notes.push_back(
        fmt::format("NEW is only shard {}/{}", candidate.shard->index, candidate.shard->count));
  comparison.test.case_count = std::max<size_t>(candidate.cases.size(), 1);

  for (const CaseResult& result : candidate.cases) {
    CaseEvidence evidence{.candidate = &result};
    std::vector<const CaseResult*> timed_results;
    if (auto node = results_by_case.extract({result.device, result.id})) {
      std::ranges::copy_if(node.mapped(), std::back_inserter(timed_results),
                           [](const CaseResult* old) { return old->time.has_value(); });
      // A failure or a check without a time at the end of a history must not hide a slowdown.
      evidence.baseline = timed_results.empty() ? node.mapped().back() : timed_results.back();
      if (!allow_different) evidence.obstacle = check_timing_conditions(*evidence.baseline, result);
      if (has_run(evidence.baseline->status) && has_run(result.status))
        evidence.agreement = check_stored_agreement(*evidence.baseline, result);
    } else if (history.back().interrupted) {
      evidence.obstacle = {NotComparedCause::old_incomplete,
                           "OLD lacks it, but is incomplete, so the case may not be new"};
    }
    evidence.compare_times = [&] {
      return compare_stored_times(timed_results, result, candidate.get_device(result.device),
                                  comparison.test);
    };
    comparison.add_case(evidence);
  }

  // A case that was removed before the latest complete run is not missing.
  for (const Run& run : std::views::reverse(history)) {
    for (CaseResult baseline : run.cases) {
      const CaseKey key = get_key(run, baseline);
      if (results_by_case.erase(key) == 0) continue;
      baseline.device = key.first;
      comparison.add_case({.baseline = &baseline});
    }
    if (!run.interrupted) break;
  }
}

}  // namespace clbench
