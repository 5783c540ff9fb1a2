// The shapes of stored arrays. The last index of a shape varies fastest, as in NumPy.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "data/data_file.hpp"

namespace clbench {

// Returns the product of the extents. Throws an InputError if it overflows.
[[nodiscard]] size_t multiply_extents(std::span<const size_t> shape);

// "(3, 4)"
[[nodiscard]] std::string format_shape(std::span<const size_t> shape);

// Throws an InputError if `shape`, in scalars, contradicts the vector width or the image of
// `buffer`. A shape with at most one extent above 1 contradicts neither.
void check_array_shape(std::span<const size_t> shape, const BufferDescription& buffer);

// Throws an InputError if `scalar_count` scalars of `scalar_size` bytes exceed max_decoded_bytes.
void check_decoded_size(size_t scalar_count, size_t scalar_size);

}  // namespace clbench
