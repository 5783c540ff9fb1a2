#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

constexpr const char* step_test_buffers =
    R"("a": {"type": "int", "count": 4}, "b": {"type": "int", "count": 4}, "c": {"type": "char", "count": 4})";

TEST(StepPlanner, ALoopEvaluatesItsBodyAfterTheSuiteIsDestroyed) {
  const Plan plan = plan_first_case(make_kernel_benchmark(
      step_test_buffers,
      R"json({"repeat": 9, "as": "t", "swap": [["b", "a"]], "until_zero": "c", "steps": [{"kernel": "k", "global": "t + len(a)"}]})json"));
  const Loop& loop = std::get<Loop>(plan.steps[0]);
  EXPECT_EQ(loop.iteration_count, 9);
  EXPECT_THAT(loop.swaps, ElementsAre(testing::Pair(1, 0)));
  EXPECT_EQ(loop.until_zero, 2);
  const Launch launch = std::get<Launch>(loop.make_body(5).at(0));
  EXPECT_THAT(launch.global, ElementsAre(9));
}

TEST(StepPlanner, ErrorsNameTheLocationAndTheFix) {
  const auto expect_step_error = [](const std::string& step, const std::string& token,
                                    const std::string& message) {
    expect_located_error(
        make_kernel_benchmark(step_test_buffers, R"({"kernel": "k", "global": 1}, )" + step), token,
        message);
  };
  expect_step_error(R"({"kernel": "k", "global": 4, "local": [2, 2]})", "[2",
                    R"("local" has 2 dimensions, but "global" has 1)");
  expect_step_error(R"({"repeat": 1, "steps": [{"fill": "c", "value": 300}]})", "300",
                    "300 does not fit in char");
  expect_step_error(R"({"repeat": 1, "swap": [["a", "c"]], "steps": []})", R"(["a")",
                    "'a' and 'c' need the same type and size to be swapped");
  expect_step_error(
      R"({"copy": "a", "to": "c"})", R"("c")",
      "'a' has 4 of int, but 'c' has 4 of char; a copy needs the same scalar type and size");
  expect_step_error(R"({"copy": "a", "to": "a"})", R"("a")", "'a' is also the source");
  expect_step_error(
      R"({"kernel": "k", "global": 1, "args": [{"buffer": "a", "offset": 2, "count": 3}]})", "3",
      "the sub-buffer ends at element 5, but 'a' has 4");
}

}  // namespace
}  // namespace clbench
