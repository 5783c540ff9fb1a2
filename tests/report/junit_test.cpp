#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "plan/status.hpp"
#include "report/formats.hpp"
#include "report_fixtures.hpp"
#include "results/comparison.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::HasSubstr;

TEST(JunitReport, CountsFailuresSkipsAndAnIncompleteRun) {
  auto run =
      make_run({make_passed_case("a"), make_untimed_case("b", Status::wrong, "first\nsecond"),
                make_untimed_case("c", Status::skipped, "too large")});
  run.interrupted = true;
  const std::string xml = format_junit_report({.run = &run});
  EXPECT_THAT(xml, HasSubstr(R"(tests="4" failures="1" errors="1" skipped="1")"));
  EXPECT_THAT(xml,
              HasSubstr(R"(<failure type="wrong" message="first">first&#10;second</failure>)"));
  EXPECT_THAT(xml, HasSubstr(R"(<skipped message="too large">)"));
  EXPECT_THAT(xml, HasSubstr(R"(<error type="incomplete")"));
}

TEST(JunitReport, ARegressionIsAFailure) {
  const Comparison comparison = make_regressed_comparison("a");
  EXPECT_THAT(format_junit_report({.comparison = &comparison}),
              HasSubstr(R"(<failure type="slower" message="slower: 2.000 times)"));
}

TEST(JunitReport, FailedConfigurationsFailOnlyASearchWithoutAWinner) {
  auto run = make_tuning_run();
  EXPECT_EQ(count_occurrences(format_junit_report({.run = &run}), "<failure"), 0);
  run.tuning_results.clear();
  EXPECT_EQ(count_occurrences(format_junit_report({.run = &run}), "<failure"), 3);
}

}  // namespace
}  // namespace clbench::report_fixtures
