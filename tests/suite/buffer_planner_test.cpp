#include "plan/plan.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(BufferPlanner, ABufferMayDependOnALaterOne) {
  const Plan plan = plan_first_case(make_kernel_benchmark(
      R"json("y": {"type": "int", "count": "len(x)", "init": {"formula": "2 * x[i]"}, "scratch": true}, "x": {"type": "int", "init": [1, 2, 3]})json"));
  EXPECT_THAT(generate_doubles(plan.buffers[0].initial_values), ElementsAre(2, 4, 6));
  EXPECT_TRUE(plan.buffers[0].is_scratch);
  EXPECT_FALSE(plan.buffers[1].is_scratch);
}

TEST(BufferPlanner, RejectsCyclesAndReadOnlyBuffersWithoutInit) {
  expect_located_error(make_kernel_benchmark(R"json("x": {"type": "int", "count": "len(x)"})json"),
                       R"("len)", "the length of 'x' depends on itself");
  expect_located_error(
      make_kernel_benchmark(R"("x": {"type": "int", "count": 1, "access": "read"})"), R"("read")",
      R"(a read-only buffer needs an "init")");
}

}  // namespace
}  // namespace clbench
