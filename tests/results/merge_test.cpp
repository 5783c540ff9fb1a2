#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "plan/status.hpp"
#include "results/merge.hpp"
#include "results/result.hpp"
#include "results/result_fixtures.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

NamedRun make_shard(uint64_t index, std::vector<CaseResult> cases, const std::string& day = "01") {
  NamedRun shard{std::to_string(index) + ".json",
                 make_run(std::move(cases), "2030-01-" + day + "T00:00:00Z")};
  shard.run.shard = Shard{index, 2, 4, "ids"};
  shard.run.provenance = Provenance{.sources = {{"k.cl", "hash"}}};
  return shard;
}

StringList get_ids(const clbench::Run& run) {
  StringList ids;
  for (const CaseResult& result : run.cases) ids.push_back(result.id);
  return ids;
}

TEST(MergeRuns, RestoresTheOrderOfTheSuites) {
  const MergedRun merged = merge_runs({make_shard(2, {make_result("b"), make_result("c")}),
                                       make_shard(1, {make_result("a"), make_result("d")})});
  EXPECT_THAT(get_ids(merged.run), ElementsAre("a", "b", "c", "d"));
  EXPECT_FALSE(merged.run.interrupted);
  EXPECT_EQ(merged.history.size(), 1);
}

TEST(MergeRuns, ADuplicateOfAnotherSuiteDoesNotHideAVacuousCheck) {
  CaseResult vacuous = make_result("a");
  vacuous.status = Status::unchecked;
  vacuous.suite = "other";
  vacuous.checks = {{.buffer = "y"}};
  const MergedRun merged =
      merge_runs({make_shard(1, {vacuous}), make_shard(2, {make_result("a")}, "02")});
  EXPECT_EQ(merged.run.cases.at(0).status, Status::unchecked);
}

TEST(MergeRuns, MarksASingleShardAsIncomplete) {
  const MergedRun merged = merge_runs({make_shard(1, {make_result("a")})});
  EXPECT_TRUE(merged.run.interrupted);
  EXPECT_THAT(merged.problems, ElementsAre(HasSubstr("missing shards: 2/2")));
}

TEST(MergeRuns, JoinsOnlyTheShardsOfOneRun) {
  const std::map<std::string, std::function<void(clbench::Run&)>> changes{
      {"the source k.cl differs",
       [](clbench::Run& run) { run.provenance = Provenance{.sources = {{"k.cl", "edited"}}}; }},
      {"--run-id", [](clbench::Run& run) { run.provenance = Provenance{.run_id = "7"}; }},
      {"settings differ",
       [](clbench::Run& run) { run.provenance = Provenance{.settings = {.seed = 2}}; }},
      {"versions of clbench", [](clbench::Run& run) { run.version = "2"; }},
      {"7 days apart", [](clbench::Run& run) { run.started = "2030-02-05T00:00:00Z"; }}};
  for (const auto& [message, change] : changes) {
    NamedRun second = make_shard(2, {make_result("b")});
    change(second.run);
    const MergedRun merged = merge_runs({make_shard(1, {make_result("a")}), second});
    EXPECT_TRUE(merged.run.interrupted) << message;
    EXPECT_THAT(merged.problems, testing::Contains(HasSubstr(message)));
  }
}

TEST(MergeRuns, ForgivesAGapThatALaterRunFills) {
  NamedRun interrupted = make_shard(2, {}, "01");
  interrupted.run.interrupted = true;
  EXPECT_TRUE(merge_runs({make_shard(1, {make_result("a")}), interrupted}).run.interrupted);
  EXPECT_FALSE(merge_runs({make_shard(1, {make_result("a")}), interrupted,
                           make_shard(2, {make_result("b")}, "02")})
                   .run.interrupted);
  EXPECT_FALSE(
      merge_runs({make_shard(1, {}, "01"), make_shard(1, {}, "02"), make_shard(2, {}, "02")})
          .run.interrupted);
  EXPECT_TRUE(
      merge_runs({make_shard(1, {}, "01"), make_shard(2, {}, "01"), make_shard(1, {}, "02")})
          .run.interrupted);
}

TEST(MergeRuns, ALaterResultHidesNoFailure) {
  const auto get_merged_status = [](const CaseResult& later) {
    return merge_runs({{"1", make_run({make_result("a", Status::wrong)})},
                       {"2", make_run({later}, "2030-01-02T00:00:00Z")}})
        .run.cases.at(0)
        .status;
  };
  CaseResult later = make_result("a");
  EXPECT_EQ(get_merged_status(later), Status::wrong) << "the same source passes only sometimes";
  later.source_hash = "fixed";
  EXPECT_EQ(get_merged_status(later), Status::passed);
  later.suite = "another";
  EXPECT_EQ(get_merged_status(later), Status::wrong);
  EXPECT_EQ(get_merged_status(make_result("a", Status::skipped)), Status::wrong);
}

TEST(MergeRuns, RanksTheWinnersOfShards) {
  const auto merge_winners = [](double second_ns) {
    NamedRun first = make_shard(1, {make_result("a")});
    NamedRun second = make_shard(2, {make_result("b")}, "02");
    first.run.tuning_results = {{"group", 0, "a", 100}};
    second.run.tuning_results = {{"group", 0, "b", second_ns}};
    return merge_runs({first, second}).run.tuning_results.at(0);
  };
  EXPECT_EQ(merge_winners(77000).winner, "a");
  EXPECT_THAT(merge_winners(77000).ties, ElementsAre());
  EXPECT_EQ(merge_winners(95).winner, "b");
  EXPECT_THAT(merge_winners(95).ties, ElementsAre("a"));
}

}  // namespace

}  // namespace clbench
