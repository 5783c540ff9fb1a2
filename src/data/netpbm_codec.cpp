#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/array_shape.hpp"
#include "data/picture_codec.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr std::string_view netpbm_whitespace = " \t\r\n\v\f";

class NetpbmDecoder {
 public:
  explicit NetpbmDecoder(std::string_view bytes) : unread_bytes_(bytes) {
    const std::string_view magic = bytes.substr(0, 2);
    if (!contains({"P2", "P3", "P5", "P6"}, magic))
      throw_input_error("not a PGM or PPM file, which starts with P2, P3, P5 or P6; convert it");
    unread_bytes_.remove_prefix(magic.size());
    is_plain_ = magic == "P2" || magic == "P3";
    header_.channel_count = magic == "P2" || magic == "P5" ? 1 : 3;
    header_.width = parse_integer("the width", 1, UINT32_MAX);
    header_.height = parse_integer("the height", 1, UINT32_MAX);
    header_.max_sample = parse_integer("the maximum value", 1, UINT16_MAX);
  }

  [[nodiscard]] const PictureHeader& get_header() const { return header_; }

  Array decode() {
    const size_t count = multiply_extents(header_.get_shape());
    const size_t sample_size = get_scalar_size(header_.get_scalar());
    if (!is_plain_) skip_header_end();
    // A plain sample takes at least a separator and a digit.
    if (count > unread_bytes_.size() / (is_plain_ ? 2 : sample_size)) {
      throw_input_error("the file is truncated: its header declares {}, but {} follow",
                        format_count(count, "sample"), format_count(unread_bytes_.size(), "byte"));
    }
    Array samples(header_.get_scalar(), count);
    for (size_t index = 0; index < count; ++index) {
      const size_t sample = is_plain_ ? parse_integer("a sample", 0, header_.max_sample)
                                      : read_binary_sample(index, sample_size);
      if (sample_size == 1) {
        samples.as<uint8_t>()[index] = sample;
      } else {
        samples.as<uint16_t>()[index] = sample;
      }
    }
    if (is_plain_) skip_whitespace_and_comments();
    if (unread_bytes_.empty()) return samples;
    throw_input_error(
        "the file has {} after its {} x {} pixels; save one picture{}",
        format_count(unread_bytes_.size(), "byte"), header_.width, header_.height,
        is_plain_ ? "" : ", and write it in binary mode so that line ends are not converted");
  }

 private:
  void skip_until(size_t position) {
    unread_bytes_.remove_prefix(std::min(position, unread_bytes_.size()));
  }

  void skip_comment() {
    if (unread_bytes_.starts_with('#')) skip_until(unread_bytes_.find_first_of("\r\n"));
  }

  void skip_whitespace_and_comments() {
    do {
      skip_comment();
      skip_until(unread_bytes_.find_first_not_of(netpbm_whitespace));
    } while (unread_bytes_.starts_with('#'));
  }

  void skip_header_end() {
    skip_comment();
    if (unread_bytes_.substr(0, 1).find_first_of(netpbm_whitespace) != 0)
      throw_input_error("expected white space after the maximum value in the header");
    unread_bytes_.remove_prefix(1);
  }

  size_t parse_integer(std::string_view description, size_t minimum, size_t maximum) {
    skip_whitespace_and_comments();
    size_t value = 0;
    const auto [end, error] = std::from_chars(unread_bytes_.begin(), unread_bytes_.end(), value);
    if (error != std::errc() || value < minimum || value > maximum) {
      const std::string_view token =
          unread_bytes_.substr(0, unread_bytes_.find_first_of(netpbm_whitespace));
      throw_input_error(
          "expected {} from {} to {}, but found {}", description, minimum, maximum,
          token.empty() ? "the end of the file" : fmt::format("'{}'", truncate_text(token, 20)));
    }
    skip_until(end - unread_bytes_.begin());
    return value;
  }

  size_t read_binary_sample(size_t index, size_t sample_size) {
    size_t sample = 0;
    for (size_t i = 0; i < sample_size; ++i) sample = sample << 8U | uint8_t(unread_bytes_[i]);
    unread_bytes_.remove_prefix(sample_size);
    if (sample <= header_.max_sample) return sample;
    throw_input_error("at index {}, the sample {} is over the header's maximum value of {}", index,
                      sample, header_.max_sample);
  }

  std::string_view unread_bytes_;
  PictureHeader header_;
  bool is_plain_ = false;  // whether the samples are decimal text
};

}  // namespace

PictureHeader read_netpbm_header(std::string_view bytes) {
  return NetpbmDecoder(bytes).get_header();
}

Array decode_netpbm(std::string_view bytes) { return NetpbmDecoder(bytes).decode(); }

std::string encode_netpbm(const PictureHeader& header, const Array& samples) {
  std::string bytes = fmt::format("P{}\n{} {}\n{}\n", header.channel_count == 1 ? 5 : 6,
                                  header.width, header.height, header.max_sample);
  const size_t header_size = bytes.size();
  bytes += samples.as_chars();
  if (samples.scalar() == Scalar::u16) {
    for (size_t i = header_size; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
  }
  return bytes;
}

}  // namespace clbench
