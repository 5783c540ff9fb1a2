#include <ranges>
#include <string>
#include <tuple>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "results/comparison.hpp"
#include "results/regression_test.hpp"
#include "runner/fake_driver.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"
#include "worker/live_comparison.hpp"
#include "worker/scripted_worker.hpp"

namespace clbench {
namespace {

class LiveComparison : public SupervisorFixture {
 protected:
  ComparedCase compare_sides() {
    Comparison comparison{.is_accepted = [this](const std::string& /*id*/) { return is_accepted; }};
    compare_live({make_case(0), make_case(1)}, 0, supervisor, comparison);
    return comparison.cases.at(0);
  }

  bool is_accepted = false;
};

void write_nothing(FakeRun& /*run*/) {}
void crash_kernel(FakeRun& run) { run.outcome = make_fatal_failure(Status::crashed, "fault"); }
void skip_kernel(FakeRun& run) { run.outcome = make_failure(Status::skipped, "too large"); }
void double_slowly(FakeRun& run) {
  double_input(run);
  run.timing.duration *= 1.2;
}

TEST_F(LiveComparison, FollowsTheStatusMatrix) {
  using Kernel = void (*)(FakeRun&);
  const std::vector<std::tuple<Kernel, Kernel, Verdict>> rows{
      {double_input, double_input, Verdict::same},
      {double_input, double_slowly, Verdict::slower},
      {double_slowly, double_input, Verdict::faster},
      {double_input, write_nothing, Verdict::failed},
      {double_input, crash_kernel, Verdict::failed},
      {double_input, skip_kernel, Verdict::missing},
      {write_nothing, double_input, Verdict::fixed},
      {write_nothing, write_nothing, Verdict::failed},
      {crash_kernel, double_input, Verdict::not_compared},
      {skip_kernel, double_input, Verdict::not_compared},
      {skip_kernel, skip_kernel, Verdict::skipped}};
  for (const auto& [index, row] : std::views::enumerate(rows)) {
    machine.kernels["old"] = std::get<0>(row);
    machine.kernels["new"] = std::get<1>(row);
    EXPECT_EQ(get_name(compare_sides().verdict), get_name(std::get<2>(row))) << "row " << index;
  }
}

TEST_F(LiveComparison, BlamesNoSideThatPassesAlone) {
  // OLD goes wrong only in the run after one of NEW.
  machine.kernels["old"] = [&](FakeRun& run) {
    const StringList& log = machine.launch_log;
    if (run.run_index == 0 || log[log.size() - 2] != "new on fake")
      double_input(run);
    else
      run.out_of_bounds_writes = {"1 write outside 'y'"};
  };
  is_accepted = true;
  const ComparedCase compared = compare_sides();
  EXPECT_EQ(compared.cause, NotComparedCause::interference);
  EXPECT_TRUE(compared.is_regression);
}

TEST(PairCases, GivesTheBaselineTheCandidatesSettings) {
  const auto pairs = pair_cases({{.suite_index = 0, .id = "both"},
                                 {.suite_index = 0, .id = "old"},
                                 {.suite_index = 1, .id = "both", .settings = {.seed = 7}}},
                                1);
  ASSERT_EQ(pairs.size(), 2);
  EXPECT_EQ(pairs[0].baseline.value_or(Case()).settings.seed, 7);
  EXPECT_FALSE(pairs[1].candidate);
}

}  // namespace

}  // namespace clbench
