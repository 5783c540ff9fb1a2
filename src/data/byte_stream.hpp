#pragma once

#include <cstddef>
#include <cstdio>
#include <functional>
#include <string>
#include <utility>

namespace clbench {

// The limit on the values that a compressed file or a picture is decoded to.
constexpr size_t max_decoded_bytes = size_t{4} << 30U;
// No deflate stream expands by more than this factor.
constexpr size_t max_deflate_ratio = 1032;

// Sequential input of a known size, from a file or from a member of an archive.
class ByteStream {
 public:
  // Reads up to `size` bytes, and returns their number.
  using ReadFunction = std::function<size_t(void* destination, size_t size)>;

  ByteStream(ReadFunction read_function, size_t size)
      : read_function_(std::move(read_function)), remaining_size_(size) {}

  [[nodiscard]] size_t get_remaining_size() const { return remaining_size_; }
  // These throw an InputError if fewer than `size` bytes remain.
  void read(void* destination, size_t size);
  std::string read_string(size_t size);

 private:
  void require_size(size_t size) const;

  ReadFunction read_function_;
  size_t remaining_size_;
};

// Reads from the position of `file`, which must be seekable and must outlive the stream.
[[nodiscard]] ByteStream make_file_stream(std::FILE* file);

}  // namespace clbench
