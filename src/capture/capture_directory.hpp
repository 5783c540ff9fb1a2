#pragma once

#include <cstdint>

#include "support/files.hpp"

namespace clbench {

struct CaptureLimits {
  uint64_t max_case_count = 200;
  uint64_t max_byte_count = uint64_t{1} << 30U;
  bool rejects_unknown_binaries = false;
};

// The directory of a capture, which only its owner can enter. While this object lives, the
// directory also holds the trace.
class CaptureDirectory {
 public:
  // Creates `path` with an empty trace. Throws an InputError if `path` exists.
  CaptureDirectory(const Path& path, const CaptureLimits& limits);
  // Removes the trace, and the directory if that leaves it empty.
  ~CaptureDirectory() { remove_trace(); }
  CaptureDirectory(const CaptureDirectory&) = delete;
  CaptureDirectory& operator=(const CaptureDirectory&) = delete;

  // The path is absolute.
  [[nodiscard]] const Path& get_trace_directory() const { return trace_directory_; }
  // Stops the recording, and frees the disk space that was reserved for the suite.
  void close_trace() const;

 private:
  void create_trace(const CaptureLimits& limits) const;
  void remove_trace() const;

  Path trace_directory_;
};

}  // namespace clbench
