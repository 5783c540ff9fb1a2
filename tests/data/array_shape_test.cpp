#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/array_shape.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

std::string get_shape_error(const std::vector<size_t>& shape, std::string_view type,
                            const std::vector<size_t>& image = {}) {
  return capture_error_message(
      [&] { check_array_shape(shape, {.type = Type::parse(type), .image = image}); });
}

TEST(ArrayShape, AcceptsShapesThatKeepVectorsWhole) {
  EXPECT_EQ(get_shape_error({12}, "float3"), "");
  EXPECT_EQ(get_shape_error({12, 1}, "float4"), "");
  EXPECT_EQ(get_shape_error({4, 3}, "float3"), "");
  EXPECT_EQ(get_shape_error({5, 2, 2}, "float4"), "");
  EXPECT_EQ(get_shape_error({64, 64}, "float4"), "");
}

TEST(ArrayShape, RejectsAnotherVectorWidth) {
  EXPECT_THAT(get_shape_error({8, 3}, "float4"),
              HasSubstr("the shape is (8, 3), but float4 elements need a last dimension of 4"));
  EXPECT_THAT(get_shape_error({6, 4}, "float3"), HasSubstr("last dimension of 3"));
  EXPECT_THAT(get_shape_error({2, 100}, "float2"), HasSubstr("transpose the data"));
  EXPECT_THAT(get_shape_error({8, 8}, "cfloat"), HasSubstr("last dimension of 2"));
}

TEST(ArrayShape, AnImageNeedsItsOwnShapeOrMergedDimensions) {
  for (const std::vector<size_t>& shape : {std::vector<size_t>{2, 3, 4}, {6, 4}, {2, 12}, {24}})
    EXPECT_EQ(get_shape_error(shape, "uchar4", {3, 2}), "");
  EXPECT_THAT(get_shape_error({3, 2, 4}, "uchar4", {3, 2}),
              HasSubstr("an image [3, 2] of uchar4 needs (2, 3, 4)"));
  EXPECT_NE(get_shape_error({4, 2, 3}, "uchar4", {3, 2}), "");
}

}  // namespace
}  // namespace clbench
