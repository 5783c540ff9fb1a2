#include <optional>
#include <string>

#include "data/type.hpp"
#include "plan/image_format.hpp"
#include "support.hpp"
#include "support/enum_names.hpp"

namespace clbench {
namespace {

TEST(ImageFormat, EveryNameHasACodeOfItsOwn) {
  for (const std::string& order_name : get_enum_names<ChannelOrder>()) {
    for (const std::string& type_name : get_enum_names<ChannelType>()) {
      const ImageFormat format{parse_enumerator<ChannelOrder>(order_name),
                               parse_enumerator<ChannelType>(type_name)};
      EXPECT_EQ(find_image_format(get_opencl_code(format.channel_order),
                                  get_opencl_code(format.channel_type)),
                format);
    }
  }
  EXPECT_EQ(find_image_format(0x4076, 0x10D2), std::nullopt);  // CL_YUYV_INTEL
}

TEST(ImageFormat, TheDefaultIsNotNormalized) {
  const Type type = Type::parse("ushort2");
  EXPECT_EQ(select_channel_type(type, {}), ChannelType::unsigned_int16);
  EXPECT_EQ(select_channel_order(type, ChannelType::unsigned_int16, {}), ChannelOrder::rg);
}

TEST(ImageFormat, APackedPixelIsOneScalar) {
  constexpr ChannelType packed = ChannelType::unorm_short_565;
  EXPECT_EQ(select_channel_order({Scalar::u16}, packed, {}), ChannelOrder::rgb);
  EXPECT_EQ(get_pixel_type({ChannelOrder::rgb, packed}).get_name(), "ushort");
  EXPECT_THAT(capture_error_message([&] { select_channel_type({Scalar::u16, 4}, packed); }),
              testing::EndsWith(R"(make its "type" ushort)"));
  EXPECT_EQ(
      capture_error_message([&] { select_channel_order({Scalar::u16}, packed, ChannelOrder::r); }),
      "unorm_short_565 needs the channel order rgb");
}

TEST(ImageFormat, TheTypeMustBeTheStoredOne) {
  EXPECT_THAT(
      capture_error_message([] { select_channel_type({Scalar::f32, 4}, ChannelType::unorm_int8); }),
      testing::EndsWith(R"(for unorm_int8, make its "type" uchar4)"));
  EXPECT_EQ(capture_error_message([] {
              select_channel_order({Scalar::u8}, ChannelType::unorm_int8, ChannelOrder::bgra);
            }),
            R"(bgra has 4 channels, but uchar has 1; make the "type" uchar4)");
}

}  // namespace
}  // namespace clbench
