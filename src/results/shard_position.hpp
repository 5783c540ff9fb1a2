// Which cases of a run belong to a shard.
#pragma once

#include <cstdint>

#include "data/random.hpp"
#include "results/result.hpp"

namespace clbench {

// Returns the index among all cases of the shard's case number `ordinal`, both counted from 0.
//
// Each block of shard.count consecutive cases gives one to each shard. The assignment rotates by
// the golden ratio from block to block: with a fixed stride, a shard would get only one value of
// a parameter whose number of values divides shard.count.
[[nodiscard]] inline uint64_t get_case_position(const Shard& shard, uint64_t ordinal) {
  constexpr uint64_t golden_ratio_fraction = 0x9E3779B97F4A7C15;
  const uint64_t rotation = to_range(ordinal * golden_ratio_fraction, shard.count);
  return ordinal * shard.count + (shard.index - 1 + rotation) % shard.count;
}

}  // namespace clbench
