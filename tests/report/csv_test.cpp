#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "data/number.hpp"
#include "plan/status.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report_fixtures.hpp"
#include "results/comparison.hpp"
#include "support/text.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::HasSubstr;

TEST(CsvReport, HasAHeaderAndOneRowPerCase) {
  const auto run =
      make_run({make_passed_case("a"), make_untimed_case("b", Status::wrong, "x,\n\"y\"")});
  const StringList lines = split_lines(format_csv_report({.run = &run}));
  ASSERT_EQ(lines.size(), 4);
  EXPECT_THAT(lines[0], testing::StartsWith("id,device,status,median_ns,"));
  EXPECT_THAT(lines[1], testing::StartsWith("a,0,passed,2000"));
  EXPECT_THAT(lines[2], testing::StartsWith("b,0,wrong,,"));
  EXPECT_THAT(lines[2], testing::EndsWith(R"(,"x, ""y""")"));
}

TEST(CsvReport, PrefixesSpreadsheetFormulas) {
  for (const std::string id : {"=1", "+1", "-1", "@a", "  =1"}) {
    const Comparison comparison = make_regressed_comparison(id);
    EXPECT_THAT(format_csv_report({.comparison = &comparison}),
                HasSubstr("\n'" + id + ",0,slower,2"));
  }
}

TEST(CsvReport, EndsWithAColumnForEachParameter) {
  auto run = make_run({make_passed_case("a"), make_passed_case("b")});
  run.cases[0].params = {{"TILE", Number(-4)}, {"status", "=1,2"}};
  const StringList lines = split_lines(format_csv_report({.run = &run}));
  EXPECT_THAT(lines[0], testing::EndsWith(",message,TILE,params.status"));
  EXPECT_THAT(lines[1], testing::EndsWith(R"(,,-4,"'=1,2")"));
  EXPECT_THAT(lines[2], testing::EndsWith("Test device,,,"));
}

}  // namespace
}  // namespace clbench::report_fixtures
