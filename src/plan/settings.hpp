// How a case is checked and timed.
#pragma once

#include <array>
#include <cstdint>

#include "support/stopwatch.hpp"

namespace clbench {

constexpr uint64_t max_samples = 1000000;
// Also the minimum timeout of driver calls that run none of the user's code.
constexpr Seconds default_timeout{60};

// `cold` flushes the device's caches before each sample.
enum class CacheMode : uint8_t { cold, hot };
constexpr auto get_enumerator_names(CacheMode /*tag*/) { return std::array{"cold", "hot"}; }

// The device type that the built-in kernels are configured for.
// `portable` is the GPU form without vendor extensions.
enum class Tuning : uint8_t { automatic, cpu, gpu, portable };
constexpr auto get_enumerator_names(Tuning /*tag*/) {
  return std::array{"auto", "cpu", "gpu", "portable"};
}

struct Settings {
  CacheMode cache = CacheMode::cold;
  uint64_t samples = 0;  // 0: the stopping criterion decides
  Seconds max_time{1};
  Seconds timeout = default_timeout;
  uint64_t seed = 1;
  bool cpu_baseline = false;
  Tuning tuning = Tuning::automatic;
  bool check_only = false;
  uint64_t soak = 1;  // the number of seeds that the case is checked on
  bool guards = true;
  bool sanitize = false;  // the case also runs on Oclgrind

  bool operator==(const Settings&) const = default;
};

}  // namespace clbench
