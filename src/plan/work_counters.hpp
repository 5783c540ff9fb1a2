// The amount of work in one run, from which a case's rates follow.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace clbench {

// The limit of the device that a case measures. Other cases show their rates as a share of it.
enum class PeakKind : uint8_t { none, bandwidth, flops, other };
constexpr auto get_enumerator_names(PeakKind /*tag*/) {
  return std::array{"none", "bandwidth", "flops", "other"};
}

// A counter is 0 where it does not apply.
struct WorkCounters {
  double items = 0;
  double bytes = 0;
  double flops = 0;
  std::string unit;                  // of `items`, where their rate is the main one: "keys"
  bool is_double_precision = false;  // FLOP/s are comparable only within one precision
  PeakKind peak = PeakKind::none;
};

}  // namespace clbench
