#include <algorithm>
#include <array>
#include <expected>
#include <utility>

#include "data/lazy_array.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "results/result.hpp"
#include "runner/activity.hpp"
#include "runner/case_result.hpp"
#include "runner/case_runner.hpp"
#include "runner/fake_driver.hpp"
#include "runner/runner_fixture.hpp"
#include "runner/timing.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

using CaseRunner = RunnerFixture;

TEST(CaseResult, IsAFailureWithoutAVerification) {
  EXPECT_TRUE(is_failure(make_case_result({}, {.timing = TimingResult{{1}}}).status));
  EXPECT_TRUE(is_failure(make_failed_result({}, {Status::passed}).status));
}

TEST_F(CaseRunner, TimesOnlyTheOutputsAsDownloads) {
  const Phases phases = run_plan().phases.value_or(Phases());
  EXPECT_EQ(phases.upload, Nanoseconds(16));
  EXPECT_EQ(phases.download, Nanoseconds(16));
}

TEST_F(CaseRunner, CountsBothTransfersInTheSpeedup) {
  settings.cpu_baseline = true;
  plan.baseline = {"loop", {}, [](const ArrayList& /*inputs*/) { return [] {}; }};
  const CpuBaseline cpu = run_plan([](FakeRun& run) {
                            run.timing.duration = Nanoseconds(32);
                          }).cpu.value_or(CpuBaseline());
  EXPECT_GT(cpu.speedup, 0);
  EXPECT_DOUBLE_EQ(cpu.speedup_with_transfers, cpu.speedup / 2);
}

TEST_F(CaseRunner, FlushesTheCachesOnlyIfTheyAreCold) {
  run_plan();
  EXPECT_EQ(std::exchange(machine.cache_flush_count, 0), 6);  // with the warm-up
  settings.cache = CacheMode::hot;
  run_plan();
  EXPECT_EQ(machine.cache_flush_count, 0);
}

TEST_F(CaseRunner, KeepsExtraSamplesApartForAStoredResult) {
  CaseTask task = make_task(plan);
  task.is_stored = true;
  const CaseResult result = run_task(task).result;
  EXPECT_EQ(result.samples_ns.size(), 5);
  EXPECT_EQ(result.extra_samples_ns.size(), 5);
  ASSERT_EQ(result.buffers.size(), 2);
  EXPECT_EQ(result.buffers[1].output_hash, result.buffers[1].expected_hash);
}

TEST_F(CaseRunner, GivesEveryDriverCallATimeoutAndForwardsPrintfOnce) {
  run_plan();
  EXPECT_TRUE(std::ranges::contains(monitor.activities, Phase::downloading, &Activity::phase));
  for (const Activity& activity : monitor.activities) {
    const bool is_host_work =
        std::ranges::contains(std::array{Phase::planning, Phase::generating_inputs,
                                         Phase::computing_expected_values, Phase::checking},
                              activity.phase);
    EXPECT_TRUE(is_host_work || activity.timeout > Seconds()) << describe_activity(activity);
  }
  EXPECT_EQ(monitor.printf_forwarding_count, 1);
}

TEST_F(CaseRunner, KeepsTheLogOfAFailedBuild) {
  machine.build = [](const DeviceInfo& /*device*/, const Program& /*program*/) {
    return std::unexpected(
        CaseFailure{.status = Status::build_error, .message = "excerpt", .build_log = "whole log"});
  };
  const CaseResult result = run_plan();
  EXPECT_EQ(result.status, Status::build_error);
  EXPECT_EQ(result.build_log, "whole log");
}

TEST_F(CaseRunner, ASoakNamesTheSeedThatFails) {
  settings.soak = 5;
  CaseTask task = make_task(plan);
  task.make_plan = [&](const Settings& seeded) {
    if (seeded.seed == 4) plan.buffers[1].expected = {make_int_list({0, 0, 0, 0})};
    return plan;
  };
  const CaseResult result = run_task(task).result;
  EXPECT_THAT(result.message, testing::StartsWith("with seed 4: "));
  EXPECT_FALSE(result.time);
}

TEST_F(CaseRunner, RunsAReferenceOnTheCpuUnlessItCannotBuildThere) {
  machine.devices.push_back({.index = 1,
                             .name = "gpu",
                             .type = DeviceType::gpu,
                             .memory_bytes = 1 << 30,
                             .max_allocation_bytes = 1 << 30});
  machine.kernels["reference"] = double_input;
  plan.buffers[1].expected = ExpectedOutputSpec();
  plan.reference = {{}, {Launch{"reference"}}, "key"};
  EXPECT_EQ(run_plan().checks.at(0).reference_device, "fake");
  machine.build = [](const DeviceInfo& device, const Program& /*program*/) -> Outcome<BuildInfo> {
    if (device.type == DeviceType::cpu)
      return make_failure(Status::build_error, "vendor extension");
    return {};
  };
  const CaseResult result = run_plan();
  EXPECT_EQ(result.status, Status::passed);
  EXPECT_EQ(result.checks.at(0).reference_device, "gpu");
}

}  // namespace

}  // namespace clbench
