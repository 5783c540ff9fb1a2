// The bit patterns that outputs hold before a run, so that an element that is never written fails
// its check.
#pragma once

#include <cstddef>
#include <cstdint>

#include "data/array.hpp"
#include "data/type.hpp"

namespace clbench {

// If a run leaves the first poison where that is also the expected value, it is repeated from the
// second: no element can expect both. The third is low, and shows a minimum that starts from an
// uninitialized value; for integers it is 0, so it does not mark an element as unwritten. A
// reference kernel has a poison of its own.
enum class Poison { first, second, third, reference };

// The bits of one scalar. The first poison of a real type is a NaN, and the others are huge.
[[nodiscard]] uint64_t get_poison_bits(Poison poison, Scalar scalar);

[[nodiscard]] bool holds_poison(const Array& array, Poison poison, size_t index);
// Returns the first index at or after `start` that holds `poison`, or else array.size().
[[nodiscard]] size_t find_next_poison(const Array& array, Poison poison, size_t start);

}  // namespace clbench
