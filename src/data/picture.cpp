#include "data/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <fmt/format.h>

#include "data/array.hpp"
#include "data/array_file.hpp"
#include "data/array_shape.hpp"
#include "data/byte_stream.hpp"
#include "data/data_file.hpp"
#include "data/number.hpp"
#include "data/picture_codec.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns the channels of a pixel in memory order: 'r', 'g', 'b', 'a', or 'l' for gray.
std::string get_channel_letters(size_t channel_count, std::string_view channel_order = "") {
  constexpr std::array<std::string_view, 4> default_letters{"l", "la", "rgb", "rgba"};
  const std::string_view letters = default_letters.at(channel_count - 1);
  if (channel_order.starts_with('s')) channel_order.remove_prefix(1);  // sRGBA and sBGRA
  return std::string(std::ranges::is_permutation(channel_order, letters) ? channel_order : letters);
}

// Returns the pixels of `samples`, which has the channels `source`, with the channels
// `destination`. Gray fills each color, and a missing alpha channel is `max_sample`.
Array convert_channels(Array samples, std::string_view source, std::string_view destination,
                       size_t max_sample) {
  if (source == destination) return samples;
  const size_t pixel_count = samples.size() / source.size();
  const size_t sample_size = get_scalar_size(samples.scalar());
  Array result(samples.scalar(), pixel_count * destination.size());
  result.fill_bits(max_sample);
  for (size_t channel = 0; channel < destination.size(); ++channel) {
    const char letter = destination[channel];
    const size_t source_channel = source.find(letter != 'a' && source.contains('l') ? 'l' : letter);
    if (source_channel == std::string_view::npos) continue;
    parallel_for_each(pixel_count, [&](size_t pixel) {
      std::memcpy(result.data() + (pixel * destination.size() + channel) * sample_size,
                  samples.data() + (pixel * source.size() + source_channel) * sample_size,
                  sample_size);
    });
  }
  return result;
}

// Alpha is the last channel of `header`.
void require_opaque_pixels(const Array& samples, const PictureHeader& header, Type type) {
  parallel_for_each(header.width * header.height, [&](size_t pixel) {
    const Number alpha = samples.at((pixel + 1) * header.channel_count - 1);
    if (alpha.get_integer() == header.max_sample) return;
    throw_input_error(
        "the pixel at x = {}, y = {} is transparent, but {} has no alpha channel; use a type of 4 "
        "components, or remove the alpha channel",
        pixel % header.width, pixel / header.width, type.get_name());
  });
}

PictureHeader read_picture_header(std::string_view bytes, FileFormat format) {
  return format == FileFormat::png ? read_png_header(bytes) : read_netpbm_header(bytes);
}

std::string read_picture_bytes(ByteStream& stream) {
  if (stream.get_remaining_size() <= max_decoded_bytes)
    return stream.read_string(stream.get_remaining_size());
  throw_input_error("the file is over the limit of {}", format_bytes(double(max_decoded_bytes)));
}

void check_image_extents(const PictureHeader& header, const std::vector<size_t>& image) {
  // The slices of an image with three extents are stacked vertically in the picture.
  if (image.empty() ||
      (header.width == image.front() && header.width * header.height == multiply_extents(image)))
    return;
  throw_input_error(
      R"(the picture is {0} wide and {1} high, but "image" is [{2}]; write [{0}, {1}])",
      header.width, header.height, fmt::join(image, ", "));
}

// Returns the number of channels that each pixel has in `buffer`.
size_t choose_channel_count(const PictureHeader& header, const BufferDescription& buffer) {
  const size_t width = buffer.type.width;
  const size_t pixel_count = header.width * header.height;
  const size_t channel_count = header.channel_count;
  if (width == channel_count || (width == 1 && buffer.image.empty())) return channel_count;
  const bool is_gray = channel_count <= 2;
  if (buffer.image.empty() && channel_count == 1 && buffer.count != pixel_count) {
    if (buffer.count) return channel_count;  // an element holds several pixels
    throw_input_error(
        R"(the picture is gray, so a {} may hold one pixel or {}; set "count" to {} for one, or )"
        R"(to the number of elements)",
        buffer.type.get_name(), width, pixel_count);
  }
  if (width == 3 || width == 4 || (is_gray && width <= 2)) return width;
  throw_input_error("the picture has {}, but {} has {}; convert the picture, or change the type",
                    format_count(channel_count, "channel"), buffer.type.get_name(),
                    format_count(width, "component"));
}

void require_real_type(Type type) {
  if (is_floating(type.scalar)) return;
  throw_input_error(R"("normalized" needs half, float or double, but the buffer is {}; remove it)",
                    type.get_name());
}

Array normalize_samples(const Array& samples, size_t max_sample, Scalar scalar) {
  Array values(scalar, samples.size());
  parallel_for_each(samples.size(), [&](size_t index) {
    values.set(index, samples.at(index).to_double() / double(max_sample));
  });
  return values;
}

PictureHeader make_picture_header(const SaveTarget& target, Type type) {
  const std::vector<size_t>& shape = target.shape;
  if (shape.size() < 2) {
    throw_input_error(R"(a picture needs a width and a height; add "shape": [HEIGHT, WIDTH] or )"
                      R"([HEIGHT, WIDTH, CHANNELS] (in exec: FILE:shape=HEIGHT,WIDTH))");
  }
  // The slices of a volume are stacked vertically.
  const bool has_channel_axis = type.width == 1 && shape.size() == 3 && shape.back() <= 4;
  const size_t channel_count = has_channel_axis ? shape.back() : type.width;
  const size_t width = has_channel_axis ? shape[1] : shape.back();
  return {width, multiply_extents(shape) * type.width / channel_count / width, channel_count,
          type.scalar == Scalar::u16 ? size_t{UINT16_MAX} : size_t{UINT8_MAX}};
}

void reject_normalized_values(const Array& values) {
  bool has_fraction = false;
  for (size_t index = 0; index < values.size(); ++index) {
    const double value = values.at(index).to_double();
    if (!(std::abs(value) < 1.5)) return;
    has_fraction |= value != std::trunc(value);
  }
  if (!has_fraction) return;
  throw_input_error(
      R"(all values round to 0 or 1, which is black; add "normalized": true to save 1 as white )"
      R"((in exec: FILE:normalized=true))");
}

Array quantize_values(const Array& values, const PictureHeader& header, bool is_normalized) {
  if (!is_normalized && is_floating(values.scalar())) reject_normalized_values(values);
  const auto max_sample = double(header.max_sample);
  Array samples(header.get_scalar(), values.size());
  parallel_for_each(values.size(), [&](size_t index) {
    const double value = values.at(index).to_double();
    const double sample =
        std::nearbyint(is_normalized ? std::clamp(value, 0.0, 1.0) * max_sample : value);
    if (!(sample >= 0 && sample <= max_sample)) {
      throw_input_error("at index {}, {} is not a sample from 0 to {}; save the buffer as .npy",
                        index, values.format_element(index), header.max_sample);
    }
    samples.set(index, sample);
  });
  return samples;
}

std::string encode_samples(const SaveTarget& target, Type type, const Array& values) {
  PictureHeader header = make_picture_header(target, type);
  const std::string source = get_channel_letters(header.channel_count, target.channel_order);
  if (target.file.format == FileFormat::ppm) header.channel_count = 3;
  const Array samples =
      convert_channels(quantize_values(values, header, target.file.is_normalized), source,
                       get_channel_letters(header.channel_count), header.max_sample);
  return target.file.format == FileFormat::png ? encode_png(header, samples)
                                               : encode_netpbm(header, samples);
}

}  // namespace

StoredArrayInfo read_picture_info(ByteStream& stream, const DataFile& file) {
  const PictureHeader header = read_picture_header(read_picture_bytes(stream), file.format);
  return {{file.is_normalized ? Scalar::f32 : header.get_scalar()}, header.get_shape()};
}

Array read_picture(ByteStream& stream, const DataFile& file, const BufferDescription& buffer) {
  const Scalar scalar = buffer.type.scalar;
  if (file.is_normalized) require_real_type(buffer.type);
  const std::string bytes = read_picture_bytes(stream);
  const PictureHeader header = read_picture_header(bytes, file.format);
  check_image_extents(header, buffer.image);
  const size_t channel_count = choose_channel_count(header, buffer);
  check_decoded_size(multiply_extents(std::array{header.height, header.width,
                                                 std::max(channel_count, header.channel_count)}),
                     std::max(get_scalar_size(scalar), get_scalar_size(header.get_scalar())));

  Array samples = file.format == FileFormat::png ? decode_png(bytes) : decode_netpbm(bytes);
  const std::string source = get_channel_letters(header.channel_count);
  const std::string destination = get_channel_letters(channel_count, buffer.channel_order);
  if (source.contains('a') && !destination.contains('a'))
    require_opaque_pixels(samples, header, buffer.type);
  samples = convert_channels(std::move(samples), source, destination, header.max_sample);
  if (file.is_normalized) return normalize_samples(samples, header.max_sample, scalar);
  if (samples.scalar() == scalar) return samples;
  return samples.convert_to(scalar);
}

void check_picture_target(const SaveTarget& target, Type type) {
  if (target.file.is_normalized) require_real_type(type);
  const size_t channel_count = make_picture_header(target, type).channel_count;
  if (channel_count > 4 || type.is_complex)
    throw_input_error("a picture cannot hold {}; save the buffer as .npy", type.get_name());
  if (target.file.format == FileFormat::pgm && channel_count > 1)
    throw_input_error("a .pgm file has 1 channel, not {}; save it as .png", channel_count);
}

std::string encode_picture(const SaveTarget& target, Type type, const Array& values) {
  try {
    check_picture_target(target, type);
    return encode_samples(target, type, values);
  } catch (const InputError& error) {
    throw_input_error("cannot write {}: {}", target.file.path.string(), error.what());
  }
}

}  // namespace clbench
