#include "plan/image_format.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <boost/algorithm/string/erase.hpp>

#include "data/type.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct ChannelOrderTraits {
  ChannelOrder channel_order;
  uint32_t code;
  size_t channel_count;
};
constexpr auto channel_order_table = std::to_array<ChannelOrderTraits>({
    {ChannelOrder::r, 0x10B0, 1},         {ChannelOrder::a, 0x10B1, 1},
    {ChannelOrder::rg, 0x10B2, 2},        {ChannelOrder::ra, 0x10B3, 2},
    {ChannelOrder::rgb, 0x10B4, 3},       {ChannelOrder::rgba, 0x10B5, 4},
    {ChannelOrder::bgra, 0x10B6, 4},      {ChannelOrder::argb, 0x10B7, 4},
    {ChannelOrder::intensity, 0x10B8, 1}, {ChannelOrder::luminance, 0x10B9, 1},
    {ChannelOrder::rx, 0x10BA, 1},        {ChannelOrder::rgx, 0x10BB, 2},
    {ChannelOrder::rgbx, 0x10BC, 4},      {ChannelOrder::depth, 0x10BD, 1},
    {ChannelOrder::srgb, 0x10BF, 3},      {ChannelOrder::srgbx, 0x10C0, 4},
    {ChannelOrder::srgba, 0x10C1, 4},     {ChannelOrder::sbgra, 0x10C2, 4},
    {ChannelOrder::abgr, 0x10C3, 4},
});

struct ChannelTypeTraits {
  enum class Encoding : uint8_t { plain, normalized, packed };  // packed: one scalar is a pixel

  ChannelType channel_type;
  uint32_t code;
  Scalar scalar;
  Encoding encoding = Encoding::plain;
};
using ChannelEncoding = ChannelTypeTraits::Encoding;
constexpr auto channel_type_table = std::to_array<ChannelTypeTraits>({
    {ChannelType::snorm_int8, 0x10D0, Scalar::i8, ChannelEncoding::normalized},
    {ChannelType::snorm_int16, 0x10D1, Scalar::i16, ChannelEncoding::normalized},
    {ChannelType::unorm_int8, 0x10D2, Scalar::u8, ChannelEncoding::normalized},
    {ChannelType::unorm_int16, 0x10D3, Scalar::u16, ChannelEncoding::normalized},
    {ChannelType::unorm_short_565, 0x10D4, Scalar::u16, ChannelEncoding::packed},
    {ChannelType::unorm_short_555, 0x10D5, Scalar::u16, ChannelEncoding::packed},
    {ChannelType::unorm_int_101010, 0x10D6, Scalar::u32, ChannelEncoding::packed},
    {ChannelType::unorm_int_101010_2, 0x10E0, Scalar::u32, ChannelEncoding::packed},
    {ChannelType::signed_int8, 0x10D7, Scalar::i8},
    {ChannelType::signed_int16, 0x10D8, Scalar::i16},
    {ChannelType::signed_int32, 0x10D9, Scalar::i32},
    {ChannelType::unsigned_int8, 0x10DA, Scalar::u8},
    {ChannelType::unsigned_int16, 0x10DB, Scalar::u16},
    {ChannelType::unsigned_int32, 0x10DC, Scalar::u32},
    {ChannelType::half_float, 0x10DD, Scalar::f16},
    {ChannelType::single_float, 0x10DE, Scalar::f32},
});

const ChannelOrderTraits& get_traits(ChannelOrder channel_order) {
  return *std::ranges::find(channel_order_table, channel_order, &ChannelOrderTraits::channel_order);
}

const ChannelTypeTraits& get_traits(ChannelType channel_type) {
  return *std::ranges::find(channel_type_table, channel_type, &ChannelTypeTraits::channel_type);
}

std::optional<ChannelType> find_channel_type(Scalar scalar, ChannelEncoding encoding) {
  for (const ChannelTypeTraits& traits : channel_type_table) {
    if (traits.scalar == scalar && traits.encoding == encoding) return traits.channel_type;
  }
  return std::nullopt;
}

StringList get_extent_names(ImageType type) {
  switch (type) {
    case ImageType::image1d:
    case ImageType::image1d_buffer: return {"WIDTH"};
    case ImageType::image1d_array: return {"WIDTH", "LAYERS"};
    case ImageType::image2d: return {"WIDTH", "HEIGHT"};
    case ImageType::image2d_array: return {"WIDTH", "HEIGHT", "LAYERS"};
    case ImageType::image3d: return {"WIDTH", "HEIGHT", "DEPTH"};
  }
  std::unreachable();
}

}  // namespace

std::optional<ImageType> find_image_type(std::string type_name) {
  boost::erase_first(type_name, "_depth");
  return find_enumerator<ImageType>(type_name);
}

size_t get_extent_count(ImageType type) { return get_extent_names(type).size(); }

ImageType get_default_image_type(size_t extent_count) {
  return std::array{ImageType::image1d, ImageType::image2d, ImageType::image3d}.at(extent_count -
                                                                                   1);
}

std::string format_extent_names(ImageType type, std::string_view separator) {
  return join(get_extent_names(type), separator);
}

ChannelType select_channel_type(Type type, std::optional<ChannelType> stated) {
  const std::optional<ChannelType> plain = find_channel_type(type.scalar, ChannelEncoding::plain);
  if (!plain || type.width == 3 || type.width > 4) {
    throw_input_error("an image cannot hold {}; use 1, 2 or 4 components of up to 32 bits",
                      type.get_name());
  }
  if (!stated) return *plain;
  const ChannelTypeTraits& traits = get_traits(*stated);
  const Type stored{traits.scalar, traits.encoding == ChannelEncoding::packed ? 1 : type.width};
  if (stored.scalar != type.scalar || stored.width != type.width) {
    throw_input_error(R"(a buffer has the stored values of its image; for {}, make its "type" {})",
                      get_name(*stated), stored.get_name());
  }
  return *stated;
}

ChannelOrder select_channel_order(Type type, ChannelType channel_type,
                                  std::optional<ChannelOrder> stated) {
  if (get_traits(channel_type).encoding == ChannelEncoding::packed) {
    const bool has_alpha = channel_type == ChannelType::unorm_int_101010_2;
    const ChannelOrder usual = has_alpha ? ChannelOrder::rgba : ChannelOrder::rgb;
    if (!stated || stated == usual || (!has_alpha && stated == ChannelOrder::rgbx))
      return stated.value_or(usual);
    throw_input_error("{} needs the channel order {}", get_name(channel_type), get_name(usual));
  }
  if (!stated)
    return std::array{ChannelOrder::r, ChannelOrder::rg, ChannelOrder::rgba}.at(type.width / 2);
  const size_t channel_count = get_traits(*stated).channel_count;
  if (channel_count == 3) {
    throw_input_error(
        R"({} needs a packed "channel_type", such as unorm_short_565; for separate channels, use an )"
        "order with four",
        get_name(*stated));
  }
  if (channel_count != type.width) {
    throw_input_error(R"({} has {}, but {} has {}; make the "type" {})", get_name(*stated),
                      format_count(channel_count, "channel"), type.get_name(), type.width,
                      Type{type.scalar, channel_count}.get_name());
  }
  return *stated;
}

Type get_pixel_type(ImageFormat format) {
  const ChannelTypeTraits& traits = get_traits(format.channel_type);
  return {traits.scalar, traits.encoding == ChannelEncoding::packed
                             ? 1
                             : get_traits(format.channel_order).channel_count};
}

std::optional<ChannelType> find_normalized_channel_type(Scalar scalar) {
  return find_channel_type(scalar, ChannelEncoding::normalized);
}

ImageValueKind get_value_kind(ChannelType channel_type) {
  const ChannelTypeTraits& traits = get_traits(channel_type);
  if (traits.encoding != ChannelEncoding::plain || is_floating(traits.scalar))
    return ImageValueKind::real;
  return is_signed(traits.scalar) ? ImageValueKind::signed_integer
                                  : ImageValueKind::unsigned_integer;
}

std::optional<ImageValueKind> find_value_kind(std::string_view function_name) {
  for (const std::string_view prefix : {"read_image", "write_image"}) {
    if (!function_name.starts_with(prefix)) continue;
    const std::string_view suffix = function_name.substr(prefix.size());
    if (suffix == "f" || suffix == "h") return ImageValueKind::real;
    if (suffix == "i") return ImageValueKind::signed_integer;
    if (suffix == "ui") return ImageValueKind::unsigned_integer;
  }
  return std::nullopt;
}

uint32_t get_opencl_code(ChannelOrder channel_order) { return get_traits(channel_order).code; }
uint32_t get_opencl_code(ChannelType channel_type) { return get_traits(channel_type).code; }

std::optional<ImageFormat> find_image_format(uint32_t order_code, uint32_t type_code) {
  const auto* order = std::ranges::find(channel_order_table, order_code, &ChannelOrderTraits::code);
  const auto* type = std::ranges::find(channel_type_table, type_code, &ChannelTypeTraits::code);
  if (order == channel_order_table.end() || type == channel_type_table.end()) return std::nullopt;
  return ImageFormat{order->channel_order, type->channel_type};
}

}  // namespace clbench
