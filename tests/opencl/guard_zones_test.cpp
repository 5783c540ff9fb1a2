#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <vector>

#include "data/array.hpp"
#include "data/type.hpp"
#include "opencl/guard_zones.hpp"
#include "plan/execution_plan.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(GuardZones, NameTheElementsThatWereWritten) {
  const BufferLayout layout{"y", {Scalar::i32}, 10};
  const std::vector<std::byte> pattern = make_guard_pattern(layout, 64, GuardPattern::top_bit_set);
  std::vector<std::byte> contents = pattern;
  EXPECT_EQ(describe_guard_violations(layout, pattern, contents), "");
  contents[64 + 5] = ~contents[64 + 5];
  EXPECT_EQ(describe_guard_violations(layout, pattern, contents),
            "1 write outside 'y', which has 10 elements: at index 11");
  contents[63] = ~contents[63];
  EXPECT_THAT(describe_guard_violations(layout, pattern, contents), HasSubstr("at index -1 to 11"));
}

// Returns the scalars at `distance` after a buffer, one from each pattern.
std::array<double, 2> get_guard_values(Scalar scalar, size_t distance) {
  const auto get_value = [&](GuardPattern pattern) {
    const std::vector<std::byte> bytes = make_guard_pattern({"y", {scalar}, 10}, 256, pattern);
    Array zone(scalar, 256 / get_scalar_size(scalar));
    std::memcpy(zone.data(), &bytes[256], 256);
    return zone.at(distance).to_double();
  };
  return {get_value(GuardPattern::top_bit_set), get_value(GuardPattern::top_bit_clear)};
}

TEST(GuardZones, LieOnBothSidesOfOrdinaryValuesAtEachIndex) {
  using enum Scalar;
  for (const Scalar scalar : {i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64}) {
    SCOPED_TRACE(get_name(scalar));
    const double low_limit = is_signed(scalar) || is_floating(scalar) ? -100 : 15;
    const auto [first_low, first_high] = std::ranges::minmax(get_guard_values(scalar, 0));
    EXPECT_LT(first_low, low_limit);
    EXPECT_GT(first_high, 100);
    for (size_t distance = 0; distance < 16; ++distance) {
      const auto [low, high] = std::ranges::minmax(get_guard_values(scalar, distance));
      EXPECT_TRUE(std::isfinite(low) && std::isfinite(high) && low != 0 && high > 0);
      EXPECT_LT(low, low_limit < 0 ? 0 : low_limit);
    }
  }
}

TEST(GuardZones, DifferBetweenBuffers) {
  EXPECT_NE(make_guard_pattern({"x", {Scalar::u8}, 10}, 64, GuardPattern::top_bit_set),
            make_guard_pattern({"y", {Scalar::u8}, 10}, 64, GuardPattern::top_bit_set));
}

}  // namespace

}  // namespace clbench
