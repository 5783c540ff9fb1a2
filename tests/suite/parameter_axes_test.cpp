#include "plan/case.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/suite.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(ParameterAxes, AStringIsAnExpressionOnlyIfItsNamesAreKnown) {
  const Suite suite = make_test_suite(
      R"({"workload": "scan", "params": {"W": 2, "a": "W * 4", "b": "float", "c": "a-z!", "d": "pi"}})");
  const Benchmark& benchmark = suite.get_benchmarks()[0];
  const ParameterAxes axes(benchmark.scope, benchmark.spec->parameter_groups[0],
                           {{"W", {"3", "5"}}, {"unknown", {"1"}}});
  EXPECT_EQ(axes.get_value_count(0), 2);
  EXPECT_THAT(axes.get_overridden_names(), ElementsAre("W"));
  EXPECT_EQ(make_case_id("", axes.evaluate_params({1, 0, 0, 0, 0})),
            "/W=5/a=20/b=float/c=a-z!/d=pi");
}

TEST(ParameterAxes, RejectsAMixOfKnownAndUnknownNames) {
  expect_located_error(R"({"workload": "scan", "params": {"WG": 2, "n": "WG*WGG"}})", R"("WG*)",
                       "unknown name 'WGG'; did you mean 'WG'?");
}

}  // namespace
}  // namespace clbench
