#include <cstddef>
#include <expected>
#include <vector>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "results/result_fixtures.hpp"
#include "support.hpp"
#include "tuning/final_round.hpp"

namespace clbench {
namespace {

const std::vector<CaseResult> results{
    make_result("wrong", Status::wrong),        make_result("first", Status::passed, 100),
    make_result("second", Status::passed, 101), make_result("third", Status::passed, 120),
    make_result("slow", Status::passed, 900),   make_result("unchecked", Status::unchecked, 1)};
const TuningGroup all_cases{"group", {0, 1, 2, 3, 4, 5}};

InterleavedOutcome repeat_results(const std::vector<size_t>& indexes,
                                  const InterleavedOptions& /*options*/) {
  InterleavedResult measured;
  for (const size_t index : indexes) measured.results.push_back(results[index]);
  return measured;
}

TEST(FinalRound, GroupsCasesByTheirOtherParameters) {
  const auto make_case = [](int n, int tile) {
    return Case{.name = "k", .params = {{"n", Number(n)}, {"tile", Number(tile)}}};
  };
  const auto groups =
      build_tuning_groups({make_case(1, 8), make_case(2, 8), make_case(1, 16)}, {"tile"});
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[0].name, "k/n=1");
  EXPECT_THAT(groups[0].case_indexes, ElementsAre(0, 2));
  EXPECT_THAT(capture_error_message([&] { build_tuning_groups({make_case(1, 8)}, {"tyle"}); }),
              HasSubstr("did you mean 'tile'"));
}

TEST(FinalRound, NamesTheFastestPassedCaseAndItsTies) {
  EXPECT_THAT(select_top_candidates(all_cases, results), ElementsAre(1, 2, 3));
  const TuningResult tuning = select_best_configuration(all_cases, results, repeat_results)
                                  .tuning_result.value_or(TuningResult());
  EXPECT_EQ(tuning.winner, "first");
  EXPECT_THAT(tuning.ties, ElementsAre("second"));
  ASSERT_EQ(tuning.finalists.size(), 3);
  EXPECT_EQ(tuning.finalists[1].time.median, 101);
}

TEST(FinalRound, DropsALeaderThatFailsWhenMeasuredAgain) {
  const FinalRoundOutcome outcome = select_best_configuration(
      all_cases, results,
      [](const std::vector<size_t>& indexes,
         const InterleavedOptions& options) -> InterleavedOutcome {
        if (indexes[0] == 1)
          return std::unexpected(InterleavedFailure{0, {Status::wrong, "a race"}});
        return repeat_results(indexes, options);
      });
  EXPECT_EQ(outcome.tuning_result.value_or(TuningResult()).winner, "second");
  ASSERT_EQ(outcome.failures.size(), 1);
  EXPECT_EQ(outcome.failures[0].first, 1);
  EXPECT_EQ(outcome.failures[0].second.message, "when measured again: a race");
}

TEST(FinalRound, MeasuresAnOnlyCandidateAndRequiresThatItPasses) {
  const FinalRoundOutcome outcome = select_best_configuration(
      {"group", {1, 4}}, results,
      [](const std::vector<size_t>& indexes, const InterleavedOptions& options) {
        EXPECT_EQ(indexes.size(), 1);
        return repeat_results({indexes[0] == 1 ? 5 : indexes[0]}, options);
      });
  EXPECT_EQ(outcome.tuning_result.value_or(TuningResult()).winner, "slow");
  ASSERT_EQ(outcome.failures.size(), 1);
  EXPECT_EQ(outcome.failures[0].second.status, Status::unchecked);
}

TEST(FinalRound, CountsAsTiesTheCandidatesThatDoNotFitInMemoryTogether) {
  const TuningResult tuning =
      select_best_configuration(all_cases, results,
                                [](const std::vector<size_t>& indexes,
                                   const InterleavedOptions& options) -> InterleavedOutcome {
                                  if (indexes.size() == 1) return repeat_results(indexes, options);
                                  return std::unexpected(InterleavedFailure{1, {Status::skipped}});
                                })
          .tuning_result.value_or(TuningResult());
  EXPECT_EQ(tuning.winner, "first");
  EXPECT_THAT(tuning.ties, ElementsAre("second", "third"));
}

TEST(FinalRound, HasNoWinnerIfNoCasePassed) {
  const FinalRoundOutcome outcome =
      select_best_configuration({"group", {0, 5}}, results, repeat_results);
  EXPECT_FALSE(outcome.tuning_result);
  EXPECT_THAT(outcome.notes, ElementsAre(HasSubstr("has no best")));
}

}  // namespace

}  // namespace clbench
