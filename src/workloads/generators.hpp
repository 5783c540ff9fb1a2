// Sequential host implementations of the random number generators.
#pragma once

#include <array>
#include <cstdint>

#include "data/random.hpp"
#include "support/text.hpp"
#include "workloads/workload.hpp"

namespace clbench {

inline Parameter make_generator_parameter() {
  return {"generator", "lcg", "the random number generator", split_whitespace("lcg philox")};
}

// Generates the words of one stream.
class HostGenerator {
 public:
  HostGenerator(bool is_lcg, uint32_t seed) : is_lcg_(is_lcg), state_(seed) {}

  uint32_t generate_next() {
    if (is_lcg_) return state_ = 1664525 * state_ + 1013904223;
    const uint64_t counter = draw_count_ / 4;
    if (draw_count_ % 4 == 0)
      block_ =
          compute_philox_block({uint32_t(counter), uint32_t(counter >> 32U), 0, 0}, {state_, 0});
    return block_.at(draw_count_++ % 4);
  }

 private:
  bool is_lcg_;
  uint32_t state_;
  uint64_t draw_count_ = 0;
  std::array<uint32_t, 4> block_{};
};

inline float to_unit_float(uint32_t word) { return float(word) * 0x1p-32F; }

}  // namespace clbench
