#include <cstddef>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "data/type.hpp"
#include "plan/steps.hpp"
#include "worker/launch_sampling.hpp"

namespace clbench {
namespace {

// The global size of each launch is its iteration index plus 1.
Loop make_counting_loop(size_t iteration_count) {
  return {.iteration_count = iteration_count,
          .make_body = [](size_t iteration) { return Steps{Launch{"step", {iteration + 1}}}; },
          .body_varies = true};
}

std::vector<size_t> get_sampled_sizes(const Steps& steps) {
  std::vector<size_t> sizes;
  for (const SampledLaunch& sample : sample_launches(steps))
    sizes.push_back(sample.launch.global[0]);
  return sizes;
}

TEST(LaunchSamplingTest, TakesTheFirstTwoIterationsAndTheLast) {
  const Steps steps{Launch{"start", {7}}, make_counting_loop(1000)};
  EXPECT_THAT(get_sampled_sizes(steps), testing::ElementsAre(7, 1, 2, 1000));
  const Steps preceding_steps = sample_launches(steps).back().preceding_steps;
  ASSERT_EQ(preceding_steps.size(), 2);
  EXPECT_EQ(std::get<Loop>(preceding_steps[1]).iteration_count, 999);
}

TEST(LaunchSamplingTest, TakesOnlyIterationsThatAreCertainToRun) {
  Loop loop = make_counting_loop(1000);
  loop.until_zero = 0;
  EXPECT_THAT(get_sampled_sizes({loop, make_counting_loop(0)}), testing::ElementsAre(1));
}

TEST(LaunchSamplingTest, KeepsTheFirstAndTheLastOfManyLaunchesOfAKernel) {
  Steps steps;
  for (size_t size = 1; size <= 20; ++size)
    steps.emplace_back(Launch{size == 5 ? "rare" : "frequent", {size}});
  EXPECT_THAT(get_sampled_sizes(steps), testing::ElementsAre(1, 5, 20));
}

TEST(LaunchSamplingTest, APlanIsLargeByItsWorkItemsLaunchesOrBuffers) {
  EXPECT_TRUE(is_small_plan({.steps = {Launch{"k", {256, 256}}}}));
  EXPECT_FALSE(is_small_plan({.steps = {Launch{"k", {256, 257}}}}));
  EXPECT_FALSE(is_small_plan({.steps = {make_counting_loop(100000)}}));
  EXPECT_FALSE(
      is_small_plan({.buffers = {{.name = "x", .type = Type::parse("int"), .count = 1 << 20}}}));
}

}  // namespace
}  // namespace clbench
