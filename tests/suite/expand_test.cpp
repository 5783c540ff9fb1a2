#include <cstddef>
#include <vector>

#include "plan/case.hpp"
#include "plan/settings.hpp"
#include "suite/expand.hpp"
#include "suite/suite.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

StringList expand_ids(const Suites& suites, const Overrides& overrides = {}) {
  StringList ids;
  for (const Case& benchmark_case : expand_cases(suites, overrides))
    ids.push_back(benchmark_case.id);
  return ids;
}

TEST(Expand, SweepsInOrderAndAppliesWhere) {
  const Suite suite = make_test_suite(
      R"({"workload": "scan", "params": {"n": ["2^10", "W * 3"], "W": [1, 2]}, "where": "n != 3"})");
  EXPECT_THAT(expand_ids({suite}),
              ElementsAre("scan/W=1/n=1024", "scan/W=2/n=1024", "scan/W=2/n=6"));
}

TEST(Expand, SettingsApplyInTheOrderDefaultsSuiteBenchmarkCommandLine) {
  const Suite suite(
      {"s.json", R"({"settings": {"seed": 2, "samples": 2, "timeout": 2}, "benchmarks": [
      {"workload": "scan", "settings": {"samples": 3, "timeout": 3}}]})"});
  const Overrides overrides{.defaults = {.max_time = Seconds(9), .seed = 9},
                            .settings = [](Settings& settings) { settings.timeout = Seconds(4); }};
  EXPECT_EQ(expand_cases({suite}, overrides).at(0).settings,
            (Settings{.samples = 3, .max_time = Seconds(9), .timeout = Seconds(4), .seed = 2}));
}

TEST(Expand, ADuplicateIdNamesItsOneCause) {
  const std::string prefix = "duplicate case id 'scan/n=8', first defined at s.json:2:1; ";
  const std::string scan = R"({"workload": "scan", "params": {"n": 8}})";
  expect_located_error(R"({"workload": "scan", "params": {"n": [8, "2^3"]}})", R"({"workload")",
                       prefix + R"(remove the repeated value from "params")");
  expect_located_error(scan + ", " + scan, scan,
                       prefix + R"(give one of the benchmarks another "name")");
  const Suite hot =
      make_test_suite(R"({"workload": "scan", "params": {"n": 8}, "settings": {"cache": "hot"}})");
  EXPECT_THAT(capture_error_message([&] { expand_ids({make_test_suite(scan), hot}); }),
              HasSubstr(prefix + R"("cache" is cold there and hot here)"));
}

TEST(Expand, MergesIdenticalCasesFromTwoSuitesOrFromSet) {
  const Suite suite = make_test_suite(R"({"workload": "scan", "params": [{"n": 8}, {"n": 9}]})");
  EXPECT_THAT(expand_ids({suite, suite}), ElementsAre("scan/n=8", "scan/n=9"));
  EXPECT_THAT(expand_ids({suite}, {.parameters = {{"n", {"1e3"}}}}), ElementsAre("scan/n=1000"));
}

TEST(Expand, TheCaseLimitAppliesAfterTheFilter) {
  const Suite suite = make_test_suite(R"({"workload": "scan", "params": {
      "n": [1, 2, 3, 4], "W": [1, 2, 3, 4]}})");
  EXPECT_THAT(
      capture_error_message([&] { expand_cases({suite}, {}, {.max_unfiltered_count = 15}); }),
      HasSubstr("exceeds the limit of 100000 cases"));
  size_t call_count = 0;
  const auto is_selected = [&](const std::string& /*id*/) { return call_count++ == 5; };
  const std::vector<Case> cases = expand_cases({suite, suite}, {}, {.is_selected = is_selected});
  EXPECT_EQ(call_count, 16);
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0].id, "scan/W=2/n=2");
}

}  // namespace
}  // namespace clbench
