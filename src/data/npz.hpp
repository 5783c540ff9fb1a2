// NumPy's .npz format: a zip archive of .npy files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/byte_stream.hpp"
#include "support/files.hpp"

namespace clbench {

struct NpzMember {
  ByteStream stream;  // of the .npy file; it keeps the archive open
  std::optional<std::string> field_key;
};

// `key` is ARRAY, or ARRAY/FIELDS for a structured array. Without it, the array is `buffer_name`,
// or "arr_0" if that is the only one. Throws an InputError.
[[nodiscard]] NpzMember open_npz_member(const Path& path, const std::optional<std::string>& key,
                                        const std::string& buffer_name);

// Writes an uncompressed archive of one array, as numpy.savez does.
void write_npz(AtomicFile& file, const std::string& key, std::string_view npy_header,
               std::string_view values);

}  // namespace clbench
