// Decodes and encodes PNG (png_codec.cpp), and PGM and PPM (netpbm_codec.cpp).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/array.hpp"
#include "data/type.hpp"

namespace clbench {

struct PictureHeader {
  size_t width = 0;
  size_t height = 0;
  size_t channel_count = 0;  // 1: gray, 2: gray and alpha, 3: RGB, 4: RGBA
  size_t max_sample = 255;

  [[nodiscard]] Scalar get_scalar() const { return max_sample > 255 ? Scalar::u16 : Scalar::u8; }
  [[nodiscard]] std::vector<size_t> get_shape() const { return {height, width, channel_count}; }
};

// The samples are interleaved, start at the top left, and have the header's scalar type. The
// readers throw an InputError. They do not limit the decoded size, which the header tells.

// A palette becomes RGB, a transparent color an alpha channel, and 1 to 4 bits are scaled to 8.
[[nodiscard]] PictureHeader read_png_header(std::string_view bytes);
[[nodiscard]] Array decode_png(std::string_view bytes);
[[nodiscard]] std::string encode_png(const PictureHeader& header, const Array& samples);

// The binary and the plain variants of PGM and PPM are read, and the binary ones are written.
[[nodiscard]] PictureHeader read_netpbm_header(std::string_view bytes);
[[nodiscard]] Array decode_netpbm(std::string_view bytes);
[[nodiscard]] std::string encode_netpbm(const PictureHeader& header, const Array& samples);

}  // namespace clbench
