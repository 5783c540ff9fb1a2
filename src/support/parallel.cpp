#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <exception>
#include <functional>

namespace clbench {

void parallel_for(size_t count, const std::function<void(size_t, size_t)>& body,
                  size_t chunk_size) {
  const size_t chunk_count = ceil_div(count, chunk_size);
  std::exception_ptr error;
  std::atomic<size_t> failed_chunk = chunk_count;
#pragma omp parallel for schedule(dynamic) if (chunk_count > 1)
  for (size_t chunk = 0; chunk < chunk_count; ++chunk) {
    if (chunk > failed_chunk) continue;
    try {
      body(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
    } catch (...) {
#pragma omp critical
      if (chunk < failed_chunk) {
        failed_chunk = chunk;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

void parallel_copy(std::byte* destination, const std::byte* source, size_t bytes) {
  const auto copy = [&](size_t begin, size_t end) {
    std::memcpy(destination + begin, source + begin, end - begin);
  };
  parallel_for(bytes, copy, size_t{1} << 20U);
}

}  // namespace clbench
