#include "data/npz.hpp"

#include <zip.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "data/array_shape.hpp"
#include "data/byte_stream.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using ZipArchive = std::shared_ptr<zip_t>;

ZipArchive open_zip_archive(const Path& path) {
  int error_code = 0;
  if (zip_t* archive = zip_open(path.c_str(), ZIP_RDONLY, &error_code))
    return {archive, zip_discard};
  zip_error_t error;
  zip_error_init_with_code(&error, error_code);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  throw_input_error("not a valid .npz file ({}); write it with numpy.savez", reason);
}

StringList get_array_names(zip_t* archive) {
  StringList names;
  for (int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    const char* entry_name = zip_get_name(archive, index, 0);
    const std::string_view name = entry_name ? entry_name : "";
    if (name.ends_with(".npy")) names.emplace_back(name.substr(0, name.rfind('.')));
  }
  return names;
}

size_t read_zip_bytes(zip_file_t* member, void* destination, size_t size) {
  const int64_t result = zip_fread(member, destination, size);
  if (result < 0) throw_input_error("the archive is corrupt: {}", zip_file_strerror(member));
  return result;
}

ByteStream open_zip_member(const ZipArchive& archive, const std::string& name,
                           size_t archive_size) {
  zip_stat_t status;
  zip_file_t* handle = zip_stat(archive.get(), name.c_str(), 0, &status) == 0
                           ? zip_fopen_index(archive.get(), status.index, 0)
                           : nullptr;
  if (!handle)
    throw_input_error("cannot read '{}': {}", truncate_text(name), zip_strerror(archive.get()));
  const std::shared_ptr<zip_file_t> member(handle,
                                           [archive](zip_file_t* file) { zip_fclose(file); });
  const bool is_stored = status.comp_method == ZIP_CM_STORE;
  if (!is_stored && status.comp_method != ZIP_CM_DEFLATE) {
    throw_input_error("'{}' is not compressed with deflate; write it with numpy.savez_compressed",
                      truncate_text(name));
  }
  if (!is_stored) check_decoded_size(status.size, 1);
  if (status.size > archive_size * (is_stored ? 1 : max_deflate_ratio)) {
    throw_input_error("the archive is corrupt: its {} cannot hold the {} that '{}' declares",
                      format_count(archive_size, "byte"), format_count(status.size, "byte"),
                      truncate_text(name));
  }
  const auto read = [member, remaining_size = size_t{status.size}](void* destination,
                                                                   size_t size) mutable {
    const size_t result = read_zip_bytes(member.get(), destination, size);
    remaining_size -= result;
    // libzip verifies the checksum only in a read at the end of the member.
    char excess = 0;
    if (result > 0 && remaining_size == 0 && read_zip_bytes(member.get(), &excess, 1) != 0)
      throw_input_error("the archive is corrupt: a member is longer than it declares");
    return result;
  };
  return {read, status.size};
}

zip_buffer_fragment_t make_zip_fragment(std::string_view bytes) {
  return {reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data())), bytes.size()};
}

}  // namespace

NpzMember open_npz_member(const Path& path, const std::optional<std::string>& key,
                          const std::string& buffer_name) {
  const ZipArchive archive = open_zip_archive(path);
  const StringList names = get_array_names(archive.get());
  if (names.empty()) throw_input_error("the archive has no .npy files; write it with numpy.savez");
  std::string name = key.value_or(names == StringList{"arr_0"} ? names.front() : buffer_name);
  std::optional<std::string> field_key;
  if (const size_t slash = name.rfind('/'); slash != std::string::npos && !contains(names, name)) {
    field_key = name.substr(slash + 1);
    name.resize(slash);
  }
  if (!key && !contains(names, name)) {
    throw_input_error(
        R"(the archive has no array '{}', but {}; name one in "key" (in exec: FILE:KEY))", name,
        truncate_text(join(names), 600));
  }
  require_choice(name, names, "array");
  return {open_zip_member(archive, name + ".npy", file_size(path)), field_key};
}

void write_npz(AtomicFile& file, const std::string& key, std::string_view npy_header,
               std::string_view values) {
  using ZipSource = std::unique_ptr<zip_source_t, void (*)(zip_source_t*)>;
  // The archive is built in memory, where only an allocation can fail.
  const auto require_success = [](bool has_succeeded) {
    if (!has_succeeded) throw std::bad_alloc();
  };
  const ZipSource output(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      zip_open_from_source(output.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  require_success(archive != nullptr);
  zip_source_keep(output.get());  // the archive has taken one reference

  const std::array fragments{make_zip_fragment(npy_header), make_zip_fragment(values)};
  zip_source_t* input =
      zip_source_buffer_fragment(archive.get(), fragments.data(), fragments.size(), 0);
  if (zip_file_add(archive.get(), (key + ".npy").c_str(), input, ZIP_FL_ENC_GUESS) < 0) {
    zip_source_free(input);
    throw_input_error("cannot save an array with the key '{}': {}", truncate_text(key),
                      zip_strerror(archive.get()));
  }
  // With a constant date, equal arrays give equal files.
  constexpr uint16_t dos_epoch_date = 1U << 5U | 1U;
  require_success(zip_set_file_compression(archive.get(), 0, ZIP_CM_STORE, 0) == 0 &&
                  zip_file_set_dostime(archive.get(), 0, 0, dos_epoch_date, 0) == 0 &&
                  zip_close(archive.get()) == 0);
  std::ignore = archive.release();  // zip_close has freed it

  require_success(zip_source_open(output.get()) == 0);
  std::vector<char> chunk(size_t{1} << 20U);
  while (const int64_t size = zip_source_read(output.get(), chunk.data(), chunk.size())) {
    require_success(size > 0);
    file.write({chunk.data(), size_t(size)});
  }
}

}  // namespace clbench
