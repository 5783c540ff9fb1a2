// Reads a trace. The application can write anything into it, so nothing in it is trusted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "capture/trace_format.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {

// One kernel of one program.
struct TracedKernel {
  uint64_t key = 0;
  std::string name;
  uint64_t launch_count = 0;
  uint64_t time_ns = 0;
  StringList omissions;  // the reasons why launches of it were not recorded
};

struct Trace {
  bool has_loaded_layer = false;
  std::vector<TracedKernel> kernels;   // those that were launched
  std::vector<TracedLaunch> launches;  // in the order of their recording
  StringList notes;
};

// These throw an InputError for a record that is malformed, inconsistent or over a limit. In a
// valid record, every index is in range, and every digest is safe as part of a file name.
[[nodiscard]] TracedLaunch parse_traced_launch(std::string_view bytes);
[[nodiscard]] TracedProgram parse_traced_program(std::string_view bytes);
// The result has no launches.
[[nodiscard]] Trace parse_trace_counters(std::string_view bytes);

// An invalid launch is left out, with a note. Throws an InputError.
[[nodiscard]] Trace read_trace(const Path& directory);
[[nodiscard]] TracedProgram read_traced_program(const Path& directory, const std::string& id);

// Returns the explanation that the user sees.
[[nodiscard]] std::string describe_omission(Omission omission);

}  // namespace clbench
