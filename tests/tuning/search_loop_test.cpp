#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "results/result_fixtures.hpp"
#include "space/parameter_space.hpp"
#include "support.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tuning/search_loop.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {
namespace {

// Case i has the result results[i].
class SearchLoopTest : public testing::Test, public CaseEvaluator {
 protected:
  void submit_case(const Case& benchmark_case) override {
    queue.push_back(benchmark_case.benchmark_index);
    log += "submit ";
  }

  CaseResult evaluate_next_case(Nanoseconds best_time) override {
    const size_t index = queue.front();
    queue.pop_front();
    log += "evaluate ";
    best_times_ns.push_back(best_time.count());
    return results[index];
  }

  std::vector<CaseResult> results{
      make_result("unchecked", Status::unchecked, 1), make_result("slow", Status::passed, 50),
      make_result("hanging", Status::timeout), make_result("fast", Status::passed, 20)};
  std::deque<size_t> queue;
  std::string log;
  std::vector<double> best_times_ns;
  ParameterSpace space{{{"i", {Number(0), Number(1), Number(2), Number(3)}}}, {}};
  std::unique_ptr<SearchStrategy> strategy =
      make_search_strategy(space, {StrategyKind::exhaustive});
  SearchLoop loop{
      *strategy,
      [](const Configuration& configuration) { return Case{.benchmark_index = configuration[0]}; },
      *this, 2};
};

TEST_F(SearchLoopTest, KeepsProposalsPendingAndCountsOnlyPassedTimes) {
  std::vector<uint32_t> value_indexes;
  while (const auto result = loop.evaluate_next_configuration())
    value_indexes.push_back(result->value_indexes.at(0));
  EXPECT_THAT(value_indexes, ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(log, "submit submit evaluate submit evaluate submit evaluate evaluate ");
  EXPECT_THAT(best_times_ns, ElementsAre(0, 0, 50, 50));
  EXPECT_EQ(loop.get_best_result().value_or(CaseResult()).id, "fast");
  EXPECT_EQ(loop.get_evaluations()[0].time, std::nullopt);
  EXPECT_EQ(loop.get_evaluations()[2].time, stopped_run_ratio * 50);
}

TEST_F(SearchLoopTest, DoesNotRepeatARestoredEvaluation) {
  results[1].value_indexes = {1};
  loop.record_result(results[1]);
  StringList ids;
  while (const auto result = loop.evaluate_next_configuration()) ids.push_back(result->id);
  EXPECT_THAT(ids, ElementsAre("unchecked", "hanging", "fast"));
  EXPECT_EQ(best_times_ns.front(), 50);
}

}  // namespace
}  // namespace clbench
