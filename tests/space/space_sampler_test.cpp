#include <cstddef>
#include <numeric>
#include <ranges>

#include <gtest/gtest.h>

#include "space/parameter_space.hpp"
#include "space/space_sampler.hpp"
#include "space_fixtures.hpp"

namespace clbench {
namespace {

TEST(SpaceSampler, DrawsDistinctConfigurationsIfOneInAMillionIsValid) {
  const ParameterSpace space = make_paired_space();
  SpaceSampler sampler(space, 1);
  ConfigurationSet samples;
  for (int draw = 0; draw < 100; ++draw) {
    const Configuration sample = sampler.draw_configuration().value();
    EXPECT_TRUE(space.contains(sample));
    samples.insert(sample);
  }
  EXPECT_GE(samples.size(), 99);
}

TEST(SpaceSampler, RepairsANeighborWithTheFewestChanges) {
  const ParameterSpace space = make_paired_space();
  SpaceSampler sampler(space, 1);
  const Configuration origin = space.find_first().value();
  for (int draw = 0; draw < 50; ++draw) {
    const Configuration neighbor = sampler.draw_neighbor(origin, 1).value();
    EXPECT_TRUE(space.contains(neighbor));
    size_t change_count = 0;
    for (const auto [before, after] : std::views::zip(origin, neighbor))
      change_count += before != after ? 1 : 0;
    EXPECT_EQ(change_count, 2);
  }
}

TEST(SpaceSampler, WalksFromAKnownConfigurationIfBacktrackingFails) {
  // 715 of 10^9 combinations, and a constraint that decides nothing before the last dimension.
  const ParameterSpace space(make_dimensions(9, 10),
                             {{{0, 1, 2, 3, 4, 5, 6, 7, 8}, [](const Configuration& entries) {
                                 return std::reduce(entries.begin(), entries.end()) <= 4;
                               }}});
  SpaceSampler sampler(space, 1);
  ConfigurationSet samples;
  for (int draw = 0; draw < 30; ++draw) samples.insert(sampler.draw_configuration().value());
  EXPECT_GE(samples.size(), 20);
  for (const Configuration& sample : samples) EXPECT_TRUE(space.contains(sample));
}

TEST(SpaceSampler, AnEmptySpaceGivesNothing) {
  const ParameterSpace space(make_dimensions(2, 3),
                             {{{0}, [](const Configuration& /*entries*/) { return false; }}});
  EXPECT_FALSE(SpaceSampler(space, 1).draw_configuration());
}

}  // namespace
}  // namespace clbench
