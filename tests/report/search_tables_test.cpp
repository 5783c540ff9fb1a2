#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "report/search_tables.hpp"
#include "report/search_view.hpp"
#include "report_fixtures.hpp"

namespace clbench::report_fixtures {
namespace {

TEST(SearchTables, RankTheFinalistsFirstAndCountTheFailures) {
  EXPECT_EQ(format_text_report(make_report_model(make_tuning_run()), false),
            R"(k: 7 evaluations of 50 configurations (auto)
#  TILE  MODE     time  ratio  status
1     8     b  1.20 µs   1.00  winner
2    16     a  1.21 µs   1.01  tie
3     4     b  3.00 µs   2.50  passed
4     2     a  9.00 µs   7.50  passed

k: 3 configurations that cannot win
first case  count  status
k/64            2  wrong
    the cause
k/1             1  crashed
    the cause

best
case     time
k/8   1.20 µs
    options: -DTILE=8 -DMODE=b -DDEPTH=1

tuned on device 0: Test device ()
4 passed, 2 wrong, 1 crashed
)");
}

TEST(SearchTables, TheRowLimitKeepsTheTies) {
  const auto run = make_tuning_run();
  const Table table = make_ranking_table(collect_searches(run).at(0), 1);
  EXPECT_EQ(table.rows.size(), 2);
  EXPECT_THAT(table.title, testing::EndsWith("the fastest 2"));
}

TEST(SearchTables, FailuresAreErrorsOnlyWithoutAWinner) {
  auto run = make_tuning_run();
  EXPECT_FALSE(make_unranked_table(collect_searches(run).at(0)).rows.at(0).is_failure());
  run.tuning_results.clear();
  EXPECT_TRUE(make_unranked_table(collect_searches(run).at(0)).rows.at(0).is_failure());
}

}  // namespace
}  // namespace clbench::report_fixtures
