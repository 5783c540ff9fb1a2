#include <cstddef>
#include <string>
#include <vector>

#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/image_types.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"
#include "support.hpp"

namespace clbench {
namespace {

class ImageTypesTest : public testing::Test {
 protected:
  Outcome<> add_use(size_t buffer_index, const std::string& type_name) {
    return types.add_launch({.kernel = "k", .args = {BufferArgument{buffer_index}}},
                            {"k", {{"image", KernelParameter::Kind::image, type_name}}}, buffers);
  }

  const std::vector<BufferLayout> buffers{{.name = "a", .image = {4, 4}},
                                          {.name = "b", .image = {4, 4}},
                                          {.name = "c", .image = {4, 4}}};
  ImageTypes types;
};

TEST_F(ImageTypesTest, ASwappedImageTakesTheTypeOfTheOther) {
  ASSERT_TRUE(add_use(1, "image1d_array_t"));
  types.add_swap({0, 1});
  ASSERT_TRUE(types.complete(buffers));
  EXPECT_EQ(types.get_type(0), ImageType::image1d_array);
  EXPECT_EQ(types.get_type(2), ImageType::image2d);
}

TEST_F(ImageTypesTest, AnImageHasOneType) {
  ASSERT_TRUE(add_use(0, "image1d_array_t"));
  EXPECT_THAT(add_use(0, "image2d_t").error().message,
              HasSubstr("'a' is an image1d_array_t in the other steps"));
  ASSERT_TRUE(add_use(1, "image2d_t"));
  types.add_swap({0, 1});
  EXPECT_THAT(types.complete(buffers).error().message, HasSubstr("cannot be swapped"));
}

}  // namespace
}  // namespace clbench
