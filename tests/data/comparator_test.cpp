#include <cmath>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

bool is_accepted(float actual, double expected_value, Tolerance tolerance, double floor = 0) {
  const ExpectedOutput expected{.values = make_array(Scalar::f64, {expected_value}),
                                .tolerance = tolerance,
                                .absolute_floor = floor};
  return compare_values(*make_array(Scalar::f32, {actual}), expected, {}).mismatch_count == 0;
}

TEST(Comparator, CountsUlpExactlyAtEveryMagnitude) {
  std::mt19937 rng(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const float expected_value = std::ldexp(1 + float(rng() % 900) / 1000, int(rng() % 270) - 145);
    float actual = expected_value;
    for (int steps = 0; steps <= 6; ++steps, actual = std::nextafter(actual, INFINITY)) {
      ASSERT_EQ(is_accepted(actual, expected_value, Tolerance::from_ulp(4)), steps <= 4)
          << expected_value << " " << steps;
    }
  }
}

TEST(Comparator, NanAndInfinitiesMatchOnlyThemselves) {
  const Tolerance loose{.rule = Tolerance::Rule::absolute_relative, .rel = 1e9, .abs = 1e30};
  EXPECT_FALSE(is_accepted(NAN, 1, loose));
  EXPECT_FALSE(is_accepted(1, NAN, loose));
  EXPECT_FALSE(is_accepted(-INFINITY, INFINITY, loose));
  EXPECT_FALSE(is_accepted(3e38F, INFINITY, loose));
  EXPECT_TRUE(is_accepted(NAN, NAN, loose));
}

TEST(Comparator, ZerosAreEqualUnlessTheirSignsCount) {
  EXPECT_TRUE(is_accepted(-0.0F, 0.0, {}));
  EXPECT_FALSE(is_accepted(-0.0F, 0.0, {.signed_zeros = true}));
}

TEST(Comparator, OnlyADeviceThatMayFlushPassesWithZeroForASubnormal) {
  EXPECT_FALSE(is_accepted(0, 1e-40, Tolerance::from_ulp(4)));
  EXPECT_TRUE(is_accepted(0, 1e-40, {.rule = Tolerance::Rule::ulp, .ulp = 4, .may_flush = true}));
}

TEST(Comparator, DefaultToleranceAddsTheFloor) {
  const Tolerance tolerance = Tolerance::get_default(Scalar::f32);
  EXPECT_TRUE(is_accepted(5e-6F, 0, tolerance, 1e-5));
  EXPECT_FALSE(is_accepted(2e-5F, 0, tolerance, 1e-5));
  EXPECT_FALSE(is_accepted(0, 1e-20, tolerance, 1e-25));
}

TEST(Comparator, AMismatchHasItsOwnAllowedError) {
  const ExpectedOutput expected{.values = make_array(Scalar::f32, {1, 2, 3}),
                                .absolute_error_bounds = make_array(Scalar::f32, {1, 0.25, 0}),
                                .tolerance = {Tolerance::Rule::formula}};
  const ArrayPtr actual = make_array(Scalar::f32, {2, 2.5, 3});
  const VerificationStats stats = compare_values(*actual, expected, {});
  ASSERT_EQ(stats.mismatch_count, 1);
  EXPECT_EQ(stats.first_mismatches[0].allowed_error, 0.25);
  EXPECT_THAT(find_mismatch_indexes(*actual, expected), ElementsAre(1));
}

TEST(Comparator, CountsUnwrittenValuesSeparately) {
  Array actual(Scalar::i32, 3);
  const uint64_t poison = get_poison_bits(Poison::first, Scalar::i32);
  actual.fill_bits(poison);
  actual.set(0, 1);
  actual.set(1, 7);
  const VerificationStats stats =
      compare_values(actual, {make_array(Scalar::i32, {1, 2, 3})}, poison);
  EXPECT_EQ(stats.mismatch_count, 2);
  EXPECT_EQ(stats.unwritten_count, 1);
  EXPECT_EQ(stats.worst_error, 5);
}

TEST(Comparator, RejectsUnsupportedPairsOfScalarTypes) {
  using enum Scalar;
  for (const auto& [actual, expected] :
       {std::pair{i32, i64}, {f32, extended}, {f64, f32}, {f16, f32}, {extended, extended}}) {
    EXPECT_THROW(
        std::ignore = compare_values(*make_array(actual, {1}), {make_array(expected, {1})}, {}),
        std::invalid_argument)
        << get_name(actual) << " " << get_name(expected);
  }
  EXPECT_EQ(
      compare_values(*make_array(f64, {1, 2}), {make_array(extended, {1, 3})}, {}).mismatch_count,
      1);
}

}  // namespace
}  // namespace clbench
