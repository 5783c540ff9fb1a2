#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "plan/timing.hpp"
#include "results/comparison.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "results/result_fixtures.hpp"
#include "results/statistics.hpp"
#include "results/stored_comparison.hpp"

namespace clbench {
namespace {

clbench::Run make_noisy_run(uint64_t seed, double work, double machine_speed = 1) {
  NoisyMachine machine(NoiseModel::outliers, seed);
  CaseResult result = make_result("a");
  result.samples_ns.clear();
  for (int sample = 0; sample < 40; ++sample) {
    result.samples_ns.push_back(machine.measure_ns(work / machine_speed));
    result.controls_ns["compute"].push_back(machine.measure_ns(1 / machine_speed));
  }
  result.time = summarize_samples(result.samples_ns);
  return make_run({result});
}

ComparedCase compare_runs(const std::vector<clbench::Run>& history, const clbench::Run& candidate) {
  Comparison comparison;
  compare_stored(history, candidate, false, comparison);
  return comparison.cases.at(0);
}

// Compares a result with a copy of it that `change` has edited.
ComparedCase compare_with_change(const std::function<void(CaseResult&)>& change,
                                 const CaseResult& baseline = make_result("a")) {
  CaseResult candidate = baseline;
  change(candidate);
  return compare_runs({make_run({baseline})}, make_run({candidate}));
}

TEST(StoredComparison, IgnoresEarlierResultsOfAnotherDevice) {
  std::vector history{make_noisy_run(1, 1), make_noisy_run(2, 1)};
  history.front().devices.front().name = "replaced";
  EXPECT_EQ(compare_runs(history, make_noisy_run(3, 2)).verdict, Verdict::slower);
}

TEST(StoredComparison, AChangedKernelNeedsACheckOfEachOutputIfOldHasNoHashes) {
  const ComparedCase compared = compare_with_change([](CaseResult& result) {
    result.source_hash = "changed";
    result.buffers = {{.name = "unchecked", .output_hash = "1"}};
  });
  EXPECT_EQ(compared.verdict, Verdict::not_compared);
}

TEST(StoredComparison, BlamesTheCodeOnlyForWhatTheMachineDoesNotExplain) {
  for (uint64_t seed = 0; seed < 40; seed += 2) {
    const std::vector history{make_noisy_run(seed, 1)};
    EXPECT_EQ(compare_runs(history, make_noisy_run(seed + 1, 2)).verdict, Verdict::slower);
    EXPECT_EQ(compare_runs(history, make_noisy_run(seed + 1, 2, 0.5)).verdict, Verdict::slower);
    EXPECT_EQ(compare_runs(history, make_noisy_run(seed + 1, 1, 0.5)).verdict,
              Verdict::inconclusive);
    EXPECT_EQ(compare_runs(history, make_noisy_run(seed + 1, 0.5)).verdict, Verdict::faster);
    EXPECT_EQ(compare_runs(history, make_noisy_run(seed + 1, 1, 0.1)).verdict, Verdict::slower);
  }
}

TEST(StoredComparison, DoesNotCompareACaseThatDropsAnUncheckedOutput) {
  CaseResult baseline = make_result("a");
  baseline.buffers.push_back({"z", "float", 8, false, "", "output of z"});
  const clbench::Run candidate = make_run({make_result("a")});
  const ComparedCase compared = compare_runs({make_run({baseline})}, candidate);
  EXPECT_EQ(compared.verdict, Verdict::not_compared);
  EXPECT_TRUE(compared.is_regression);

  Comparison accepting{.is_accepted = [](const std::string& /*id*/) { return true; }};
  compare_stored(std::vector{make_run({baseline})}, candidate, false, accepting);
  EXPECT_FALSE(accepting.fails());
}

TEST(StoredComparison, TakesTheLatestVersionAsTheBaseline) {
  const std::vector history{make_noisy_run(1, 10), make_noisy_run(2, 10), make_noisy_run(3, 10),
                            make_noisy_run(4, 1), make_noisy_run(5, 1)};
  EXPECT_EQ(compare_runs(history, make_noisy_run(6, 10)).verdict, Verdict::slower);
  EXPECT_EQ(compare_runs(history, make_noisy_run(6, 1)).verdict, Verdict::same);
}

TEST(StoredComparison, WidensItsMarginForANoisyHistory) {
  std::vector<clbench::Run> history;
  for (uint64_t seed = 0; seed < 6; ++seed)
    history.push_back(make_noisy_run(seed, seed % 2 == 0 ? 1.4 : 1));
  EXPECT_EQ(compare_runs(history, make_noisy_run(9, 1.5)).verdict, Verdict::inconclusive);
  EXPECT_EQ(compare_runs({history.back()}, make_noisy_run(9, 1.5)).verdict, Verdict::slower);
}

TEST(StoredComparison, CatchesALargeSlowdownFromOneSample) {
  EXPECT_EQ(compare_with_change([](CaseResult& result) { result.samples_ns = {1e7}; }).verdict,
            Verdict::slower);
}

TEST(StoredComparison, AllowsForASharedCacheOnlyIfItIsHot) {
  CaseResult baseline = make_result("a", Status::passed, 1e5);
  baseline.device_bytes = 8 << 20;
  const auto get_verdict = [&](double time_ns) {
    return compare_with_change(
               [=](CaseResult& result) { result.samples_ns = Samples(10, time_ns); }, baseline)
        .verdict;
  };
  EXPECT_EQ(get_verdict(3e5), Verdict::slower);
  baseline.settings.cache = CacheMode::hot;
  EXPECT_EQ(get_verdict(3e5), Verdict::inconclusive);
  EXPECT_EQ(get_verdict(6e5), Verdict::slower);
}

TEST(StoredComparison, DoesNotCompareDifferentWork) {
  using enum NotComparedCause;
  CaseResult baseline = make_result("a");
  baseline.work.items = 8;
  baseline.clock = ClockSource::device;
  const auto get_cause = [&](const std::function<void(CaseResult&)>& change) {
    return compare_with_change(change, baseline).cause;
  };
  EXPECT_EQ(get_cause([](CaseResult& result) { result.work.items = 4; }), different_work);
  EXPECT_EQ(get_cause([](CaseResult& result) { result.buffers[0].scalar_count = 4; }),
            different_work);
  EXPECT_EQ(get_cause([](CaseResult& result) { result.buffers[0].input_hash = "zeros"; }),
            different_work);
  EXPECT_EQ(get_cause([](CaseResult& result) { result.buffers[1].is_scratch = true; }),
            different_work);
  EXPECT_EQ(get_cause([](CaseResult& result) { result.clock = ClockSource::host; }),
            different_clocks);
  EXPECT_EQ(get_cause([](CaseResult& result) {
              result.buffers.push_back({"table", "int", 4, false, "new"});
            }),
            std::nullopt);
}

TEST(StoredComparison, TrustsOtherOutputsOnlyIfTheyPassedTheSameCheck) {
  const auto change_output = [](CaseResult& result) {
    result.buffers[1].output_hash = "rounded";
    result.source_hash = "edited";
  };
  EXPECT_EQ(compare_with_change(change_output).verdict, Verdict::same);
  EXPECT_EQ(compare_with_change(change_output, make_result("a", Status::unchecked)).verdict,
            Verdict::not_compared);
  const std::vector<std::function<void(CaseResult&)>> weakenings{
      [](CaseResult& result) { result.buffers[1].expected_hash = "edited"; },
      [](CaseResult& result) { result.buffers[1].expected_hash = ""; },
      [](CaseResult& result) { result.checks[0].tolerance.rel = 0.5; }};
  for (const auto& weaken_check : weakenings) {
    const ComparedCase compared = compare_with_change([&](CaseResult& result) {
      change_output(result);
      weaken_check(result);
    });
    EXPECT_EQ(compared.cause, NotComparedCause::unverified_outputs);
  }
}

TEST(StoredComparison, DoesNotTakeACaseAsNewIfOldIsIncomplete) {
  clbench::Run baseline = make_run({});
  EXPECT_EQ(compare_runs({baseline}, make_run({make_result("a")})).verdict, Verdict::added);
  baseline.interrupted = true;
  EXPECT_EQ(compare_runs({baseline}, make_run({make_result("a")})).cause,
            NotComparedCause::old_incomplete);
}

}  // namespace

}  // namespace clbench
