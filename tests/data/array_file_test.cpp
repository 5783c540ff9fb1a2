#include <cmath>
#include <cstddef>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/array_file.hpp"
#include "data/data_file_fixtures.hpp"
#include "data/npy.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

// Returns random bit patterns, except NaNs, whose payloads text does not keep.
Array make_random_scalars(Scalar scalar, size_t size, std::mt19937_64& rng) {
  Array values(scalar, size);
  for (std::byte& byte : values.as<std::byte>()) byte = std::byte(rng());
  for (size_t i = 0; i < size; ++i) {
    if (std::isnan(values.at(i).to_double())) values.set(i, -0.0);
  }
  return values;
}

TEST(ArrayFile, RandomValuesOfEveryTypeRoundTripThroughEveryFormat) {
  const TestDirectory directory;
  std::mt19937_64 rng(1);
  for (const std::string& name : Type::get_names()) {
    for (const std::string extension : {"npy", "npz", "txt", "csv", "tsv", "raw"}) {
      const Type type = Type::parse(name);
      const std::vector<size_t> image{1 + rng() % 7, 1 + rng() % 7};
      const size_t count = image[0] * image[1];
      const Array values = make_random_scalars(type.scalar, count * type.width, rng);
      DataFile file{directory.get_path() / ("values." + extension), parse_file_format(extension)};
      if (extension == "npz") file.key = "x";
      save_array({file, {image[1], image[0]}}, type, values);
      EXPECT_EQ(ArrayCache().get(make_file_array(file, {type, "x", count, image}))->as_chars(),
                values.as_chars())
          << name << " " << extension;
    }
  }
}

TEST(ArrayFile, RandomPixelsRoundTripThroughEveryPictureFormat) {
  const TestDirectory directory;
  std::mt19937_64 rng(2);
  const std::vector<std::pair<FileFormat, size_t>> formats{
      {FileFormat::png, 1}, {FileFormat::png, 2}, {FileFormat::png, 3},
      {FileFormat::png, 4}, {FileFormat::pgm, 1}, {FileFormat::ppm, 3}};
  for (int trial = 0; trial < 60; ++trial) {
    const auto [format, channel_count] = formats[trial % formats.size()];
    const Type type{rng() % 2 == 0 ? Scalar::u8 : Scalar::u16, channel_count};
    const std::vector<size_t> image{1 + rng() % 20, 1 + rng() % 20};
    const Array values = make_random_scalars(type.scalar, image[0] * image[1] * type.width, rng);
    const DataFile file{directory.get_path() / "picture", format};
    save_array({file, {image[1], image[0]}, 1, "bgra"}, type, values);
    const BufferDescription buffer{.type = type, .image = image, .channel_order = "bgra"};
    EXPECT_EQ(ArrayCache().get(make_file_array(file, buffer))->as_chars(), values.as_chars());
    const StoredArrayInfo info = read_stored_array_info(file, "").value();
    EXPECT_EQ(info.type.scalar, type.scalar);
    EXPECT_THAT(info.shape, ElementsAre(image[1], image[0], channel_count));
  }
}

TEST(ArrayFile, ARawFileWithANpyHeaderIsRejected) {
  EXPECT_THAT(get_read_error({"a.bin"}, format_npy_header({}, {0}), {}),
              HasSubstr("a.bin: the file starts with a .npy header"));
}

TEST(DataFile, RejectsAnOptionOfAnotherFormat) {
  const auto get_error = [](const DataFile& file, bool is_output) {
    return capture_error_message([&] { file.check_options(is_output); });
  };
  EXPECT_THAT(get_error({"", FileFormat::png, "a"}, false), HasSubstr("\"key\" applies only"));
  EXPECT_THAT(get_error({"", FileFormat::csv, "a"}, true), HasSubstr("only in .npz"));
  EXPECT_THAT(get_error({"", FileFormat::npy, {}, true}, false), HasSubstr("\"header\" applies"));
  EXPECT_THAT(get_error({.format = FileFormat::csv, .is_normalized = true}, false),
              HasSubstr("\"normalized\" applies"));
}

TEST(ArrayFile, CacheKeyDependsOnTheContentsAndNotOnThePath) {
  TestDirectory directory;
  for (const FileFormat format : {FileFormat::text, FileFormat::raw}) {
    const auto get_key = [&](const std::string& name, std::string_view contents) {
      return make_file_array({directory.add_file(name, contents), format}, Type{Scalar::u8})
          .cache_key;
    };
    EXPECT_EQ(get_key("a", "1 2"), get_key("b", "1 2"));
    EXPECT_NE(get_key("a", "1 2"), get_key("a", "1 3"));
  }
}

TEST(DataFileCache, ReadsAFileOnceForEachType) {
  TestDirectory directory;
  const DataFile file{directory.add_file("a.txt", "1 2"), FileFormat::text};
  DataFileCache cache;
  EXPECT_EQ(cache.get_array(file, {{Scalar::i32}}).size, 2);
  directory.add_file("a.txt", "1 2 3");
  EXPECT_EQ(cache.get_array(file, {{Scalar::i32}}).size, 2);
  EXPECT_EQ(cache.get_array(file, {{Scalar::f32}}).size, 3);
}

}  // namespace
}  // namespace clbench
