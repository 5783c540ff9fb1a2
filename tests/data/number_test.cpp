#include <cstdint>
#include <map>

#include "data/number.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(Number, KeepsADecimalPointInText) {
  const std::map<std::string, std::string> texts{
      {"10", "10"}, {"10.0", "10.0"}, {"1e3", "1000"}, {"-0x10", "-16"}, {"1.0e30", "1.0e+30"}};
  for (const auto& [input, expected] : texts)
    EXPECT_EQ(Number::parse(input).value().to_string(), expected);
  for (const char* input : {"", "--1", "1x", "1,5"}) EXPECT_FALSE(Number::parse(input)) << input;
}

TEST(Number, ConversionErrorsNameTheValueAndTheLimit) {
  EXPECT_EQ(capture_error_message([] { return Number(1.5).as<int32_t>(); }),
            "1.5 is not an integer, which int requires");
  EXPECT_EQ(capture_error_message([] { return Number(-1).as<uint16_t>(); }),
            "-1 does not fit in ushort");
  EXPECT_EQ(capture_error_message([] { return Number(70000).as<Half>(); }),
            "70000 does not fit in half");
  EXPECT_EQ(capture_error_message([] { return Number(0).to_integer_in_range(1, 9); }),
            "0 is below the minimum of 1");
  EXPECT_EQ(capture_error_message([] { return Number(10).to_integer_in_range(1, 9); }),
            "10 is over the limit of 9");
}

}  // namespace
}  // namespace clbench
