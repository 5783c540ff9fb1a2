#include <cstddef>
#include <stdexcept>
#include <tuple>

#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(Type, NamesRoundTrip) {
  EXPECT_EQ(Type::get_names().size(), 11 * 6 + 2);
  for (const std::string& name : Type::get_names()) EXPECT_EQ(Type::parse(name).get_name(), name);
  EXPECT_EQ(capture_error_message([] { return Type::parse("doubel"); }),
            "unknown type 'doubel'; did you mean 'double'?");
}

TEST(Type, AThreeVectorTakesFourScalars) { EXPECT_EQ(Type::parse("float3").get_byte_size(), 16); }

TEST(Type, IntegerScalarsHaveTheRequestedSizeAndSignedness) {
  for (const size_t bytes : {1, 2, 4, 8}) {
    for (const bool has_sign : {false, true}) {
      const Scalar scalar = get_integer_scalar(bytes, has_sign);
      EXPECT_EQ(get_scalar_size(scalar), bytes);
      EXPECT_EQ(is_signed(scalar), has_sign);
      EXPECT_FALSE(is_floating(scalar));
    }
  }
  EXPECT_THROW(std::ignore = get_integer_scalar(16, true), std::invalid_argument);
}

}  // namespace
}  // namespace clbench
