#include <cstddef>
#include <set>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "plan/timing.hpp"
#include "results/stopping_criterion.hpp"
#include "runner/sampler.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

TEST(Sampler, TakesEachCaseOnceARoundInVaryingOrder) {
  std::vector<size_t> order;
  Sampler sampler(2,
                  [&](size_t index) { return Timing{Nanoseconds(1 + order.emplace_back(index))}; });
  RankingStoppingCriterion criterion({}, {.samples = 64});
  ASSERT_TRUE(sampler.sample_until(criterion));
  EXPECT_EQ(sampler.get_samples()[0], Samples(64, 1));
  EXPECT_EQ(sampler.get_samples()[1], Samples(64, 2));
  std::set<size_t> first_cases;
  for (size_t round = 0; round < 64; ++round) first_cases.insert(order[2 * round]);
  EXPECT_EQ(first_cases.size(), 2);
}

TEST(Sampler, DiscardsAllSamplesWhenTheClockChanges) {
  int sample_count = 0;
  Sampler sampler(2, [&](size_t /*index*/) {
    return ++sample_count > 5 ? Timing{Nanoseconds(9), ClockSource::host}
                              : Timing{Nanoseconds(1), ClockSource::device};
  });
  RankingStoppingCriterion criterion({}, {.samples = 4});
  ASSERT_TRUE(sampler.sample_until(criterion));
  EXPECT_EQ(sampler.get_clock(), ClockSource::host);
  for (const Samples& samples : sampler.get_samples()) EXPECT_EQ(samples, Samples(4, 9));
}

TEST(Sampler, EndsAtTheFirstFailure) {
  Sampler sampler(1, [](size_t /*index*/) { return make_failure(Status::crashed, "fault"); });
  MedianStoppingCriterion criterion({}, false);
  EXPECT_EQ(sampler.sample_until(criterion).error().message, "fault");
}

}  // namespace

}  // namespace clbench
