#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/crc.hpp>

#include "data/array_file.hpp"
#include "data/data_file.hpp"
#include "data/data_file_fixtures.hpp"
#include "data/number.hpp"
#include "data/picture_codec.hpp"
#include "data/type.hpp"
#include "support.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

std::string encode_big_endian(uint32_t value) {
  return {char(value >> 24U), char(value >> 16U), char(value >> 8U), char(value)};
}

std::string make_png_chunk(const std::string& type, const std::string& data) {
  boost::crc_32_type checksum;
  checksum.process_bytes((type + data).data(), type.size() + data.size());
  return encode_big_endian(data.size()) + type + data + encode_big_endian(checksum.checksum());
}

// Returns a PNG with the compressed data of one row of the bytes 0 and 1, under another header.
std::string make_png(uint32_t width, uint32_t height, char bit_depth, char color_type,
                     const std::string& chunks = "") {
  constexpr size_t signature_size = 8;
  constexpr size_t header_chunk_size = 25;
  const std::string original = encode_png({2, 1, 1}, *make_array(Scalar::u8, {0, 1}));
  return original.substr(0, signature_size) +
         make_png_chunk("IHDR", encode_big_endian(width) + encode_big_endian(height) +
                                    std::string{bit_depth, color_type, 0, 0, 0}) +
         chunks + original.substr(signature_size + header_chunk_size);
}

BufferDescription describe_image(std::string_view type, const std::vector<size_t>& image,
                                 const std::string& channel_order = "") {
  return {Type::parse(type), "x", image[0] * image[1], image, channel_order};
}

std::string save_picture(SaveTarget target, std::string_view type_name,
                         const std::vector<Number>& values) {
  const TestDirectory directory;
  const Type type = Type::parse(type_name);
  target.file.path = directory.get_path() / "picture";
  save_array(target, type, *make_array(type.scalar, values));
  return read_text(target.file.path, 1000);
}

TEST(Picture, APaletteBecomesColorsWithAlpha) {
  const std::string file =
      make_png(2, 1, 8, 3, make_png_chunk("PLTE", "\1\2\3\4\5\6") + make_png_chunk("tRNS", "\7"));
  EXPECT_THAT(read_values({"a.png"}, file, describe_buffer("uchar4")),
              ElementsAre(1, 2, 3, 7, 4, 5, 6, 255));
  EXPECT_THAT(get_read_error({"a.png"}, file, describe_buffer("uchar3")),
              HasSubstr("the pixel at x = 0, y = 0 is transparent"));
}

TEST(Picture, PngSamplesOfOtherBitDepthsAreRead) {
  EXPECT_THAT(read_values({"a.png"}, make_png(1, 1, 16, 0), describe_buffer("int")),
              ElementsAre(1));
  EXPECT_THAT(read_values({"a.png"}, make_png(4, 1, 4, 0), describe_buffer("int")),
              ElementsAre(0, 0, 0, 17));
}

TEST(Picture, RejectsBombsAnimationsAndTruncatedFiles) {
  const auto get_error = [](const std::string& name, const std::string& file) {
    return get_read_error({name}, file, describe_buffer("uchar"));
  };
  EXPECT_THAT(get_error("a.png", make_png(100000, 100000, 8, 0)), HasSubstr("limit of 4.00 GiB"));
  EXPECT_THAT(get_error("a.png", make_png(30000, 30000, 8, 0)), HasSubstr("cannot hold"));
  EXPECT_THAT(get_error("a.png", make_png(2, 2, 8, 0)), HasSubstr("a.png: the PNG is invalid"));
  EXPECT_THAT(get_error("a.png", make_png(2, 1, 8, 0, make_png_chunk("acTL", "12345678"))),
              HasSubstr("animated"));
  EXPECT_THAT(get_error("a.pgm", "P5 30000 30000 255 a"), HasSubstr("truncated"));
  EXPECT_THAT(get_error("a.pgm", "P5\r\n2 1\r\n255\r\nab"), HasSubstr("binary mode"));
  EXPECT_THAT(get_error("a.pgm", "P2 2 1 9 3 10"), HasSubstr("a sample from 0 to 9"));
}

TEST(Picture, ChannelsAdaptToTheBuffer) {
  const std::string color = "P3 # comment\n2 1 100\n1 2 3 4 5 50\n";
  EXPECT_THAT(read_values({"a.ppm"}, color, describe_buffer("uchar")),
              ElementsAre(1, 2, 3, 4, 5, 50));
  EXPECT_THAT(read_values({"a.ppm"}, color, describe_image("uchar4", {2, 1}, "bgra")),
              ElementsAre(3, 2, 1, 100, 50, 5, 4, 100));
  EXPECT_THAT(get_read_error({"a.ppm"}, color, describe_image("uchar", {2, 1})),
              HasSubstr("the picture has 3 channels, but uchar has 1 component"));
  EXPECT_THAT(get_read_error({"a.ppm"}, color, describe_image("uchar4", {1, 2})),
              HasSubstr("the picture is 2 wide and 1 high"));

  const std::string gray = "P5 2 1 255\n\1\2";
  EXPECT_THAT(read_values({"a.pgm"}, gray, describe_image("uchar4", {2, 1})),
              ElementsAre(1, 1, 1, 255, 2, 2, 2, 255));
  EXPECT_THAT(read_values({"a.pgm"}, gray, describe_buffer("uchar2", 1)), ElementsAre(1, 2));
  EXPECT_THAT(get_read_error({"a.pgm"}, gray, describe_buffer("uchar2")),
              HasSubstr("may hold one pixel or 2"));
}

TEST(Picture, NormalizedSamplesStandForZeroToOne) {
  const DataFile file{.path = "a.pgm", .format = FileFormat::pgm, .is_normalized = true};
  EXPECT_THAT(read_values(file, "P2 2 1 4 1 4", describe_buffer("float")), ElementsAre(0.25, 1));
  EXPECT_EQ(save_picture({file, {1, 2}}, "float", {0.2, 1.5}), "P5\n2 1\n255\n\x33\xFF");
}

TEST(Picture, SavingRejectsValuesThatAreNotSamples) {
  const auto get_error = [](const std::vector<size_t>& shape, const std::vector<Number>& values) {
    return capture_error_message(
        [&] { save_picture({{"", FileFormat::png}, shape}, "float", values); });
  };
  EXPECT_EQ(get_error({1, 2}, {0.25, 254.6}), "");
  EXPECT_THAT(get_error({1, 2}, {0.25, 1}), HasSubstr(R"(add "normalized": true)"));
  EXPECT_THAT(get_error({1, 2}, {0, 256}), HasSubstr("at index 1, 256 is not a sample"));
  EXPECT_THAT(get_error({}, {0, 2}), HasSubstr("needs a width and a height"));
}

}  // namespace
}  // namespace clbench
