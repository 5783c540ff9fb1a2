#include <cstdint>
#include <optional>
#include <string>

#include "opencl/timestamp_validator.hpp"
#include "support.hpp"

namespace clbench {
namespace {

using namespace std::chrono_literals;

// The spin kernel takes 2 ns an iteration, and the device's clock runs at `rate`.
std::string calibrate_at_rate(double rate) {
  TimestampValidator validator(1ns);
  validator.calibrate([&](uint32_t iteration_count) {
    return ClockReading{rate * 2ns * iteration_count, 2ns * iteration_count + 30us};
  });
  return validator.get_problem();
}

TEST(TimestampValidator, RejectsAClockOfTheWrongRate) {
  EXPECT_EQ(calibrate_at_rate(1), "");
  EXPECT_THAT(calibrate_at_rate(1000), HasSubstr("faster"));
  EXPECT_THAT(calibrate_at_rate(1.0 / 41), HasSubstr("slower"));
  EXPECT_THAT(calibrate_at_rate(0), HasSubstr("stand still"));
  EXPECT_THAT(calibrate_at_rate(-1), HasSubstr("backward"));
}

TEST(TimestampValidator, CountsAZeroDurationAsOneTick) {
  TimestampValidator validator(1us);
  EXPECT_EQ(validator.validate({0ns, 10us}), 1us);
  EXPECT_EQ(validator.validate({5us, 10us}), 5us);
}

TEST(TimestampValidator, StaysRejected) {
  TimestampValidator validator(1ns);
  EXPECT_EQ(validator.validate({std::nullopt, 10us}), std::nullopt);
  EXPECT_EQ(validator.validate({5us, 10us}), std::nullopt);
  EXPECT_THAT(validator.get_problem(), HasSubstr("no timestamps"));
}

}  // namespace

}  // namespace clbench
