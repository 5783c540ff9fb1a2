// The name, format and options of a data file. docs/data-files.md describes the formats.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/type.hpp"
#include "support/files.hpp"

namespace clbench {

enum class FileFormat { npy, npz, text, csv, tsv, png, pgm, ppm, raw };

// The extensions of all formats, for messages.
constexpr std::string_view data_file_extensions =
    ".npy, .npz, .csv, .tsv, .txt, .png, .pgm, .ppm, .bin or .raw";

// `name` is an extension without its dot. Throws an InputError.
FileFormat parse_file_format(std::string_view name);
// The extension of `path` may be in upper or lower case.
[[nodiscard]] std::optional<FileFormat> find_format_by_extension(const Path& path);
[[nodiscard]] bool is_table_format(FileFormat format);
[[nodiscard]] bool is_picture_format(FileFormat format);

struct DataFile {
  Path path;
  FileFormat format;
  // The array of an .npz file, the columns of a table, or the fields of a structured array.
  std::optional<std::string> key;
  std::optional<bool> has_header;    // of a table; absent: inferred from the contents
  std::optional<char> decimal_mark;  // of a table, '.' or ','; absent: inferred from the contents
  bool is_normalized = false;        // whether the samples of a picture stand for 0 to 1

  // Throws an InputError if an option does not apply to `format`.
  void check_options(bool is_output) const;
  // Covers all members except `path`.
  [[nodiscard]] std::string get_cache_key() const;
};

// The buffer that a data file is read into.
struct BufferDescription {
  Type type;
  std::string name;
  std::optional<size_t> count;  // in elements; absent: the file determines it
  std::vector<size_t> image;    // the extents, width first; empty for a plain buffer
  std::string channel_order;    // OpenCL's name in lower case, or empty

  [[nodiscard]] std::string get_cache_key() const;
};

// What the header of a binary file declares.
struct StoredArrayInfo {
  Type type;                  // a scalar or a complex type; uchar for a structured array
  std::vector<size_t> shape;  // the last index varies fastest; a picture: height, width, channels
  size_t record_size = 0;     // the byte size of one element of a structured array, else 0
};

}  // namespace clbench
