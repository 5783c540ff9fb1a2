#pragma once

#include <cstddef>
#include <functional>

namespace clbench {

constexpr size_t default_chunk_size = size_t{1} << 16U;

// Calls body(begin, end) on all host cores, for the chunks of [0, count) that start at multiples
// of `chunk_size`. If chunks throw, rethrows the exception of the one with the lowest index.
void parallel_for(size_t count, const std::function<void(size_t, size_t)>& body,
                  size_t chunk_size = default_chunk_size);

// Calls body(i) for each i in [0, count), in the chunks of parallel_for.
template <class Body>
void parallel_for_each(size_t count, Body body, size_t chunk_size = default_chunk_size) {
  const auto run_chunk = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) body(i);
  };
  parallel_for(count, run_chunk, chunk_size);
}

void parallel_copy(std::byte* destination, const std::byte* source, size_t bytes);

[[nodiscard]] constexpr size_t ceil_div(size_t a, size_t b) { return a / b + (a % b != 0 ? 1 : 0); }
[[nodiscard]] constexpr size_t round_up(size_t a, size_t b) { return ceil_div(a, b) * b; }

}  // namespace clbench
