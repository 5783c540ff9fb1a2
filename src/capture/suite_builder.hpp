// Turns a trace into a suite directory, and into the summary that the user sees.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "capture/replay.hpp"
#include "capture/trace_format.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "suite/spec.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {

// The devices, as a capture needs them. `launch` tells which device to use, and the paths in the
// specs are relative to the suite's directory.
class CaptureBackend {
 public:
  virtual ~CaptureBackend() = default;

  // Returns the signatures, or why there are none.
  virtual std::expected<BuildInfo, std::string> build_program(const ProgramSpec& program,
                                                              const TracedLaunch& launch) = 0;
  // Returns Status::skipped if it does not run `suite`, which has one benchmark.
  virtual ReplayResult replay_suite(const SuiteSpec& suite, const TracedLaunch& launch,
                                    ReplayMode mode) = 0;
};

struct BenchmarkSummary {
  std::string name;
  Status status = Status::skipped;  // of the replay
  std::string message;              // why `status` is not passed
  StringList notes;
};

// All kernels of one name.
struct KernelSummary {
  std::string name;
  uint64_t launch_count = 0;
  uint64_t time_ns = 0;
  std::vector<BenchmarkSummary> benchmarks;
  StringList omissions;  // the reasons why launches of it are not in the suite
};

struct CaptureSummary {
  bool has_loaded_layer = false;
  std::vector<KernelSummary> kernels;  // by descending time
  StringList notes;
  std::optional<Path> suite_file;  // absent if nothing was captured
};

// Writes suite.json, src/ and data/ into `suite_directory`. Throws an InputError.
[[nodiscard]] CaptureSummary build_suite(const Path& trace_directory, const Path& suite_directory,
                                         size_t max_case_count, CaptureBackend& backend);

}  // namespace clbench
