#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "plan/status.hpp"
#include "results/comparison.hpp"
#include "results/interleaved.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "results/result_fixtures.hpp"
#include "support.hpp"
#include "support/enum_names.hpp"

namespace clbench {
namespace {

const Agreement same_outputs{Agreement::Kind::same_outputs};

Comparison compare_evidence(CaseEvidence evidence, bool is_accepted = false,
                            Verdict time_verdict = Verdict::same) {
  Comparison comparison{.is_accepted = [=](const std::string& /*id*/) { return is_accepted; }};
  evidence.compare_times = [=] { return TimeComparison{{1, 1, 1, 1}, time_verdict}; };
  comparison.add_case(evidence);
  return comparison;
}

TEST(Comparison, FollowsTheStatusMatrix) {
  using enum Verdict;
  const std::array<std::optional<Status>, 9> statuses{
      std::nullopt,        Status::passed,       Status::unchecked, Status::skipped, Status::wrong,
      Status::build_error, Status::launch_error, Status::crashed,   Status::timeout};
  // A row for each status of OLD, and a column for NEW absent, passed, unchecked and skipped.
  const std::array<std::array<Verdict, 4>, 9> verdicts{
      {{failed, added, added, added},
       {missing, same, missing, missing},
       {missing, same, same, missing},
       {missing, not_compared, not_compared, skipped},
       {missing, fixed, missing, missing},
       {missing, not_compared, not_compared, missing},
       {missing, not_compared, not_compared, missing},
       {missing, not_compared, not_compared, missing},
       {missing, not_compared, not_compared, missing}}};
  for (size_t row = 0; row < statuses.size(); ++row) {
    for (size_t column = row == 0 ? 1 : 0; column < statuses.size(); ++column) {
      const CaseResult baseline = make_result("a", statuses[row].value_or(Status::crashed));
      const CaseResult candidate = make_result("a", statuses[column].value_or(Status::crashed));
      const CaseEvidence evidence{
          row > 0 ? &baseline : nullptr, column > 0 ? &candidate : nullptr, {}, same_outputs};
      const Verdict expected = column < 4 ? verdicts[row][column] : failed;
      SCOPED_TRACE(testing::Message() << "row " << row << ", column " << column);
      EXPECT_EQ(get_name(compare_evidence(evidence).cases[0].verdict), get_name(expected));
      EXPECT_EQ(compare_evidence(evidence).fails(),
                expected == missing || expected == not_compared || expected == failed);
      EXPECT_EQ(compare_evidence(evidence, true).fails(), expected == failed);
    }
  }
}

TEST(Comparison, FailsWithoutEvidenceThatTheOutputsAgree) {
  const CaseResult result = make_result("a");
  const Comparison comparison = compare_evidence({&result, &result});
  EXPECT_TRUE(comparison.fails());
  EXPECT_EQ(comparison.format_status_counts(),
            "1 not_compared (not compared: 1 with outputs that cannot be compared)");
  EXPECT_THAT(comparison.get_advice(), ElementsAre(HasSubstr("--accept")));
}

TEST(Comparison, AcceptExcusesOtherOutputsButNotASlowdown) {
  const CaseResult result = make_result("a");
  const CaseEvidence evidence{
      &result, &result, {}, {Agreement::Kind::different_outputs, "y differs"}};
  EXPECT_EQ(compare_evidence(evidence).cases[0].verdict, Verdict::failed);
  const Comparison accepted = compare_evidence(evidence, true);
  EXPECT_FALSE(accepted.fails());
  EXPECT_EQ(accepted.cases[0].message, "accepted: y differs");
  EXPECT_TRUE(compare_evidence(evidence, true, Verdict::slower).fails());
}

TEST(Comparison, FailsACaseThatWasNotTimed) {
  CaseResult result = make_result("a");
  result.time.reset();
  EXPECT_EQ(compare_evidence({&result, &result, {}, same_outputs}).cases[0].cause,
            NotComparedCause::not_timed);
}

TEST(Comparison, NamesTheKernelThatSlowedDown) {
  CaseResult baseline = make_result("a");
  CaseResult candidate = baseline;
  baseline.steps = {{"load", 1000}, {"blur", 2000}};
  candidate.steps = {{"load", 1010}, {"blur", 9000}};
  EXPECT_EQ(compare_evidence({&baseline, &candidate, {}, same_outputs}, false, Verdict::slower)
                .cases[0]
                .message,
            "kernel blur: 2.00 µs in OLD, 9.00 µs in NEW");
}

TEST(Comparison, ShowsTheNotesOfALiveCandidate) {
  CaseResult candidate = make_result("a");
  candidate.notes = {"checked on one seed"};
  Comparison comparison;
  comparison.is_live = true;
  comparison.add_case({.candidate = &candidate});
  EXPECT_EQ(comparison.cases.at(0).message, "checked on one seed");
}

}  // namespace

}  // namespace clbench
