#include <array>
#include <cstdint>
#include <set>

#include <gtest/gtest.h>

#include "results/shard_position.hpp"

namespace clbench {
namespace {

TEST(ShardPosition, TheShardsPartitionTheCases) {
  std::set<uint64_t> positions;
  for (uint64_t index = 1; index <= 7; ++index) {
    for (uint64_t ordinal = 0; ordinal < 20; ++ordinal)
      positions.insert(get_case_position({.index = index, .count = 7}, ordinal));
  }
  EXPECT_EQ(positions.size(), 140);
  EXPECT_EQ(*positions.rbegin(), 139);
}

TEST(ShardPosition, AShardGetsEachValueOfTheLastParameterAboutEquallyOften) {
  for (const uint64_t count : {2, 4, 8, 512}) {
    std::array<int, 4> value_counts{};
    for (uint64_t ordinal = 0; ordinal < 200; ++ordinal)
      ++value_counts.at(get_case_position({.index = 1, .count = count}, ordinal) % 4);
    for (const int value_count : value_counts) EXPECT_NEAR(value_count, 50, 10) << count;
  }
}

}  // namespace
}  // namespace clbench
