// The measurements of one run.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "support/stopwatch.hpp"

namespace clbench {

// `host` is the fallback for a driver whose profiling timestamps are invalid.
enum class ClockSource : uint8_t { device, host };
constexpr auto get_enumerator_names(ClockSource /*tag*/) { return std::array{"device", "host"}; }

struct Timing {
  Nanoseconds duration{};
  ClockSource clock = ClockSource::device;
};

// The share of one kernel, or of fills or transfers, in a run.
struct StepTime {
  std::string kernel;
  double time_ns = 0;  // the total of all its launches
  uint64_t launches = 0;
};

}  // namespace clbench
