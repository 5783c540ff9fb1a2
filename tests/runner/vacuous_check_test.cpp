#include <cstddef>

#include "data/comparator.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "results/case_failure.hpp"
#include "results/result.hpp"
#include "runner/case_runner.hpp"
#include "runner/runner_fixture.hpp"
#include "support.hpp"

namespace clbench {
namespace {

using VacuousCheck = RunnerFixture;

TEST_F(VacuousCheck, ATooLooseToleranceFails) {
  plan.buffers[1].initial_values = make_int_list({1, 1, 1, 1});
  plan.buffers[1].expected = {make_int_list({2, 4, 6, 8}),
                              {.rule = Tolerance::Rule::absolute_relative, .abs = 100}};
  const CaseResult result = run_plan();
  EXPECT_EQ(result.status, Status::unchecked);
  EXPECT_TRUE(has_failed(result));
  EXPECT_THAT(result.message, HasSubstr("the initial values of 'y' would pass"));
}

TEST_F(VacuousCheck, AToleranceThatAcceptsBothPoisonsFails) {
  plan.buffers[1].expected = {make_int_list({2, 4, 6, 8}),
                              {.rule = Tolerance::Rule::absolute_relative, .abs = 1e10}};
  EXPECT_THAT(run_plan().message, HasSubstr("any values of 'y' would pass"));
}

TEST_F(VacuousCheck, ExpectingTheInitialValuesFailsExceptInAWorkload) {
  plan.buffers[1].initial_values = make_int_list({2, 4, 6, 8});
  EXPECT_THAT(run_plan().message, HasSubstr("the initial values of 'y' equal its expected values"));
  CaseTask task = make_task(plan);
  task.identity.workload = "sort";
  EXPECT_EQ(run_task(task).result.status, Status::passed);
}

TEST_F(VacuousCheck, ExpectingTheValueOfAFillFails) {
  plan.buffers[0].initial_values = make_int_list({0, 0, 0, 0});
  plan.buffers[1].expected = {make_int_list({0, 0, 0, 0})};
  EXPECT_EQ(run_plan().status, Status::passed);
  plan.steps.insert(plan.steps.begin(), Fill{1, 0});
  EXPECT_EQ(run_plan().status, Status::unchecked);
}

TEST_F(VacuousCheck, FollowsTheSwapsOfALoop) {
  plan.buffers[0].initial_values = make_int_list({0, 0, 0, 0});
  plan.buffers[1].expected = {make_int_list({0, 0, 0, 0})};
  const Loop loop{.iteration_count = 1,
                  .make_body = [](size_t /*iteration*/) { return Steps(); },
                  .swaps = {{0, 1}}};
  plan.steps.insert(plan.steps.begin(), loop);
  EXPECT_EQ(run_plan().status, Status::unchecked);
  plan.steps.insert(plan.steps.begin(), loop);
  EXPECT_EQ(run_plan().status, Status::passed);
}

TEST_F(VacuousCheck, OneMeaningfulCheckIsEnough) {
  plan.buffers[0].expected = {make_int_list({1, 2, 3, 4})};
  EXPECT_EQ(run_plan().status, Status::passed);
}

TEST_F(VacuousCheck, ACaseWithoutChecksDoesNotFail) {
  plan.buffers[1].expected.reset();
  EXPECT_FALSE(has_failed(run_plan()));
}

}  // namespace
}  // namespace clbench
