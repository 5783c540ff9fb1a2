#include <array>

#include "data/type.hpp"
#include "results/interleaved.hpp"
#include "runner/device_pool.hpp"
#include "runner/fake_driver.hpp"
#include "runner/interleaved_runner.hpp"
#include "runner/runner_fixture.hpp"
#include "support.hpp"

namespace clbench {
namespace {

class InterleavedRunner : public RunnerFixture {
 protected:
  InterleavedRunner() {
    machine.kernels["new"] = double_input;
    plan.buffers[1].expected.reset();
    new_plan.buffers[1].expected.reset();
  }

  InterleavedResult measure_pair() {
    DevicePool pool(driver, machine.devices, monitor, 1 << 30);
    return measure_interleaved(pool, std::array{make_task(plan), make_task(new_plan)}, {}).value();
  }

  Plan new_plan = make_doubling_plan("new");
};

TEST_F(InterleavedRunner, TakesEnoughPairsWhateverTheSettings) {
  const InterleavedResult result = measure_pair();
  EXPECT_EQ(result.agreement.kind, Agreement::Kind::same_outputs);
  EXPECT_EQ(result.results[0].samples_ns.size(), RegressionTest().get_min_round_count());
  EXPECT_EQ(result.results[1].samples_ns.size(), RegressionTest().get_min_round_count());
}

TEST_F(InterleavedRunner, ComparesOutputsThatHaveNoCheck) {
  machine.kernels["new"] = [](FakeRun& /*run*/) {};
  new_plan.buffers.push_back(
      {.name = "unused", .type = {Scalar::i32}, .count = 1, .initial_values = make_int_list({0})});
  EXPECT_EQ(measure_pair().agreement.kind, Agreement::Kind::different_outputs);
}

TEST_F(InterleavedRunner, IgnoresAScratchBuffer) {
  plan.buffers.push_back({.name = "partial", .type = {Scalar::i32}, .count = 1});
  new_plan.buffers.push_back({.name = "partial", .type = {Scalar::i32}, .count = 2});
  const InterleavedResult result = measure_pair();
  EXPECT_EQ(result.agreement.kind, Agreement::Kind::different_work);
  EXPECT_FALSE(result.results[1].time);
  new_plan.buffers.back().is_scratch = true;
  EXPECT_EQ(measure_pair().agreement.kind, Agreement::Kind::unverified);
  plan.buffers.back().is_scratch = true;
  EXPECT_EQ(measure_pair().agreement.kind, Agreement::Kind::same_outputs);
}

TEST_F(InterleavedRunner, DoesNotBlameNewForOutputsThatVaryInOld) {
  machine.kernels["kernel"] = [](FakeRun& run) { run.buffers[1].fill_bits(run.run_index); };
  const Agreement agreement = measure_pair().agreement;
  EXPECT_EQ(agreement.kind, Agreement::Kind::unverified);
  EXPECT_THAT(agreement.message, HasSubstr("from one run of OLD to the next"));
}

}  // namespace

}  // namespace clbench
