#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "plan/status.hpp"
#include "report/formats.hpp"
#include "report_fixtures.hpp"
#include "results/comparison.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::HasSubstr;

TEST(GbenchReport, OmitsCasesWithoutATime) {
  const auto run = make_run({make_untimed_case("a", Status::wrong, ""), make_passed_case("b")});
  const auto benchmarks =
      nlohmann::json::parse(format_gbench_report({.run = &run})).at("benchmarks");
  ASSERT_EQ(benchmarks.size(), 1);
  EXPECT_EQ(benchmarks[0].at("name"), "b");
  EXPECT_EQ(benchmarks[0].at("real_time"), 2000);
  EXPECT_EQ(benchmarks[0].at("iterations"), 3);
  EXPECT_EQ(benchmarks[0].at("bytes_per_second"), 2e9);
}

TEST(GbenchReport, AppendsTheDeviceIndexIfThereAreSeveralDevices) {
  Comparison comparison = make_regressed_comparison("a");
  comparison.context.devices.emplace_back().index = 1;
  EXPECT_THAT(format_gbench_report({.comparison = &comparison}),
              HasSubstr(R"("name": "a/device=0")"));
}

}  // namespace
}  // namespace clbench::report_fixtures
