#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include "data/comparator.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "data/unordered_matching.hpp"
#include "support.hpp"

namespace clbench {
namespace {

uint64_t count_unordered_mismatches(Scalar scalar, const std::vector<Number>& actual,
                                    const std::vector<Number>& expected, size_t width = 1,
                                    const Tolerance& tolerance = {}) {
  return compare_values(*make_array(scalar, actual),
                        {.values = make_array(scalar, expected),
                         .tolerance = tolerance,
                         .unordered_width = width},
                        std::nullopt)
      .mismatch_count;
}

TEST(UnorderedMatching, CountsEachElementAsOftenAsItIsExpected) {
  EXPECT_EQ(count_unordered_mismatches(Scalar::i32, {3, -1, 3, 2}, {-1, 2, 3, 3}), 0);
  EXPECT_EQ(count_unordered_mismatches(Scalar::i32, {3, -1, 2, 2}, {-1, 2, 3, 3}), 1);
  // One missing value does not shift the others out of their pairs.
  EXPECT_EQ(count_unordered_mismatches(Scalar::u64, {2, 3, 4, UINT64_MAX}, {1, 2, 3, 4}), 1);
}

TEST(UnorderedMatching, ComparesOnlyTheLeadingElements) {
  EXPECT_EQ(count_unordered_mismatches(Scalar::i32, {2, 1, 9}, {1, 2}), 0);
  EXPECT_EQ(count_unordered_mismatches(Scalar::i32, {2, 9, 1}, {1, 2}), 1);
  EXPECT_EQ(count_unordered_mismatches(Scalar::i32, {2}, {}), 0);
}

TEST(UnorderedMatching, KeepsTheComponentsOfAVectorTogether) {
  EXPECT_EQ(count_unordered_mismatches(Scalar::i32, {3, 4, 1, 2}, {1, 2, 3, 4}, 2), 0);
  EXPECT_GT(count_unordered_mismatches(Scalar::i32, {1, 4, 3, 2}, {1, 2, 3, 4}, 2), 0);
}

TEST(UnorderedMatching, PairsSpecialValues) {
  EXPECT_EQ(
      count_unordered_mismatches(Scalar::f32, {-NAN, -0.0, INFINITY, -1}, {0, -1, NAN, INFINITY}),
      0);
  EXPECT_EQ(count_unordered_mismatches(Scalar::f32, {NAN, 1}, {INFINITY, 1}), 1);
  EXPECT_EQ(
      count_unordered_mismatches(Scalar::f32, {1e-41, 0}, {1e-41, 1e-40}, 1, {.may_flush = true}),
      0);
}

TEST(UnorderedMatching, FindsAPairingExactlyIfSomePermutationMatches) {
  std::mt19937 engine(1);
  size_t passed_count = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const size_t width = 1 + trial % 3;
    constexpr size_t count = 5;
    std::vector<Number> actual, expected, bounds;
    for (size_t index = 0; index < count * width; ++index) {
      actual.emplace_back(engine() % 5);
      expected.emplace_back(engine() % 5);
      bounds.emplace_back(engine() % 3 + width / 2);
    }
    std::vector<size_t> order(count);
    std::ranges::iota(order, 0);
    bool has_matching_order = false;
    do {
      bool matches = true;
      for (size_t index = 0; matches && index < expected.size(); ++index) {
        const double value = actual[order[index / width] * width + index % width].to_double();
        matches = std::abs(value - expected[index].to_double()) <= bounds[index].to_double();
      }
      has_matching_order = matches;
    } while (!has_matching_order && std::ranges::next_permutation(order).found);
    const VerificationStats stats =
        compare_values(*make_array(Scalar::f32, actual),
                       {.values = make_array(Scalar::f32, expected),
                        .absolute_error_bounds = make_array(Scalar::f32, bounds),
                        .unordered_width = width},
                       std::nullopt);
    ASSERT_EQ(stats.mismatch_count == 0, has_matching_order) << "trial " << trial;
    passed_count += has_matching_order ? 1 : 0;
  }
  EXPECT_GT(passed_count, 100);
  EXPECT_LT(passed_count, 500);
}

TEST(UnorderedMatching, TheHashIgnoresOnlyTheOrderOfElements) {
  const auto hash = [](const std::vector<Number>& values) {
    return compute_multiset_hash(*make_array(Scalar::i32, values), 4, 2);
  };
  EXPECT_EQ(hash({1, 2, 3, 4, 8}), hash({3, 4, 1, 2, 9}));
  EXPECT_NE(hash({1, 2, 3, 4}), hash({2, 1, 3, 4}));
  EXPECT_NE(hash({1, 2, 3, 4}), hash({1, 4, 3, 2}));
  EXPECT_NE(hash({1, 2, 1, 2}), hash({3, 4, 3, 4}));
}

}  // namespace
}  // namespace clbench
