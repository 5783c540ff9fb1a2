#include <algorithm>

#include "plan/plan.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(WorkloadPlan, UsesTheSuitesInitialValues) {
  const Plan plan =
      plan_first_case(R"({"workload": "scan", "buffers": {"a": {"init": [3, 1, 2]}}})");
  const auto input = std::ranges::find(plan.buffers, "a", &Buffer::name);
  ASSERT_NE(input, plan.buffers.end());
  EXPECT_THAT(generate_doubles(input->initial_values), ElementsAre(3, 1, 2));
}

TEST(WorkloadPlan, RejectsUnknownParametersAndAnInitOfAnOutput) {
  expect_located_error(R"({"workload": "scan", "params": {"typ": "int"}})", R"("typ")",
                       "scan has no parameter 'typ'; did you mean 'type'?");
  expect_located_error(R"({"workload": "scan", "buffers": {"out": {"init": 0}}})", R"("out")",
                       R"('out' is an output; remove its "init")");
}

}  // namespace
}  // namespace clbench
