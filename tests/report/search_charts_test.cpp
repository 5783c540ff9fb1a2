#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "report/search_charts.hpp"
#include "report/search_view.hpp"
#include "report_fixtures.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(SearchCharts, ProgressHasEachImprovementAndTheLastEvaluation) {
  const auto run = make_tuning_run();
  EXPECT_THAT(make_progress_chart(collect_searches(run).at(0)).series.at(0).points,
              ElementsAre(Pair(2, 9000), Pair(3, 1000), Pair(7, 1000)));
}

TEST(SearchCharts, AnEffectIsTheBestPassedTimeOfEachValue) {
  const auto run = make_tuning_run();
  const std::vector<ParameterEffect> effects =
      compute_parameter_effects(collect_searches(run).at(0));
  ASSERT_EQ(effects.size(), 2);
  EXPECT_EQ(effects[0].spread, 9);
  EXPECT_THAT(effects[0].best_times_ns,
              ElementsAre(Pair("2", 9000), Pair("4", 3000), Pair("8", 1100), Pair("16", 1000)));
  EXPECT_THAT(effects[1].best_times_ns, ElementsAre(Pair("a", 1000), Pair("b", 1100)));
}

}  // namespace
}  // namespace clbench::report_fixtures
