#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace clbench {

using Path = std::filesystem::path;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// These throw an InputError that names the file and the system's reason.
File open_for_reading(const Path& path);
// Returns UTF-8 without a byte order mark, from a file in UTF-8, or in UTF-16 with a byte order
// mark. A file of more than `limit` bytes is an error.
std::string read_text(const Path& path, size_t limit);

// Writes a temporary file in the directory of `path`, and commit() renames it to `path`. Without
// commit(), `path` is unchanged.
class AtomicFile {
 public:
  explicit AtomicFile(const Path& path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

  // Returns the temporary file that the process `process_id` uses for `path`.
  [[nodiscard]] static Path get_temporary_path(const Path& path, int process_id);

 private:
  [[noreturn]] void throw_write_error() const;

  Path path_;
  Path temporary_path_;
  File file_;
};

void write_file(const Path& path, std::string_view bytes);

// Returns the absolute path without symbolic links, "." or "..". The file need not exist.
[[nodiscard]] Path canonicalize_path(const Path& path);

}  // namespace clbench
