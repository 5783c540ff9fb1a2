#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "runner/fake_driver.hpp"
#include "runner/runner_fixture.hpp"
#include "support.hpp"

namespace clbench {
namespace {

class UnorderedChecks : public RunnerFixture {
 protected:
  // Adds the buffer z, which has no "expect", and the predicate y[i] > z[i].
  void add_predicate() {
    plan.buffers.push_back({.name = "z", .type = {Scalar::i32}, .count = 4});
    const LazyArray placeholder = make_constant_array(Scalar::i32, 0, 0);
    const auto evaluate = [](const ArrayList& arrays, size_t count) {
      std::vector<uint8_t> holds;
      for (size_t index = 0; index < count; ++index)
        holds.push_back(arrays[0]->as<int>()[index] > arrays[1]->as<int>()[index] ? 1 : 0);
      return holds;
    };
    plan.buffers[1].expected = {.predicate = Predicate{.inputs = {placeholder, placeholder},
                                                       .outputs = {{0, "y"}, {1, "z"}},
                                                       .evaluate = evaluate}};
  }
};

TEST_F(UnorderedChecks, EachSampleMayHaveAnotherOrderButNoOtherElement) {
  plan.buffers[1].expected->any_order.emplace();
  const auto run_with_defect_at = [&](size_t wrong_run_index) {
    return run_plan([=](FakeRun& run) {
      const auto values = run.buffers[1].as<int>();
      std::ranges::rotate(values, values.begin() + int(run.run_index % 4));
      if (run.run_index == wrong_run_index) values[0] = values[1];
    });
  };
  EXPECT_EQ(run_with_defect_at(1000).status, Status::passed);
  const CaseResult result = run_with_defect_at(5);
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_THAT(result.message, HasSubstr("a later one was not"));
}

TEST_F(UnorderedChecks, APermutationOfTheInitialValuesProvesNothing) {
  plan.buffers[1].expected->any_order.emplace();
  plan.buffers[1].initial_values = make_int_list({8, 6, 4, 2});
  EXPECT_EQ(run_plan().status, Status::unchecked);
}

TEST_F(UnorderedChecks, APredicateIsCheckedAgainIfAnotherBufferThatItReadsChanges) {
  add_predicate();
  const auto run_with_defect_at = [&](size_t wrong_run_index) {
    return run_plan(
        [=](FakeRun& run) { run.buffers[2].fill_bits(run.run_index == wrong_run_index ? 3 : 0); });
  };
  EXPECT_EQ(run_with_defect_at(1000).status, Status::passed);
  EXPECT_THAT(run_with_defect_at(5).message,
              HasSubstr("the predicate of 'y' is false for 1 of 4 values of i"));
}

}  // namespace
}  // namespace clbench
