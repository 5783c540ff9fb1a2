#include <cmath>
#include <cstddef>
#include <random>

#include "data/absolute_floor.hpp"
#include "data/array.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

template <class Generator>
double compute_floor_of(size_t count, Generator generate) {
  Array values(Scalar::f32, count);
  for (size_t index = 0; index < count; ++index) values.set(index, generate(index));
  return compute_absolute_floor(values);
}

TEST(AbsoluteFloor, CoversCancellationAtEverySize) {
  std::mt19937 engine(1);
  std::normal_distribution<double> normal(0, 100);
  for (const size_t count : {32, 100, 1000, 10000}) {
    for (int trial = 0; trial < 20; ++trial) {
      EXPECT_GT(compute_floor_of(count, [&](size_t) { return normal(engine); }), 2e-4) << count;
    }
  }
  EXPECT_GT(compute_floor_of(1000, [&](size_t) { return std::fmax(normal(engine), 0); }), 2e-4);
}

TEST(AbsoluteFloor, LargeValuesDoNotExcuseSmallOnes) {
  for (const double mask : {-1e3, -1e9}) {
    EXPECT_NEAR(compute_floor_of(4096, [&](size_t i) { return i % 4 == 0 ? 1 : mask; }), 1e-5,
                1e-9);
  }
  EXPECT_LT(compute_floor_of(4, [](size_t i) { return i == 0 ? 0.1 : 1e9; }), 2e-6);
  EXPECT_LT(compute_floor_of(4096, [](size_t i) { return i % 2 == 0 ? 0 : -1e9; }), 2e-5);
  EXPECT_LT(compute_floor_of(1000, [](size_t i) { return std::exp(double(i) / 10 - 50); }),
            1e-3 * std::exp(-50));
}

TEST(AbsoluteFloor, AMaskDoesNotExcuseEvenOneValue) {
  for (const double value : {0.0, 1e-9, 0.5}) {
    for (const size_t count : {1, 50}) {
      EXPECT_NEAR(compute_floor_of(32000, [&](size_t i) { return i < count ? value : -1e9; }), 1e-5,
                  1e-9);
    }
  }
  EXPECT_NEAR(compute_floor_of(100, [](size_t) { return 1e9; }), 1e4, 1);
}

TEST(AbsoluteFloor, IsOneSubnormalStepForSmallHalfValues) {
  EXPECT_EQ(compute_absolute_floor(*make_array(Scalar::f16, {3e-6, 0, INFINITY})), 0x1p-24);
  EXPECT_EQ(compute_absolute_floor(*make_array(Scalar::i32, {5})), 0);
}

}  // namespace
}  // namespace clbench
