// Reads and writes the values of a buffer in any data file format.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "data/array.hpp"
#include "data/data_file.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"

namespace clbench {

// Describes the contents of `file` as the elements of `buffer`. Reads the file to validate and hash
// it, and throws an InputError if it is invalid or ambiguous, or if its shape contradicts the
// vector width or the image. The caller compares the size with the buffer's count. The cache key
// depends on the contents and not on the path, so the copies of a file in two checkouts have equal
// keys.
[[nodiscard]] LazyArray make_file_array(const DataFile& file, const BufferDescription& buffer);
[[nodiscard]] inline LazyArray make_file_array(const DataFile& file, Type type) {
  return make_file_array(file, BufferDescription{type});
}

// Reads the header of `file`. Returns nothing for tables and raw bytes, which declare no type.
// `buffer_name` is the default key. Throws an InputError.
[[nodiscard]] std::optional<StoredArrayInfo> read_stored_array_info(const DataFile& file,
                                                                    const std::string& buffer_name);

// Calls make_file_array once for each file and buffer description. It is thread-safe.
class DataFileCache {
 public:
  [[nodiscard]] LazyArray get_array(const DataFile& file, const BufferDescription& buffer);

 private:
  std::mutex mutex_;
  std::map<std::string, LazyArray> arrays_;
};

struct SaveTarget {
  DataFile file;              // an .npz file needs its `key`
  std::vector<size_t> shape;  // in elements, the last index varying fastest; empty: flat
  size_t row_length = 1;      // of a text file, in elements
  std::string channel_order;  // of an image, as in BufferDescription
};

// Throws an InputError if the format of `target` cannot hold elements of `type` in its shape.
void check_save_target(const SaveTarget& target, Type type);
void save_array(const SaveTarget& target, Type type, const Array& array);

}  // namespace clbench
