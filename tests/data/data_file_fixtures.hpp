#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/array_file.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {

// Writes `contents` to a temporary file, and reads it. The extension of `file.path` is its format.
inline std::vector<double> read_values(DataFile file, std::string_view contents,
                                       const BufferDescription& buffer) {
  TestDirectory directory;
  file.format = find_format_by_extension(file.path).value();
  file.path = directory.add_file(file.path, contents);
  return to_doubles(*ArrayCache().get(make_file_array(file, buffer)));
}

inline std::string get_read_error(const DataFile& file, std::string_view contents,
                                  const BufferDescription& buffer) {
  return capture_error_message([&] { read_values(file, contents, buffer); });
}

inline BufferDescription describe_buffer(std::string_view type, std::optional<size_t> count = {}) {
  return {Type::parse(type), "x", count};
}

}  // namespace clbench
