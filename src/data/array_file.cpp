#include "data/array_file.hpp"

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/byte_stream.hpp"
#include "data/cache_key.hpp"
#include "data/data_file.hpp"
#include "data/lazy_array.hpp"
#include "data/npy.hpp"
#include "data/npy_reader.hpp"
#include "data/npz.hpp"
#include "data/picture.hpp"
#include "data/table_reader.hpp"
#include "data/table_writer.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_text_bytes = size_t{4} << 30U;

// Calls `action` with the open binary file, and puts `path` before the message of an InputError.
template <class Action>
auto with_binary_file(const Path& path, Action action) {
  const File file = open_for_reading(path);
  try {
    if (!is_regular_file(path)) throw_input_error("not a regular file");
    return action(file.get());
  } catch (const InputError& error) {
    throw_input_error("{}: {}", path.string(), error.what());
  }
}

// Returns the number of scalars in a raw file, without the padding of 3-vectors.
size_t count_raw_scalars(ByteStream stream, Type type) {
  const size_t byte_count = stream.get_remaining_size();
  if (byte_count >= npy_magic.size() && stream.read_string(npy_magic.size()) == npy_magic) {
    throw_input_error(R"(the file starts with a .npy header; rename it, or write "format": "npy")");
  }
  if (byte_count % type.get_byte_size() != 0) {
    throw_input_error("the size of {} is not a multiple of the {} of one {}",
                      format_count(byte_count, "byte"), format_count(type.get_byte_size(), "byte"),
                      type.get_name());
  }
  return byte_count / type.get_byte_size() * type.width;
}

Array read_raw_array(ByteStream stream, Type type) {
  Array slots(type.scalar, stream.get_remaining_size() / get_scalar_size(type.scalar));
  stream.read(slots.data(), slots.get_byte_size());
  if (type.get_slot_count() == type.width) return slots;
  return copy_with_stride(slots, type.get_slot_count(), type.width);
}

Array read_file_array(const DataFile& file, const BufferDescription& buffer) {
  if (is_table_format(file.format))
    return read_table(read_text(file.path, max_text_bytes), file, buffer);
  return with_binary_file(file.path, [&](std::FILE* handle) {
    ByteStream stream = make_file_stream(handle);
    if (is_picture_format(file.format)) return read_picture(stream, file, buffer);
    if (file.format == FileFormat::raw) return read_raw_array(stream, buffer.type);
    if (file.format == FileFormat::npy) return NpyReader(stream).read(file.key, buffer);
    NpzMember member = open_npz_member(file.path, file.key, buffer.name);
    return NpyReader(member.stream).read(member.field_key, buffer);
  });
}

std::string compute_file_digest(std::FILE* file) {
  if (std::fseek(file, 0, SEEK_SET) != 0) throw_input_error("the file is not seekable");
  std::string digests;
  std::vector<char> chunk(size_t{1} << 20U);
  while (const size_t size = std::fread(chunk.data(), 1, chunk.size(), file))
    digests += compute_digest({chunk.data(), size});
  return digests;
}

struct FileSummary {
  size_t scalar_count;
  std::string digest;  // identifies the values, together with their type
};

// Returns nothing unless the file can be validated without holding its values in memory.
std::optional<FileSummary> summarize_without_loading(const DataFile& file,
                                                     const BufferDescription& buffer) {
  if (file.format != FileFormat::raw && file.format != FileFormat::npy) return std::nullopt;
  return with_binary_file(file.path, [&](std::FILE* handle) {
    ByteStream stream = make_file_stream(handle);
    const std::optional<size_t> scalar_count =
        file.format == FileFormat::raw ? count_raw_scalars(stream, buffer.type)
                                       : NpyReader(stream).count_unconverted(file.key, buffer);
    return scalar_count.transform([&](size_t count) {
      return FileSummary{count, make_cache_key(file.format, compute_file_digest(handle))};
    });
  });
}

FileSummary summarize_file(const DataFile& file, const BufferDescription& buffer) {
  if (auto summary = summarize_without_loading(file, buffer)) return *std::move(summary);
  const Array values = read_file_array(file, buffer);
  return {values.size(), compute_digest(values.as_chars())};
}

struct FileSource {
  DataFile file;
  BufferDescription buffer;
  std::string digest;

  [[nodiscard]] const std::string& get_cache_key() const { return digest; }
};

void load_data_file(Array& out, const ArrayList& /*inputs*/, const FileSource& source) {
  Array values = read_file_array(source.file, source.buffer);
  if (values.size() != out.size())
    throw_input_error("{} changed while it was in use", source.file.path.string());
  out = std::move(values);
}

void write_array(AtomicFile& file, const SaveTarget& target, Type type, const Array& array) {
  const FileFormat format = target.file.format;
  if (is_table_format(format)) {
    const bool has_rows = format != FileFormat::text && target.shape.size() > 1;
    write_table(file, format, array,
                type.width * (has_rows ? target.shape.back() : target.row_length));
  } else if (is_picture_format(format)) {
    file.write(encode_picture(target, type, array));
  } else if (format == FileFormat::raw && type.get_slot_count() != type.width) {
    file.write(copy_with_stride(array, type.width, type.get_slot_count()).as_chars());
  } else if (format == FileFormat::raw) {
    file.write(array.as_chars());
  } else {
    const std::string header = format_npy_header(
        type, target.shape.empty() ? std::vector{array.size() / type.width} : target.shape);
    if (format == FileFormat::npz) {
      write_npz(file, target.file.key.value(), header, array.as_chars());
    } else {
      file.write(header);
      file.write(array.as_chars());
    }
  }
}

}  // namespace

LazyArray make_file_array(const DataFile& file, const BufferDescription& buffer) {
  const Type type = buffer.type;
  const auto [scalar_count, digest] = summarize_file(file, buffer);
  if (scalar_count == 0) throw_input_error("{} holds no values", file.path.string());
  if (scalar_count % type.width != 0) {
    throw_input_error("{} holds {}, but {} elements need a multiple of {}", file.path.string(),
                      format_count(scalar_count, "value"), type.get_name(), type.width);
  }
  return make_lazy_array("data file", type.scalar, scalar_count, {}, load_data_file,
                         FileSource{file, buffer, digest});
}

std::optional<StoredArrayInfo> read_stored_array_info(const DataFile& file,
                                                      const std::string& buffer_name) {
  if (is_table_format(file.format) || file.format == FileFormat::raw) return std::nullopt;
  return with_binary_file(file.path, [&](std::FILE* handle) {
    ByteStream stream = make_file_stream(handle);
    if (is_picture_format(file.format)) return read_picture_info(stream, file);
    if (file.format == FileFormat::npy) return NpyReader(stream).get_info(file.key);
    NpzMember member = open_npz_member(file.path, file.key, buffer_name);
    return NpyReader(member.stream).get_info(member.field_key);
  });
}

LazyArray DataFileCache::get_array(const DataFile& file, const BufferDescription& buffer) {
  const std::string file_key = make_cache_key(file, canonicalize_path(file.path).string());
  // A file that is unambiguous without a count has the same values for every count.
  BufferDescription uncounted_buffer = buffer;
  uncounted_buffer.count.reset();
  const std::string key = make_cache_key(file_key, buffer);
  const std::scoped_lock lock(mutex_);
  for (const std::string& candidate : {make_cache_key(file_key, uncounted_buffer), key}) {
    if (const auto found = arrays_.find(candidate); found != arrays_.end()) return found->second;
  }
  return arrays_.emplace(key, make_file_array(file, buffer)).first->second;
}

void check_save_target(const SaveTarget& target, Type type) {
  target.file.check_options(/*is_output=*/true);
  if (is_picture_format(target.file.format)) check_picture_target(target, type);
}

void save_array(const SaveTarget& target, Type type, const Array& array) {
  AtomicFile file(target.file.path);
  write_array(file, target, type, array);
  file.commit();
}

}  // namespace clbench
