#include <cstddef>
#include <string>
#include <variant>

#include "data/number.hpp"
#include "plan/steps.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

std::string make_read_back_benchmark(const std::string& step) {
  return make_kernel_benchmark(
      R"("a": {"type": "int2", "count": 2}, "picture": {"type": "int", "image": [2]})",
      R"({"kernel": "k", "global": 1}, )" + step);
}

Step plan_read_back_step(const std::string& step) {
  return plan_first_case(make_read_back_benchmark(step)).steps.at(1);
}

// a[index] is `base` + index.
Steps resolve_with_values(const Step& step, int base) {
  return std::get<DeferredStep>(step).make_steps([&](size_t /*buffer_index*/, size_t scalar_index) {
    return Number(base + int(scalar_index));
  });
}

TEST(ReadBack, GivesSizesAndArguments) {
  const Step step = plan_read_back_step(
      R"({"kernel": "k", "global": "2 * a[0]", "args": ["a", {"int": "a[3]"}, {"buffer": "a", "count": "a[0]"}]})");
  const Launch launch = std::get<Launch>(resolve_with_values(step, 2).at(0));
  EXPECT_THAT(launch.global, ElementsAre(4));
  EXPECT_EQ(std::get<NumberArgument>(launch.args[1]).values.at(0).to_double(), 5);
  EXPECT_EQ(std::get<BufferArgument>(launch.args[2]).range.value().count, 2);
  EXPECT_TRUE(resolve_with_values(step, 0).empty());
  EXPECT_THROW(resolve_with_values(step, -1), InputError);
}

TEST(ReadBack, AFalseConditionSkipsTheStepAndItsOtherReads) {
  const Step step = plan_read_back_step(
      R"({"if": "a[0] > 0", "repeat": "a[a[0] + 1]", "steps": [{"fill": "a", "value": 0}]})");
  EXPECT_TRUE(resolve_with_values(step, -7).empty());
  EXPECT_EQ(std::get<Loop>(resolve_with_values(step, 2).at(0)).iteration_count, 5);
  EXPECT_THAT(capture_error_message([&] { resolve_with_values(step, 3); }),
              HasSubstr("the index 4 is outside 'a', which has 4 values"));
}

TEST(ReadBack, AConditionThatReadsNothingIsDecidedInThePlan) {
  const Loop loop = std::get<Loop>(plan_read_back_step(
      R"({"repeat": 2, "as": "t", "steps": [{"if": "t > 0 && a[0]", "kernel": "k", "global": "t"}, {"if": "t == 0", "fill": "a", "value": 1}]})"));
  EXPECT_EQ(std::get<Loop>(loop.make_body(0).at(0)).iteration_count, 0);
  EXPECT_TRUE(std::holds_alternative<Fill>(loop.make_body(0).at(1)));
  EXPECT_TRUE(std::holds_alternative<DeferredStep>(loop.make_body(1).at(0)));
}

TEST(ReadBack, MistakesAreFoundBeforeTheRun) {
  expect_located_error(make_read_back_benchmark(R"({"if": "aa[0]", "fill": "a", "value": 0})"),
                       R"("aa[)", "unknown buffer 'aa'; did you mean 'a'?");
  expect_located_error(make_read_back_benchmark(R"({"kernel": "k", "global": "picture[0]"})"),
                       R"("picture[)", "'picture' is an image; use a buffer");
  expect_located_error(
      make_read_back_benchmark(R"({"if": "a[0]", "fill": "a", "value": 4294967296})"), "4294967296",
      "4294967296 does not fit in int");
}

}  // namespace
}  // namespace clbench
