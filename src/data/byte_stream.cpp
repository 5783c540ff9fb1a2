#include "data/byte_stream.hpp"

#include <cstddef>
#include <cstdio>
#include <string>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

void ByteStream::require_size(size_t size) const {
  if (size <= remaining_size_) return;
  throw_input_error("the file is truncated: expected {} more, but found {}",
                    format_count(size, "byte"), remaining_size_);
}

void ByteStream::read(void* destination, size_t size) {
  require_size(size);
  if (read_function_(destination, size) != size)
    throw_input_error("the data ends before its declared size");
  remaining_size_ -= size;
}

std::string ByteStream::read_string(size_t size) {
  require_size(size);
  std::string bytes(size, '\0');
  read(bytes.data(), size);
  return bytes;
}

ByteStream make_file_stream(std::FILE* file) {
  const long start = std::ftell(file);
  const long end = std::fseek(file, 0, SEEK_END) == 0 ? std::ftell(file) : -1;
  if (start < 0 || end < start || std::fseek(file, start, SEEK_SET) != 0)
    throw_input_error("the file is not seekable");
  return {[file](void* destination, size_t size) { return std::fread(destination, 1, size, file); },
          size_t(end - start)};
}

}  // namespace clbench
