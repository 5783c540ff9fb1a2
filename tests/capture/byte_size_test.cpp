#include <tuple>

#include "capture/byte_size.hpp"
#include "support.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

TEST(ByteSize, TakesUnitsAndExpressions) {
  EXPECT_EQ(parse_byte_size("2^20"), 1 << 20);
  EXPECT_EQ(parse_byte_size("1.5k"), 1536);
  EXPECT_EQ(parse_byte_size("3 MiB"), 3 << 20);
  EXPECT_EQ(parse_byte_size("2GB"), 2000000000);
  for (const char* text : {"", "M", "0", "-1K", "nan", "1X", "1e30"})
    EXPECT_THROW(std::ignore = parse_byte_size(text), InputError) << text;
}

}  // namespace
}  // namespace clbench
