#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "data/number.hpp"
#include "plan/status.hpp"
#include "report/formats.hpp"
#include "report_fixtures.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::HasSubstr;

TEST(HtmlReport, ListsFailuresFirstAndEscapesTheirMessages) {
  const auto run =
      make_run({make_passed_case("a"), make_untimed_case("b", Status::wrong, "<script>")});
  const std::string html = format_html_report({.run = &run});
  ASSERT_THAT(html, HasSubstr(R"(<tr class="success")"));
  EXPECT_LT(html.find(R"(<tr class="failure")"), html.find(R"(<tr class="success")"));
  EXPECT_THAT(html, HasSubstr("<pre>&lt;script&gt;</pre>"));
}

TEST(HtmlReport, ChartsABenchmarkOnlyIfItsSizeVaries) {
  auto run = make_run({make_passed_case("a"), make_passed_case("a")});
  run.cases[0].params["n"] = run.cases[1].params["n"] = Number(16);
  EXPECT_EQ(count_occurrences(format_html_report({.run = &run}), "<figure>"), 0);
  run.cases[1].params["n"] = Number(32);
  EXPECT_THAT(format_html_report({.run = &run}),
              HasSubstr("<figcaption>a: B/s against n</figcaption>"));
}

TEST(HtmlReport, OpensOnTheWinnerAndEscapesItsParameters) {
  auto run = make_tuning_run();
  run.cases[2].params["MODE"] = run.tuning_results[0].params["MODE"] = "<i>";
  const std::string html = format_html_report({.run = &run});
  EXPECT_LT(html.find("Winner of k: 1.20 µs"), html.find("<dt>Host"));
  EXPECT_TRUE(html.contains("k/16 (1.21 µs)"));
  EXPECT_TRUE(html.contains("Best time against evaluations"));
  EXPECT_TRUE(html.contains("TILE: best time for each value"));
  EXPECT_FALSE(html.contains("<i>"));
  EXPECT_FALSE(html.contains("Rate against size"));
}

}  // namespace
}  // namespace clbench::report_fixtures
