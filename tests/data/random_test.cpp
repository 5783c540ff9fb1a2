#include <algorithm>
#include <cstddef>
#include <functional>
#include <set>
#include <span>

#include "data/array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(Random, PhiloxGivesItsPublishedBlock) {
  EXPECT_THAT(compute_philox_block({0, 0, 0, 0}, {0, 0}),
              testing::ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
}

TEST(Random, UniformValuesStayBelowTheUpperBound) {
  for (const Scalar scalar : {Scalar::f16, Scalar::f32, Scalar::i16, Scalar::u64}) {
    const ArrayPtr values =
        ArrayCache().get(make_uniform_array({1, "x"}, scalar, 20000, 1000, 1002));
    std::set<double> seen;
    for (size_t i = 0; i < values->size(); ++i) seen.insert(values->at(i).to_double());
    EXPECT_GE(*seen.begin(), 1000);
    EXPECT_LT(*seen.rbegin(), 1002);
    EXPECT_GT(seen.size(), 1);
  }
}

TEST(Random, RejectsARangeThatTheTypeCannotHold) {
  const auto capture_range_error = [](Scalar scalar, Number low, Number high) {
    return capture_error_message(
        [&] { return make_uniform_array({1, "x"}, scalar, 1, low, high); });
  };
  EXPECT_EQ(capture_range_error(Scalar::u8, 0, 256), "");
  EXPECT_EQ(capture_range_error(Scalar::u8, 0, 257), "256 does not fit in uchar");
  EXPECT_EQ(capture_range_error(Scalar::i32, 0.5, 2), "the bounds for int must be integers");
  EXPECT_THAT(capture_range_error(Scalar::f32, 1, 1), HasSubstr("no float lies in [1, 1)"));
}

TEST(Random, EachRunOfAPermutationHoldsEveryIndexOnce) {
  const auto values =
      to_doubles(*ArrayCache().get(make_permutation_array({1, "x"}, Scalar::u8, 8, 4)));
  for (const size_t first : {0, 4}) {
    EXPECT_THAT(std::span(values).subspan(first, 4), testing::UnorderedElementsAre(0, 1, 2, 3));
  }
}

TEST(Random, AnIndexSampleIsStrictlyAscendingAndInRange) {
  const auto indexes = to_doubles(*ArrayCache().get(make_index_sample_array({1, "x"}, 90, 100)));
  ASSERT_EQ(indexes.size(), 90);
  EXPECT_EQ(std::ranges::adjacent_find(indexes, std::greater_equal()), indexes.end());
  EXPECT_LT(indexes.back(), 100);
}

}  // namespace
}  // namespace clbench
