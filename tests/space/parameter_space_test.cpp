#include <cstddef>
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "space/parameter_space.hpp"
#include "space/random_engine.hpp"
#include "space_fixtures.hpp"

namespace clbench {
namespace {

TEST(ParameterSpace, ListsWhatFilteringTheProductGives) {
  RandomEngine random(1);
  const auto product = ParameterSpace(make_dimensions(5, 3), {}).try_list(243).value();
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Constraint> constraints;
    for (int count = 0; count < 3; ++count) {
      const size_t first = random.draw_index(5);
      const size_t second = random.draw_index(5);
      const uint32_t allowed_pairs = random.draw_index(512);
      constraints.push_back(
          {{first, second}, [=](const Configuration& entries) {
             return (allowed_pairs >> (3 * entries[first] + entries[second])) % 2 == 1;
           }});
    }
    const ParameterSpace space(make_dimensions(5, 3), constraints);
    std::vector<Configuration> expected = product;
    std::erase_if(expected, [&](const Configuration& entries) { return !space.contains(entries); });
    EXPECT_EQ(space.try_list(243), expected);
  }
}

TEST(ParameterSpace, TheLastDimensionVariesFastest) {
  const ParameterSpace space(make_dimensions(2, 2), {});
  EXPECT_EQ(space.try_list(4), (std::vector<Configuration>{{0, 0}, {0, 1}, {1, 0}, {1, 1}}));
  EXPECT_FALSE(space.try_list(3));
  EXPECT_FALSE(space.contains({0, 2}));
  EXPECT_FALSE(space.contains({0}));
}

TEST(ParameterSpace, NoDimensionsGiveOneConfiguration) {
  EXPECT_EQ(ParameterSpace({}, {}).try_list(1), std::vector<Configuration>(1));
}

TEST(ParameterSpace, JumpsOverDimensionsThatNoViolatedConstraintUses) {
  const ParameterSpace space(
      make_dimensions(70, 10),
      {{{0, 69}, [](const Configuration& entries) { return entries[0] * entries[69] == 81; }}});
  Configuration first;
  const auto keep_first = [&](const Configuration& entries) {
    first = entries;
    return false;
  };
  ASSERT_EQ(space.enumerate(keep_first, 100'000), EnumerationEnd::stopped);
  EXPECT_EQ(first.front(), 9);
  EXPECT_EQ(first[1], 0);
}

TEST(ParameterSpace, TellsAnEmptySpaceFromTheStepLimit) {
  const ParameterSpace space(make_dimensions(12, 10),
                             {{{10, 11}, [](const Configuration& /*entries*/) { return false; }}});
  EXPECT_EQ(space.find_first().error(), EnumerationEnd::complete);
  EXPECT_EQ(space.enumerate([](const Configuration& /*entries*/) { return true; }, 50),
            EnumerationEnd::step_limit);
}

}  // namespace
}  // namespace clbench
