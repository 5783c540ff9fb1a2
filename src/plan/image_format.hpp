// The types and formats of OpenCL images. Nothing here calls a driver.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "data/type.hpp"

namespace clbench {

enum class ImageType : uint8_t {
  image1d,
  image1d_buffer,
  image1d_array,
  image2d,
  image2d_array,
  image3d
};
constexpr auto get_enumerator_names(ImageType /*tag*/) {
  return std::array{"image1d_t", "image1d_buffer_t", "image1d_array_t",
                    "image2d_t", "image2d_array_t",  "image3d_t"};
}

// `type_name` is that of a kernel's parameter. A depth image has the type of the plain one.
[[nodiscard]] std::optional<ImageType> find_image_type(std::string type_name);
// The layers of an array count as an extent.
[[nodiscard]] size_t get_extent_count(ImageType type);
// Returns the type of an image that no signature describes.
[[nodiscard]] ImageType get_default_image_type(size_t extent_count);
// Returns "WIDTH, HEIGHT, LAYERS" for a 2D array.
[[nodiscard]] std::string format_extent_names(ImageType type, std::string_view separator = ", ");

enum class ChannelOrder : uint8_t {
  r,
  a,
  rg,
  ra,
  rgb,
  rgba,
  bgra,
  argb,
  abgr,
  intensity,
  luminance,
  rx,
  rgx,
  rgbx,
  depth,
  srgb,
  srgbx,
  srgba,
  sbgra
};
constexpr auto get_enumerator_names(ChannelOrder /*tag*/) {
  return std::array{"r",     "a",    "rg",        "ra",        "rgb",  "rgba", "bgra",
                    "argb",  "abgr", "intensity", "luminance", "rx",   "rgx",  "rgbx",
                    "depth", "srgb", "srgbx",     "srgba",     "sbgra"};
}

enum class ChannelType : uint8_t {
  snorm_int8,
  snorm_int16,
  unorm_int8,
  unorm_int16,
  unorm_short_565,
  unorm_short_555,
  unorm_int_101010,
  unorm_int_101010_2,
  signed_int8,
  signed_int16,
  signed_int32,
  unsigned_int8,
  unsigned_int16,
  unsigned_int32,
  half_float,
  single_float
};
constexpr auto get_enumerator_names(ChannelType /*tag*/) {
  return std::array{"snorm_int8",      "snorm_int16",     "unorm_int8",       "unorm_int16",
                    "unorm_short_565", "unorm_short_555", "unorm_int_101010", "unorm_int_101010_2",
                    "signed_int8",     "signed_int16",    "signed_int32",     "unsigned_int8",
                    "unsigned_int16",  "unsigned_int32",  "half_float",       "float"};
}

struct ImageFormat {
  ChannelOrder channel_order = ChannelOrder::rgba;
  ChannelType channel_type = ChannelType::single_float;

  bool operator==(const ImageFormat&) const = default;
};

// Both return the stated value, or the default for pixels that are stored as `type`. They throw an
// InputError if no image stores its pixels that way.
ChannelType select_channel_type(Type type, std::optional<ChannelType> stated);
ChannelOrder select_channel_order(Type type, ChannelType channel_type,
                                  std::optional<ChannelOrder> stated);

// Returns the type in which a pixel is stored.
[[nodiscard]] Type get_pixel_type(ImageFormat format);
// Returns the normalized channel type whose channels are stored as `scalar`, if there is one.
[[nodiscard]] std::optional<ChannelType> find_normalized_channel_type(Scalar scalar);

// What the read_image and write_image functions convert channels to and from.
enum class ImageValueKind : uint8_t { real, signed_integer, unsigned_integer };
[[nodiscard]] ImageValueKind get_value_kind(ChannelType channel_type);
// Returns nothing unless `function_name` is a function such as read_imagef or write_imageui.
[[nodiscard]] std::optional<ImageValueKind> find_value_kind(std::string_view function_name);

// The values of cl_channel_order and cl_channel_type.
[[nodiscard]] uint32_t get_opencl_code(ChannelOrder channel_order);
[[nodiscard]] uint32_t get_opencl_code(ChannelType channel_type);
// Returns nothing for a format of an extension.
[[nodiscard]] std::optional<ImageFormat> find_image_format(uint32_t order_code, uint32_t type_code);

}  // namespace clbench
