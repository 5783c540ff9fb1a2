#include <string>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "suite/expand.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "suite/suite_fixtures.hpp"
#include "suite/tuning_problem.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string make_tuned_benchmark(const std::string& members) {
  return fmt::format(R"({{"source": "sum.cl", "params": {{"n": [8, 32]}}, )"
                     R"("steps": [{{"kernel": "k", "global": "n"}}], {}}})",
                     members);
}

Suites make_tile_suites() {
  return {make_test_suite(make_tuned_benchmark(
      R"("tune": {"TILE": [16, 8, 4], "WIDTH": [8, 2]}, "where": ["TILE <= n", "WIDTH < TILE"])"))};
}

// Returns each case's id, followed by its build options.
StringList describe_cases(const Suites& suites, const Overrides& overrides = {}) {
  StringList descriptions;
  for (const Case& benchmark_case : expand_cases(suites, overrides)) {
    descriptions.push_back(benchmark_case.id + " " +
                           plan_case(suites[0], benchmark_case, {}).program.format_build_options());
  }
  return descriptions;
}

TEST(TuningProblem, ARunTakesTheFirstValidConfiguration) {
  EXPECT_THAT(describe_cases(make_tile_suites()),
              ElementsAre("k/n=8 -DTILE=8 -DWIDTH=2", "k/n=32 -DTILE=16 -DWIDTH=8"));
}

TEST(TuningProblem, AWinnerChangesTheMacrosButNotTheId) {
  Overrides overrides{.winners = {{"k/n=32", {{"TILE", Number(32)}, {"n", Number(32)}}}}};
  EXPECT_EQ(describe_cases(make_tile_suites(), overrides).at(1), "k/n=32 -DTILE=32 -DWIDTH=8");
  overrides.winners["k/n=8"] = {{"TILE", Number(16)}};
  EXPECT_THAT(capture_error_message([&] { describe_cases(make_tile_suites(), overrides); }),
              HasSubstr(R"("where" excludes the winner of k/n=8)"));
}

TEST(TuningProblem, SetPinsOneValueAndSweepsSeveral) {
  EXPECT_EQ(describe_cases(make_tile_suites(), {.parameters = {{"TILE", {"4"}}}}).at(1),
            "k/n=32 -DTILE=4 -DWIDTH=2");
  EXPECT_THAT(describe_cases(make_tile_suites(), {.parameters = {{"WIDTH", {"4", "8"}}}}),
              ElementsAre("k/WIDTH=4/n=8 -DTILE=8 -DWIDTH=4", "k/WIDTH=4/n=32 -DTILE=16 -DWIDTH=4",
                          "k/WIDTH=8/n=32 -DTILE=16 -DWIDTH=8"));
}

TEST(TuningProblem, EachCombinationOfParamsHasItsOwnSpace) {
  const Suites suites = make_tile_suites();
  const std::vector<TuningProblem> problems = expand_tuning_problems(suites, {});
  ASSERT_EQ(problems.size(), 2);
  EXPECT_EQ(problems[0].get_id(), "k/n=8");
  EXPECT_EQ(problems[0].get_space().try_list(9).value().size(), 2);
  EXPECT_EQ(problems[1].get_space().try_list(9).value().size(), 4);
  EXPECT_EQ(problems[1].make_case({2, 1}).id, "k/TILE=4/WIDTH=2/n=32");
}

TEST(TuningProblem, ValuesThatEvaluateAlikeCountOnce) {
  const Suites suites{make_test_suite(make_tuned_benchmark(R"("tune": {"TILE": [4, "n / 2"]})"))};
  const std::vector<TuningProblem> problems = expand_tuning_problems(suites, {});
  EXPECT_EQ(problems.at(0).get_space().try_list(9).value().size(), 1);
  EXPECT_EQ(problems.at(1).get_space().try_list(9).value().size(), 2);
}

TEST(TuningProblem, RejectsAnEmptySpaceAndARepeatedName) {
  expect_located_error(
      make_tuned_benchmark(R"("tune": {"TILE": [16, 64]}, "where": "TILE <= n")"), R"("TILE <=)",
      R"("where" excludes every configuration under "tune" for k/n=8; relax it, or add values)");
  expect_located_error(make_tuned_benchmark(R"("tune": {"n": [1]})"), R"("n")",
                       R"('n' is also under "params" or "let"; remove one of them)");
}

TEST(TuningProblem, WhereUsesTheLeastDeviceAndAPlanItsOwn) {
  Suites suites{make_test_suite(make_tuned_benchmark(
      R"("tune": {"TILE": [64, 16]}, "where": "TILE <= device_max_work_group_size",)"
      R"("defines": {"UNITS": "${device_compute_units}"})"))};
  const std::vector<DeviceInfo> devices{{.max_work_group_size = 256, .compute_units = 7},
                                        {.max_work_group_size = 32, .compute_units = 2}};
  bind_device_properties(suites, [&] { return std::vector(devices); });
  EXPECT_EQ(plan_case(suites[0], expand_cases(suites, {}).at(0), devices[0])
                .program.format_build_options(),
            "-DTILE=16 -DUNITS=7");
}

TEST(TuningProblem, AReferenceGetsOnlyTheMacrosThatItsSourceMentions) {
  const Plan plan = plan_first_case(make_tuned_benchmark(
      R"("tune": {"TILE": [16], "temp_storage": [1]},)"
      R"("buffers": {"y": {"type": "int", "count": 1, "expect": "reference"}},)"
      R"("reference": {"steps": [{"kernel": "k", "global": 1}]})"));
  EXPECT_EQ(plan.reference.value().program.format_build_options(), "-Dtemp_storage=1");
}

}  // namespace
}  // namespace clbench
