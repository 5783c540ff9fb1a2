#include "data/array.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(Array, CopyWithStridePadsAndTruncatesElements) {
  const Array padded = copy_with_stride(*make_array(Scalar::i16, {1, 2, 3, 4, 5, 6}), 3, 4);
  EXPECT_THAT(to_doubles(padded), ElementsAre(1, 2, 3, 0, 4, 5, 6, 0));
  EXPECT_THAT(to_doubles(copy_with_stride(padded, 4, 3)), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Array, AConversionErrorNamesTheIndex) {
  EXPECT_EQ(capture_error_message(
                [] { return make_array(Scalar::i32, {1, 300})->convert_to(Scalar::u8); }),
            "at index 1, 300 does not fit in uchar");
}

}  // namespace
}  // namespace clbench
