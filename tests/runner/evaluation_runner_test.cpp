#include <chrono>
#include <cstddef>
#include <functional>

#include "plan/status.hpp"
#include "results/result.hpp"
#include "runner/device_pool.hpp"
#include "runner/evaluation_runner.hpp"
#include "runner/fake_driver.hpp"
#include "runner/runner_fixture.hpp"
#include "support.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

class EvaluationRunnerTest : public RunnerFixture {
 protected:
  CaseResult evaluate_kernel(Nanoseconds best_time,
                             const std::function<void(FakeRun&)>& alter_run) {
    machine.kernels["kernel"] = [=](FakeRun& run) {
      double_input(run);
      alter_run(run);
    };
    DevicePool pool(driver, machine.devices, monitor, 1 << 30);
    return EvaluationRunner().evaluate_case(pool, make_task(plan), best_time).result;
  }

  size_t count_samples(Seconds best_time, Seconds time) {
    return evaluate_kernel(best_time, [=](FakeRun& run) { run.timing.duration = time; })
        .samples_ns.size();
  }
};

TEST_F(EvaluationRunnerTest, TakesFewerSamplesTheMoreClearlyACaseHasLost) {
  settings.samples = 0;
  EXPECT_EQ(count_samples(Seconds(0), Seconds(1)), 7);
  EXPECT_EQ(count_samples(Seconds(1), Seconds(1.2)), 7);
  EXPECT_EQ(count_samples(Seconds(1), Seconds(1.5)), 3);
  EXPECT_EQ(count_samples(Seconds(1), Seconds(2.5)), 2);
  EXPECT_EQ(count_samples(Seconds(1), Seconds(4)), 1);
  EXPECT_EQ(count_samples(Seconds(1e-4), Seconds(1e-2)),
            2);  // a scheduling delay could explain one
}

TEST_F(EvaluationRunnerTest, KeepsSamplingAfterOneSlowSample) {
  const CaseResult result = evaluate_kernel(std::chrono::microseconds(100), [](FakeRun& run) {
    if (run.run_index == 2) run.timing.duration *= 50;
  });
  EXPECT_EQ(result.samples_ns.size(), settings.samples);
}

TEST_F(EvaluationRunnerTest, VerifiesOnlyANewBestCaseAgain) {
  settings.samples = 2;
  const auto fail_after_samples = [](FakeRun& run) {
    run.timing.duration = Seconds(1);
    if (run.run_index == 4) run.buffers[1].fill_bits(0);
  };
  EXPECT_EQ(evaluate_kernel(Seconds(2), fail_after_samples).status, Status::wrong);
  machine.launch_log.clear();
  evaluate_kernel(Seconds(0.9), [](FakeRun& run) { run.timing.duration = Seconds(1); });
  EXPECT_EQ(machine.launch_log.size(), 4);
}

TEST_F(EvaluationRunnerTest, ChecksEachSample) {
  const CaseResult result = evaluate_kernel({}, [](FakeRun& run) {
    if (run.run_index == 4) run.buffers[1].fill_bits(0);
  });
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_FALSE(result.time);
}

}  // namespace
}  // namespace clbench
