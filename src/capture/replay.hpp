// Replays a captured benchmark on the device that it was captured on, and adapts its checks to
// outputs that vary.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "capture/benchmark_builder.hpp"
#include "plan/status.hpp"
#include "suite/spec.hpp"

namespace clbench {

enum class ReplayMode : uint8_t {
  verify,       // checks the outputs of several runs
  hash_outputs  // runs once, and sets ReplayResult::output_hashes
};

struct ReplayResult {
  Status status = Status::crashed;
  std::string message;
  std::set<std::string> mismatched_buffers;
  std::map<std::string, std::string> output_hashes;  // by buffer name
};

using ReplayFunction = std::function<ReplayResult(const KernelBenchmarkSpec&, ReplayMode)>;

// Returns the result of `benchmark` after these changes, each of which adds a note to it:
// - An output that differs between replays gets the strictest check that it passes: any order, a
//   tolerance, or none. One that always differs from the application's in the same way gets none of
//   these except any order.
// - If the launch changed nothing, a buffer that the kernel overwrites loses its "init".
ReplayResult replay_benchmark(CapturedBenchmark& benchmark, const ReplayFunction& replay);

}  // namespace clbench
