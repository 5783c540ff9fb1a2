#include <array>
#include <cstddef>

#include "data/comparator.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "runner/device_pool.hpp"
#include "runner/fake_driver.hpp"
#include "runner/interleaved_runner.hpp"
#include "runner/runner_fixture.hpp"
#include "support.hpp"

namespace clbench {
namespace {

using SampleVerification = RunnerFixture;

TEST_F(SampleVerification, FindsOneWrongSampleAtAnyIndex) {
  // Three runs verify the case, one warms up, and five are samples.
  for (size_t wrong_index = 1; wrong_index < 9; ++wrong_index) {
    const CaseResult result = run_plan([=](FakeRun& run) {
      if (run.run_index == wrong_index) run.buffers[1].set(0, 0);
    });
    EXPECT_EQ(result.status, Status::wrong);
    EXPECT_THAT(result.message, HasSubstr("suggests a race"));
    EXPECT_THAT(result.samples_ns, ElementsAre());
    EXPECT_EQ(result.checks.at(0).stats.mismatch_count, 1);
  }
}

TEST_F(SampleVerification, FindsOneWrongInterleavedSample) {
  machine.kernels["new"] = [](FakeRun& run) {
    if (run.run_index != 4) double_input(run);
  };
  DevicePool pool(driver, machine.devices, monitor, 1 << 30);
  const auto outcome = measure_interleaved(
      pool, std::array{make_task(plan), make_task(make_doubling_plan("new"))}, {});
  ASSERT_FALSE(outcome);
  EXPECT_EQ(outcome.error().status, Status::wrong);
  EXPECT_EQ(monitor.active_case_index, 1);
}

TEST_F(SampleVerification, DownloadsOnlyContentsThatAreNew) {
  plan.buffers.push_back(
      {.name = "sum",
       .type = {Scalar::i32},
       .count = 1,
       .expected = ExpectedOutputSpec{make_int_list({10}),
                                      {.rule = Tolerance::Rule::absolute_relative, .abs = 2}}});
  const CaseResult result =
      run_plan([](FakeRun& run) { run.buffers[2].fill_bits(10 + run.run_index % 2 * 2); });
  EXPECT_EQ(result.status, Status::passed);
  EXPECT_THAT(machine.download_log, ElementsAre("y", "sum", "sum"));
}

TEST_F(SampleVerification, FindsAnInputThatALaterRunChanges) {
  const CaseResult result = run_plan([](FakeRun& run) {
    if (run.run_index == 7) run.buffers[0].set(0, 9);
  });
  EXPECT_THAT(result.message, HasSubstr("'x' was changed"));
}

}  // namespace
}  // namespace clbench
