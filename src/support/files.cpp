#include "support/files.hpp"

#include <iconv.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// `bytes` starts with a byte order mark, which iconv consumes.
std::string convert_from_utf16(std::string& bytes, const Path& path) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* input = bytes.data();
  char* output = text.data();
  size_t input_size = bytes.size();
  size_t output_size = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  const size_t result = iconv(converter, &input, &input_size, &output, &output_size);
  iconv_close(converter);
  if (result == size_t(-1)) {
    throw_input_error("cannot convert {} from UTF-16 at byte {}; save it as UTF-8", path.string(),
                      bytes.size() - input_size);
  }
  text.resize(text.size() - output_size);
  return text;
}

}  // namespace

File open_for_reading(const Path& path) {
  File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw_input_error("cannot read {}: {}", path.string(), std::strerror(errno));
  if (is_directory(path)) throw_input_error("cannot read {}: it is a directory", path.string());
  return file;
}

std::string read_text(const Path& path, size_t limit) {
  const File file = open_for_reading(path);
  const bool too_large = is_regular_file(path) && file_size(path) > limit;
  std::string text;
  if (is_regular_file(path) && !too_large) text.reserve(file_size(path));
  std::array<char, 1U << 16U> block{};
  while (const size_t bytes_read = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block.data(), bytes_read);
    if (too_large || text.size() > limit) {
      throw_input_error("{} is larger than the limit of {}", path.string(),
                        format_bytes(double(limit)));
    }
  }
  if (std::ferror(file.get()))
    throw_input_error("cannot read {}: {}", path.string(), std::strerror(errno));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return convert_from_utf16(text, path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

Path canonicalize_path(const Path& path) {
  std::error_code error;
  Path result = weakly_canonical(absolute(path, error), error);
  if (error) throw_input_error("cannot use the path '{}': {}", path.string(), error.message());
  return result;
}

Path AtomicFile::get_temporary_path(const Path& path, int process_id) {
  return canonicalize_path(path).parent_path() /
         fmt::format(".clbench-{}-{:x}.tmp", process_id, compute_hash(path.filename().string()));
}

AtomicFile::AtomicFile(const Path& path)
    : path_(path),
      temporary_path_(get_temporary_path(path, getpid())),
      file_(nullptr, std::fclose) {
  struct stat existing{};
  const bool file_exists = stat(path.c_str(), &existing) == 0;
  if (file_exists && !S_ISREG(existing.st_mode)) {
    throw_input_error("cannot write {}: it is not a regular file", path.string());
  }
  if (file_exists && access(path.c_str(), W_OK) != 0) throw_write_error();
  unlink(temporary_path_.c_str());
  file_.reset(std::fopen(temporary_path_.c_str(), "wbxe"));
  if (!file_) throw_write_error();
  if (file_exists) fchmod(fileno(file_.get()), existing.st_mode & ACCESSPERMS);
}

AtomicFile::~AtomicFile() { unlink(temporary_path_.c_str()); }

void AtomicFile::throw_write_error() const {
  throw_input_error(
      "cannot write {}: {}", path_.string(),
      errno == ENOENT ? "its directory does not exist; create it first" : std::strerror(errno));
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) throw_write_error();
}

void AtomicFile::commit() {
  if (std::fclose(file_.release()) != 0) throw_write_error();
  if (std::rename(temporary_path_.c_str(), canonicalize_path(path_).c_str()) != 0)
    throw_write_error();
}

void write_file(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace clbench
