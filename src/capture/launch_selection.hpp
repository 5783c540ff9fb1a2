#pragma once

#include <cstddef>
#include <vector>

#include "capture/trace.hpp"
#include "capture/trace_format.hpp"

namespace clbench {

// Returns at most `max_count` of the trace's launches, one for each kernel, program and shape, in
// the order of their recording. Of equal shapes it prefers a launch that changed memory. Every
// kernel gets a case before any gets a second one, in the order of their device time. Adds an
// omission to each kernel of `trace` that loses a launch to `max_count`.
[[nodiscard]] std::vector<TracedLaunch> select_launches(Trace& trace, size_t max_count);

}  // namespace clbench
