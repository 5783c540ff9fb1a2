#include <cstddef>
#include <string>
#include <vector>

#include "data/type.hpp"
#include "plan/bind.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using Kind = KernelParameter::Kind;

std::string get_binding_error(const KernelParameter& parameter, const std::vector<Argument>& args,
                              const StringList& names = {}) {
  const std::vector<BufferLayout> buffers{
      {"floats", {Scalar::f32}, 5},
      {.name = "pixels",
       .type = {Scalar::u8, 4},
       .count = 8,
       .access = Access::read,
       .image = {4, 2},
       .image_format = {ChannelOrder::rgba, ChannelType::unorm_int8}}};
  const auto bound = bind_arguments({"k", {1}, {}, args, names}, {"k", {parameter}}, buffers);
  if (bound) return "";
  EXPECT_EQ(bound.error().status, Status::launch_error);
  return bound.error().message;
}

const KernelParameter level{"level", Kind::value, "uchar", "uchar", 1};

TEST(BindArguments, EncodesANumberInTheParametersType) {
  const auto bound = bind_arguments({"k", {1}, {}, {NumberArgument{{255}}}}, {"k", {level}}, {});
  ASSERT_TRUE(bound);
  EXPECT_THAT(std::get<BytesArgument>(bound->at(0)).bytes, ElementsAre(std::byte{255}));
}

TEST(BindArguments, NamesTheArgumentAndTheMismatch) {
  EXPECT_THAT(get_binding_error(level, {NumberArgument{{300}}}),
              HasSubstr("argument 1 (uchar level): 300 does not fit in uchar"));
  EXPECT_THAT(get_binding_error(level, {NumberArgument{{2.5}}}),
              HasSubstr("(uchar level): 2.5 is not"));
  EXPECT_THAT(get_binding_error(level, {BufferArgument{0}}),
              HasSubstr("it was given the buffer 'floats'; give a value"));
  EXPECT_THAT(get_binding_error(level, {}), HasSubstr("'uchar level' is missing"));
  EXPECT_THAT(get_binding_error(level, {NumberArgument{{1}}}, {"levl"}),
              HasSubstr("did you mean 'level'"));
  EXPECT_THAT(get_binding_error({"counts", Kind::global, "int", "int", 4}, {BufferArgument{0}}),
              HasSubstr("'floats' holds float; make its type int"));
}

TEST(BindArguments, APointerTakesBytesItsScalarTypeOrTheOtherSignedness) {
  const auto accepts = [](const char* pointee, const char* element) {
    return can_point_to(Type::parse(pointee), Type::parse(element));
  };
  EXPECT_TRUE(accepts("char", "float3"));
  EXPECT_TRUE(accepts("uchar", "double"));
  EXPECT_TRUE(accepts("uint4", "int"));
  EXPECT_FALSE(accepts("uint", "float"));
  EXPECT_FALSE(accepts("ushort", "int"));
  EXPECT_FALSE(accepts("uchar4", "float"));
  EXPECT_FALSE(accepts("uint", "int3"));
}

TEST(BindArguments, AnImageMustSuitItsParameter) {
  const auto get_error = [](const KernelParameter& parameter) {
    return get_binding_error(parameter, {BufferArgument{1}});
  };
  KernelParameter image{.name = "in",
                        .kind = Kind::image,
                        .type_name = "image2d_t",
                        .read_only = true,
                        .image_functions = {"read_imagef", "read_imageui"}};
  EXPECT_EQ(get_error(image), "");
  image.image_functions = {"read_imageui"};
  EXPECT_THAT(get_error(image),
              HasSubstr("calls read_imageui, which is undefined for the channel type unorm_int8"));
  EXPECT_THAT(get_error({"in", Kind::image, "image2d_array_t"}),
              HasSubstr(R"(make its "image" [WIDTH, HEIGHT, LAYERS])"));
  EXPECT_THAT(get_error({"in", Kind::image, "image2d_depth_t"}), HasSubstr(R"(must be "depth")"));
  EXPECT_THAT(
      get_error(
          {.name = "in", .kind = Kind::image, .type_name = "image2d_t", .is_read_write = true}),
      HasSubstr(R"((read_write image2d_t in): the "access" of 'pixels' is "read")"));
}

TEST(BindArguments, RequiresAMultipleOfTheStructSize) {
  EXPECT_EQ(get_binding_error({"nodes", Kind::global, "Node", "", 20}, {BufferArgument{0}}), "");
  EXPECT_THAT(get_binding_error({"nodes", Kind::global, "Node", "", 8}, {BufferArgument{0}}),
              HasSubstr("20 bytes of 'floats' are not a multiple of the struct's 8"));
}

}  // namespace

}  // namespace clbench
