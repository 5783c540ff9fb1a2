#include "opencl/staged_copier.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>

#include "opencl/context.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

constexpr size_t staging_chunk_bytes = size_t{16} << 20U;
constexpr size_t max_unstaged_bytes = size_t{256} << 10U;

}  // namespace

PinnedMemory::PinnedMemory(const Context& context, size_t byte_count)
    : context_(context),
      buffer_(context.context, CL_MEM_ALLOC_HOST_PTR, byte_count),
      data_(static_cast<std::byte*>(context.queue.enqueueMapBuffer(
          buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, byte_count))) {}

PinnedMemory::~PinnedMemory() {
  clEnqueueUnmapMemObject(context_.queue(), buffer_(), data_, 0, nullptr, nullptr);
}

bool StagedCopier::is_staged(size_t byte_count) const {
  return byte_count > max_unstaged_bytes && !context_.device_info.shares_host_memory;
}

// Double buffering: the host copies one chunk while the device transfers the other.
std::byte* StagedCopier::get_staging_buffer(size_t offset) const {
  return staging_memory_->data() + offset % (2 * staging_chunk_bytes);
}

void StagedCopier::reserve(size_t byte_count) {
  if (is_staged(byte_count) && !staging_memory_)
    staging_memory_ = std::make_unique<PinnedMemory>(context_, 2 * staging_chunk_bytes);
}

void StagedCopier::write(const cl::Buffer& destination, const std::byte* source,
                         size_t byte_count) {
  reserve(byte_count);
  if (is_staged(byte_count)) {
    for (size_t offset = 0; offset < byte_count; offset += staging_chunk_bytes) {
      const size_t chunk_bytes = std::min(staging_chunk_bytes, byte_count - offset);
      parallel_copy(get_staging_buffer(offset), source + offset, chunk_bytes);
      context_.queue.finish();
      context_.queue.enqueueWriteBuffer(destination, CL_FALSE, offset, chunk_bytes,
                                        get_staging_buffer(offset));
      context_.queue.flush();
    }
  } else {
    context_.queue.enqueueWriteBuffer(destination, CL_FALSE, 0, byte_count, source);
  }
  context_.queue.finish();
}

void StagedCopier::read(std::byte* destination, const cl::Buffer& source, size_t byte_count) {
  reserve(byte_count);
  if (!is_staged(byte_count)) {
    context_.queue.enqueueReadBuffer(source, CL_TRUE, 0, byte_count, destination);
    return;
  }
  const auto get_chunk_bytes = [&](size_t offset) {
    return std::min(staging_chunk_bytes, byte_count - offset);
  };
  const auto enqueue_read = [&](size_t offset) {
    if (offset >= byte_count) return;
    context_.queue.enqueueReadBuffer(source, CL_FALSE, offset, get_chunk_bytes(offset),
                                     get_staging_buffer(offset));
    context_.queue.flush();
  };
  enqueue_read(0);
  for (size_t offset = 0; offset < byte_count; offset += staging_chunk_bytes) {
    context_.queue.finish();
    enqueue_read(offset + staging_chunk_bytes);
    parallel_copy(destination + offset, get_staging_buffer(offset), get_chunk_bytes(offset));
  }
}

}  // namespace clbench
