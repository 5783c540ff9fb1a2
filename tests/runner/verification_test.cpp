#include <algorithm>
#include <cstddef>
#include <ranges>
#include <string>

#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "plan/status.hpp"
#include "runner/fake_driver.hpp"
#include "runner/runner_fixture.hpp"
#include "runner/verification.hpp"
#include "support.hpp"

namespace clbench {
namespace {

using Verification = RunnerFixture;

TEST_F(Verification, PassesOnlyIfValuesWereCompared) {
  EXPECT_EQ(run_plan().status, Status::passed);
  plan.buffers[1].expected.reset();
  EXPECT_EQ(run_plan().status, Status::unchecked);
  EXPECT_EQ(VerificationResult{.checks = {{"y"}}}.get_status(), Status::unchecked);
}

TEST_F(Verification, ReportsAMismatchWithoutATime) {
  const CaseResult result = run_plan([](FakeRun& run) { run.buffers[1].set(2, 7); });
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_THAT(result.message, HasSubstr("y[2]: got 7, expected 6"));
  EXPECT_EQ(result.checks.at(0).stats.mismatch_count, 1);
  EXPECT_FALSE(result.time);
  EXPECT_EQ(machine.cache_flush_count, 0);
}

TEST_F(Verification, RunsAgainIfThePoisonIsAnExpectedValue) {
  plan.buffers[1].expected = {
      make_constant_array(Scalar::i32, 4, int(get_poison_bits(Poison::first, Scalar::i32)))};
  machine.kernels["kernel"] = [](FakeRun& /*run*/) {};
  const CaseResult result = run_task(make_task(plan)).result;
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_THAT(result.message, HasSubstr("4 never written"));
}

TEST_F(Verification, FindsAnUnwrittenElementOutsideTheSample) {
  plan.buffers[1].expected = {.values = make_int_list({2}),
                              .indexes = make_constant_array(Scalar::u64, 1, 0),
                              .is_sampled = true};
  machine.kernels["kernel"] = [](FakeRun& run) {
    for (const size_t index : {0, 1, 3}) run.buffers[1].set(index, 2);
  };
  EXPECT_EQ(run_task(make_task(plan)).result.message, "y[2] was never written");
}

TEST_F(Verification, FailsIfAReadOnlyInputChanges) {
  const CaseResult result = run_plan([](FakeRun& run) { run.buffers[0].set(0, 9); });
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_THAT(result.message, HasSubstr("'x' was changed"));
}

TEST_F(Verification, AnOutOfBoundsWriteRequiresANewWorker) {
  machine.kernels["kernel"] = [](FakeRun& run) {
    double_input(run);
    run.out_of_bounds_writes = {"1 write outside 'y'"};
  };
  const CaseReport report = run_task(make_task(plan));
  EXPECT_EQ(report.result.status, Status::wrong);
  EXPECT_TRUE(report.requires_worker_restart);
}

TEST_F(Verification, RunsAUsersKernelFromBothPoisons) {
  // max(y, 2 * x) ignores the first poison, which is negative.
  machine.kernels["kernel"] = [](FakeRun& run) {
    for (auto [x, y] : std::views::zip(run.buffers[0].as<int>(), run.buffers[1].as<int>()))
      y = std::max(y, 2 * x);
  };
  EXPECT_THAT(run_task(make_task(plan)).result.message,
              HasSubstr("'y' is read before it is written"));
}

TEST_F(Verification, TellsAnAccumulationFromAnUnwrittenOutput) {
  plan.buffers[1].type = {Scalar::f32};
  plan.buffers[1].expected = {make_constant_array(Scalar::f32, 4, 1)};
  machine.kernels["kernel"] = [](FakeRun& run) {
    for (float& y : run.buffers[1].as<float>()) y += 1;
  };
  const std::string message = run_task(make_task(plan)).result.message;
  EXPECT_THAT(message, HasSubstr("'y' is read before it is written"));
  EXPECT_THAT(message, testing::Not(HasSubstr("never written")));
}

TEST_F(Verification, DoesNotTakeVaryingOutputsForAnUninitializedRead) {
  const CaseResult result =
      run_plan([](FakeRun& run) { run.buffers[1].fill_bits(100 + run.run_index); });
  EXPECT_THAT(result.message, testing::StartsWith("4 of 4 values"));
}

TEST_F(Verification, AFailedValidationPlanFailsTheCase) {
  Plan edge_plan = make_doubling_plan();
  edge_plan.label = "edge values";
  edge_plan.buffers[1].expected = {make_int_list({2, 4, 6, 9})};
  plan.validation_plans = {edge_plan};
  EXPECT_THAT(run_plan().message, testing::StartsWith("on edge values, 1 of 4"));
}

}  // namespace

}  // namespace clbench
