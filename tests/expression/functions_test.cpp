#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "data/number.hpp"
#include "expression/functions.hpp"
#include "support.hpp"

namespace clbench {
namespace {

Number apply_function(std::string_view name, Number a, Number b) {
  return find_function(name)->apply(a, b);
}

TEST(Functions, IntegerArithmeticIsExact) {
  std::mt19937_64 rng(3);
  for (int trial = 0; trial < 500; ++trial) {
    const auto a = int64_t(rng()) >> 33U;
    const auto b = int64_t(rng()) >> 33U;
    const auto c = int64_t(rng()) >> 3U;
    ASSERT_EQ(apply_function("-", apply_function("*", a, b), c).to_string(),
              std::to_string(a * b - c));
  }
  EXPECT_THAT(capture_error_message([] { apply_function("^", 2, 64); }),
              HasSubstr("outside the range of long and ulong"));
}

TEST(Functions, DivisionRoundsInTheNamedDirection) {
  EXPECT_EQ(apply_function("floor_div", -7, 2).to_string(), "-4");
  EXPECT_EQ(apply_function("ceil_div", -7, 2).to_string(), "-3");
  EXPECT_EQ(apply_function("ceil_div", UINT64_MAX, 2).to_string(), "9223372036854775808");
  EXPECT_EQ(capture_error_message([] { apply_function("%", 7, 0); }), "7 % 0 is undefined");
}

}  // namespace
}  // namespace clbench
