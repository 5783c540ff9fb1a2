#include "plan/case.hpp"
#include "suite/expand.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

TEST(KernelPlan, TheReferenceKeyCoversOnlyTheParametersThatTheReferenceUses) {
  const Suite suite = make_test_suite(R"({"source": "sum.cl", "params": {"n": [4, 8], "WG": [1, 2]},
      "let": {"size": "2 * n"}, "buffers": {"x": {"type": "int", "count": 4, "expect": "reference"}},
      "steps": [{"kernel": "k", "global": 4, "local": "WG"}],
      "reference": {"steps": [{"kernel": "r", "global": "size"}]}})");
  StringList keys;
  for (const Case& benchmark_case : expand_cases({suite}, {}))
    keys.push_back(plan_kernels(suite, benchmark_case).reference.value().cache_key);
  EXPECT_THAT(keys, ElementsAre(keys[0], keys[0], keys[2], keys[2]));
  EXPECT_NE(keys[0], keys[2]);
}

TEST(KernelPlan, ExpectReferenceNeedsAReference) {
  expect_located_error(
      make_kernel_benchmark(R"("x": {"type": "int", "count": 1, "expect": "reference"})"),
      R"("reference")",
      R"(the benchmark has no "reference"; add one with "python", "c", "command" or "steps")");
}

}  // namespace
}  // namespace clbench
