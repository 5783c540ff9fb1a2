#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/fake_driver.hpp"
#include "runner/interleaved_runner.hpp"
#include "runner/runner_fixture.hpp"
#include "support.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

class SecondSeed : public RunnerFixture {
 protected:
  SecondSeed() {
    machine.kernels["cached"] = [](FakeRun& run) { run.buffers[1].fill_bits(2); };
  }

  // Each element of x is the seed, and `generate_expected` computes y from x.
  template <class Generator>
  CaseTask make_seeded_task(const std::string& kernel, Generator generate_expected) {
    CaseTask task = make_task(plan);
    task.make_plan = [=, this](const Settings& seeded) {
      Plan seeded_plan = make_doubling_plan(kernel);
      const LazyArray input = make_constant_array(Scalar::i32, element_count, seeded.seed);
      for (Buffer& buffer : seeded_plan.buffers) buffer.count = element_count;
      seeded_plan.buffers[0].initial_values = input;
      seeded_plan.buffers[1].expected = {
          make_lazy_array("expected", Scalar::i32, element_count, {input}, generate_expected)};
      if (!is_formula) seeded_plan.buffers[1].expected = expected_output;
      return seeded_plan;
    };
    return task;
  }

  static void generate_doubled(Array& out, const ArrayList& inputs) {
    out.fill_bits(2 * uint64_t(inputs[0]->as<int>()[0]));
  }

  Outcome<InterleavedResult> compare_with_cached_kernel() {
    DevicePool pool(driver, machine.devices, monitor, 1 << 30);
    return measure_interleaved(pool,
                               std::array{make_seeded_task("kernel", generate_doubled),
                                          make_seeded_task("cached", generate_doubled)},
                               {});
  }

  size_t element_count = 4;
  bool is_formula = true;
  std::optional<ExpectedOutputSpec> expected_output;  // unless is_formula
};

TEST_F(SecondSeed, FindsAResultThatIgnoresTheInputs) {
  EXPECT_EQ(run_task(make_seeded_task("kernel", generate_doubled)).result.status, Status::passed);
  const CaseResult result = run_task(make_seeded_task("cached", generate_doubled)).result;
  EXPECT_THAT(result.message, testing::StartsWith("with seed 2: 4 of 4"));
  EXPECT_FALSE(result.time);
}

TEST_F(SecondSeed, IsNotRunWithoutSeededInputs) {
  settings.check_only = true;
  run_plan();
  EXPECT_EQ(machine.launch_log.size(), 3);  // one for each poison
}

TEST_F(SecondSeed, DoesNotApplyFixedExpectedValues) {
  is_formula = false;
  expected_output = {make_int_list({2, 2, 2, 2})};
  EXPECT_EQ(run_task(make_seeded_task("kernel", generate_doubled)).result.status, Status::passed);
}

TEST_F(SecondSeed, NotesAFormulaThatIsUndefinedThere) {
  const CaseResult result =
      run_task(make_seeded_task("kernel", [](Array& out, const ArrayList& inputs) {
        if (inputs[0]->as<int>()[0] == 2) throw_input_error("division by zero");
        generate_doubled(out, inputs);
      })).result;
  EXPECT_EQ(result.status, Status::passed);
  EXPECT_THAT(result.notes, ElementsAre("not checked with seed 2: division by zero"));
}

TEST_F(SecondSeed, SkipsAnExpensiveCheckUnlessTheProgramHasVariables) {
  element_count = 1 << 15;
  settings.check_only = true;
  const CaseTask task = make_seeded_task("cached", generate_doubled);
  DevicePool pool(driver, machine.devices, monitor, 1 << 30);
  pool.open_device(0).value().second_seed_budget.remaining = -std::chrono::hours(1);
  EXPECT_THAT(run_case(pool, task).result.notes, ElementsAre(HasSubstr("--soak 2")));
  machine.has_program_variables = true;
  EXPECT_EQ(run_case(pool, task).result.status, Status::wrong);
}

TEST_F(SecondSeed, ChecksASampleOfAFormulaBeyondTheBudget) {
  element_count = 1 << 15;
  settings.check_only = true;
  size_t sample_size = 0;
  DevicePool pool(driver, machine.devices, monitor, 1 << 30);
  pool.open_device(0).value().second_seed_budget.remaining = -std::chrono::hours(1);
  const auto run_with_formula = [&](const std::string& kernel) {
    CaseTask task = make_seeded_task(kernel, generate_doubled);
    task.make_plan = [&, make_plan = task.make_plan](const Settings& seeded) {
      Plan seeded_plan = make_plan(seeded);
      seeded_plan.buffers[1].expected->make_sample = [&, seeded](const LazyArray& indexes) {
        sample_size = indexes.size;
        return ExpectedOutputSpec{
            .values = make_constant_array(Scalar::i32, indexes.size, 2 * seeded.seed),
            .indexes = indexes,
            .is_sampled = true};
      };
      return seeded_plan;
    };
    return run_case(pool, task).result;
  };
  const CaseResult result = run_with_formula("kernel");
  EXPECT_EQ(result.status, Status::passed);
  EXPECT_TRUE(result.notes.empty());
  EXPECT_EQ(sample_size, 1024);
  EXPECT_THAT(run_with_formula("cached").message, testing::StartsWith("with seed 2: 1024 of 1024"));
}

TEST_F(SecondSeed, ChecksNewInTheGate) {
  const auto outcome = compare_with_cached_kernel();
  ASSERT_FALSE(outcome);
  EXPECT_THAT(outcome.error().message, testing::StartsWith("with seed 2: "));
  EXPECT_EQ(monitor.active_case_index, 1);
}

TEST_F(SecondSeed, ComparesUncheckedOutputsInTheGate) {
  is_formula = false;
  const Agreement agreement = compare_with_cached_kernel().value().agreement;
  EXPECT_EQ(agreement.kind, Agreement::Kind::different_outputs);
  EXPECT_THAT(agreement.message, testing::StartsWith("with seed 2: "));
}

}  // namespace
}  // namespace clbench
