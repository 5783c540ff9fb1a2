#include <string>

#include <fmt/core.h>

#include "plan/plan.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

std::string make_checked_benchmark(const std::string& expect, const std::string& type = "int") {
  return make_kernel_benchmark(
      fmt::format(R"("y": {{"type": "{}", "count": 4, "expect": {}}})", type, expect));
}

TEST(CheckPlanner, AFormulaIsNotEvaluatedWhereItIsNotSelected) {
  const Plan plan = plan_first_case(
      make_checked_benchmark(R"({"formula": "12 % i + 1", "where": "i % 2", "order": "any"})"));
  const ExpectedOutputSpec& expected = plan.buffers[0].expected.value();
  EXPECT_THAT(generate_doubles(expected.any_order.value().selection), ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(generate_doubles(expected.values), ElementsAre(0, 1, 0, 1));
  EXPECT_FALSE(expected.is_complete());
}

TEST(CheckPlanner, AConditionCannotSplitAVector) {
  const Plan plan = plan_first_case(
      make_checked_benchmark(R"({"formula": "i", "where": "i < 3", "order": "any"})", "int2"));
  EXPECT_THAT(capture_error_message([&] { generate_doubles(plan.buffers[0].expected->values); }),
              HasSubstr(R"("where" differs between i = 2 and i = 3)"));
}

TEST(CheckPlanner, OnlyACountAllowsAShorterList) {
  const Plan plan =
      plan_first_case(make_checked_benchmark(R"({"values": [5, 6], "count": 2, "order": "any"})"));
  EXPECT_THAT(generate_doubles(plan.buffers[0].expected->values), ElementsAre(5, 6));
  expect_located_error(make_checked_benchmark(R"({"values": [5, 6], "order": "any"})"), "[5",
                       "this has 2 values, but 'y' needs 4 (4 of int)");
  expect_located_error(make_checked_benchmark(R"({"values": [5, 6], "count": 3, "order": "any"})"),
                       "3", "3 is over the limit of 2");
}

TEST(CheckPlanner, ErrorsNameTheFix) {
  expect_located_error(make_checked_benchmark(R"({"formula": "i", "where": "i"})"), R"("where")",
                       R"("where" needs "order": "any" beside it)");
  expect_located_error(
      make_checked_benchmark(R"({"values": "reference", "order": "any", "where": "i"})"), R"("i")",
      R"("where" needs a "formula" beside it, and no "count")");
  expect_located_error(make_checked_benchmark(R"x({"formula": "output(y, i)"})x"), R"("output)",
                       R"(output(y, ...) is only allowed in a "predicate")");
  expect_located_error(make_checked_benchmark(R"({"predicate": "i >= 0"})"), R"("i >=)",
                       "the predicate reads no output; y[i] is a value before the run, and "
                       "output(y, i) one after it");
}

}  // namespace
}  // namespace clbench
