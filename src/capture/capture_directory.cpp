#include "capture/capture_directory.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>
#include <tuple>

#include "capture/trace_format.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/unique_fd.hpp"

namespace clbench {
namespace {

constexpr const char* reserve_file_name = "reserve";
constexpr uintmax_t max_reserved_bytes = uintmax_t{16} << 20U;

}  // namespace

CaptureDirectory::CaptureDirectory(const Path& path, const CaptureLimits& limits) {
  if (mkdir(path.c_str(), S_IRWXU) != 0) {
    if (errno == EEXIST)
      throw_input_error("{} already exists; remove it, or name a new directory", path.string());
    throw_input_error("cannot create the directory {}: {}", path.string(), std::strerror(errno));
  }
  trace_directory_ = canonicalize_path(path) / ".trace";
  try {
    create_trace(limits);
  } catch (...) {
    remove_trace();
    throw;
  }
}

void CaptureDirectory::create_trace(const CaptureLimits& limits) const {
  create_directory(trace_directory_);
  const auto counters = std::make_unique<TraceCounters>();
  counters->max_case_count = limits.max_case_count;
  counters->max_byte_count = limits.max_byte_count;
  counters->rejects_unknown_binaries = limits.rejects_unknown_binaries;
  // Every block is written, so that a full disk cannot fault the application in its mapping.
  write_file(trace_directory_ / counters_file_name,
             {reinterpret_cast<const char*>(counters.get()), sizeof(TraceCounters)});

  // If the trace fills the disk, suite.json and the sources get this space.
  const UniqueFd fd(open((trace_directory_ / reserve_file_name).c_str(),
                         O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  std::error_code ignored;
  const uintmax_t byte_count =
      std::min(space(trace_directory_, ignored).available / 4, max_reserved_bytes);
  std::ignore = posix_fallocate(fd.get(), 0, off_t(byte_count));
}

void CaptureDirectory::close_trace() const {
  const UniqueFd fd(open((trace_directory_ / counters_file_name).c_str(), O_WRONLY | O_CLOEXEC));
  const uint64_t is_closed = 1;
  std::ignore = pwrite(fd.get(), &is_closed, sizeof is_closed, offsetof(TraceCounters, is_closed));
  unlink((trace_directory_ / reserve_file_name).c_str());
}

void CaptureDirectory::remove_trace() const {
  std::error_code ignored;
  remove_all(trace_directory_, ignored);
  rmdir(trace_directory_.parent_path().c_str());
}

}  // namespace clbench
