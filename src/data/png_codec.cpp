#include <png.h>

#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>

#include "data/array.hpp"
#include "data/array_shape.hpp"
#include "data/byte_stream.hpp"
#include "data/picture_codec.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// libpng allocates rows before the decoded size can be checked.
constexpr uint32_t max_png_extent = 1U << 24U;

// Owns the state of libpng for one read or one write.
class PngContext {
 public:
  explicit PngContext(bool is_writing)
      : is_writing_(is_writing),
        png_((is_writing ? png_create_write_struct : png_create_read_struct)(
            PNG_LIBPNG_VER_STRING, this, handle_error, [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {
    if (!png_) throw std::bad_alloc();
    png_set_user_limits(png_, max_png_extent, max_png_extent);
  }
  ~PngContext() {
    if (is_writing_) {
      png_destroy_write_struct(&png_, &info_);
    } else {
      png_destroy_read_struct(&png_, &info_, nullptr);
    }
  }
  PngContext(const PngContext&) = delete;
  PngContext& operator=(const PngContext&) = delete;

  // Calls action(png, info), and turns an error of libpng into an InputError. libpng leaves
  // `action` by longjmp, so `action` must not create objects with destructors.
  template <class Action>
  void call(Action action) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      throw_input_error("{}: {}", is_writing_ ? "cannot encode the PNG" : "the PNG is invalid",
                        error_message_);
    }
    action(png_, info_);
  }

 private:
  [[noreturn]] static void handle_error(png_structp png, const char* message) {
    static_cast<PngContext*>(png_get_error_ptr(png))->error_message_ = message;
    png_longjmp(png, 1);
  }

  bool is_writing_;
  std::string error_message_;
  png_structp png_;
  png_infop info_;
};

class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes) : unread_bytes_(bytes), file_size_(bytes.size()) {
    if (!bytes.starts_with("\x89PNG"))
      throw_input_error("not a PNG file; convert it, or correct its extension");
    context_.call([this](png_structp png, png_infop info) { read_header(png, info); });
    if (is_animated_) throw_input_error("the PNG is animated; save one frame of it");
  }

  [[nodiscard]] const PictureHeader& get_header() const { return header_; }

  Array decode() {
    if (encoded_size_ > file_size_ * max_deflate_ratio) {
      throw_input_error("the PNG is truncated: its {} cannot hold {} x {} pixels",
                        format_count(file_size_, "byte"), header_.width, header_.height);
    }
    Array samples(header_.get_scalar(), multiply_extents(header_.get_shape()));
    const size_t row_size = samples.get_byte_size() / header_.height;
    context_.call([&](png_structp png, png_infop /*info*/) {
      for (int pass = 0; pass < pass_count_; ++pass) {
        for (size_t y = 0; y < header_.height; ++y)
          png_read_row(png, samples.as<uint8_t>().data() + y * row_size, nullptr);
      }
      png_read_end(png, nullptr);
    });
    return samples;
  }

 private:
  void read_header(png_structp png, png_infop info) {
    png_set_read_fn(png, this, read_bytes);
    // Skips text, color profiles and gamma, so the samples are the stored ones.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    encoded_size_ = png_get_rowbytes(png, info) * png_get_image_height(png, info);
    png_set_expand(png);
    png_set_swap(png);
    pass_count_ = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    header_ = {png_get_image_width(png, info), png_get_image_height(png, info),
               png_get_channels(png, info), (size_t{1} << png_get_bit_depth(png, info)) - 1};
  }

  static void read_bytes(png_structp png, uint8_t* destination, size_t size) {
    auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
    if (size > self.unread_bytes_.size()) png_error(png, "the file is truncated");
    // A chunk header is a length and a type, of 4 bytes each.
    if ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) != 0 && size == 8)
      self.is_animated_ |= self.unread_bytes_.substr(4, 4) == "acTL";
    self.unread_bytes_.copy(reinterpret_cast<char*>(destination), size);
    self.unread_bytes_.remove_prefix(size);
  }

  std::string_view unread_bytes_;
  size_t file_size_;
  PngContext context_{/*is_writing=*/false};
  PictureHeader header_;
  size_t encoded_size_ = 0;  // of the rows before compression, in bytes
  int pass_count_ = 1;
  bool is_animated_ = false;
};

int get_png_color_type(size_t channel_count) {
  return (channel_count >= 3 ? PNG_COLOR_MASK_COLOR : 0) |
         (channel_count % 2 == 0 ? PNG_COLOR_MASK_ALPHA : 0);
}

void append_png_bytes(png_structp png, uint8_t* bytes, size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), size);
}

}  // namespace

PictureHeader read_png_header(std::string_view bytes) { return PngDecoder(bytes).get_header(); }

Array decode_png(std::string_view bytes) { return PngDecoder(bytes).decode(); }

std::string encode_png(const PictureHeader& header, const Array& samples) {
  if (header.width > max_png_extent || header.height > max_png_extent)
    throw_input_error("the width or height of the PNG is over the limit of {}", max_png_extent);
  std::string bytes;
  const size_t row_size = samples.get_byte_size() / header.height;
  PngContext(/*is_writing=*/true).call([&](png_structp png, png_infop info) {
    png_set_write_fn(png, &bytes, append_png_bytes, [](png_structp) {});
    png_set_IHDR(png, info, header.width, header.height, int(8 * get_scalar_size(samples.scalar())),
                 get_png_color_type(header.channel_count), PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (size_t y = 0; y < header.height; ++y)
      png_write_row(png, samples.as<uint8_t>().data() + y * row_size);
    png_write_end(png, nullptr);
  });
  return bytes;
}

}  // namespace clbench
