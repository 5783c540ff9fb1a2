// Copies between host memory and device buffers.
#pragma once

#include <cstddef>
#include <memory>

#include "opencl/api.hpp"
#include "opencl/context.hpp"

namespace clbench {

// Page-locked host memory, which a discrete device can read and write directly.
class PinnedMemory {
 public:
  PinnedMemory(const Context& context, size_t byte_count);
  ~PinnedMemory();
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  const Context& context_;
  cl::Buffer buffer_;
  std::byte* data_;
};

// A discrete device copies several times faster through pinned memory, so large copies are staged
// there, in chunks. write() and read() block until the copy is complete.
class StagedCopier {
 public:
  explicit StagedCopier(const Context& context) : context_(context) {}

  // Allocates what a copy of `byte_count` needs, so that the copy's time excludes the allocation.
  void reserve(size_t byte_count);
  void write(const cl::Buffer& destination, const std::byte* source, size_t byte_count);
  void read(std::byte* destination, const cl::Buffer& source, size_t byte_count);

 private:
  [[nodiscard]] bool is_staged(size_t byte_count) const;
  [[nodiscard]] std::byte* get_staging_buffer(size_t offset) const;

  const Context& context_;
  std::unique_ptr<PinnedMemory> staging_memory_;
};

}  // namespace clbench
