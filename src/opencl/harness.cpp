#include "opencl/harness.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "opencl/compiler.hpp"
#include "opencl/context.hpp"
#include "plan/device_info.hpp"
#include "plan/program.hpp"
#include "support/embedded.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

constexpr size_t word_bytes = 16;

size_t get_words_per_item(const DeviceInfo& device) {
  return device.type == DeviceType::gpu ? 1 : 4096;
}

size_t get_harness_work_group_size(const DeviceInfo& device) {
  if (device.type != DeviceType::gpu) return 1;
  return std::bit_floor(std::min<size_t>(256, device.max_work_group_size));
}

}  // namespace

Program make_harness_program(const DeviceInfo& device) {
  Program program;
  program.sources.push_back({"harness.cl", std::make_shared<const std::string>(
                                               get_embedded_files().at("kernels/harness.cl"))});
  program.define("WORDS_PER_ITEM", std::to_string(get_words_per_item(device)));
  program.define("WORK_GROUP_SIZE", std::to_string(get_harness_work_group_size(device)));
  program.define("BLOCK_BYTES", std::to_string(harness_block_bytes));
  return program;
}

Harness::Harness(const Context& context, CompiledProgram compiled)
    : context_(context),
      is_gpu_(context.device_info.type == DeviceType::gpu),
      words_per_item_(get_words_per_item(context.device_info)),
      work_group_size_(get_harness_work_group_size(context.device_info)),
      compiled_(std::move(compiled)),
      sink_(context.context, CL_MEM_READ_WRITE, sizeof(cl_uint)) {}

void Harness::fill(const cl::Buffer& buffer, size_t byte_count, uint64_t pattern,
                   size_t pattern_size, const std::vector<cl::Event>* wait_list, cl::Event* event) {
  for (; pattern_size < sizeof pattern; pattern_size *= 2) pattern |= pattern << (8 * pattern_size);
  context_.queue.enqueueNDRangeKernel(
      set_kernel_arguments(
          compiled_.kernels["fill"], buffer, cl_uint(byte_count / harness_block_bytes),
          cl_uint(byte_count % harness_block_bytes), std::bit_cast<cl_uint2>(pattern)),
      cl::NullRange, round_up(ceil_div(byte_count, word_bytes * words_per_item_), work_group_size_),
      work_group_size_, wait_list, event);
}

size_t Harness::get_block_hashes_size(size_t byte_count) {
  return ceil_div(byte_count, harness_block_bytes) * sizeof(cl_uint);
}

void Harness::hash_blocks(const cl::Buffer& buffer, size_t byte_count, const cl::Buffer& hashes) {
  context_.queue.enqueueNDRangeKernel(
      set_kernel_arguments(compiled_.kernels["checksum"], buffer,
                           cl_uint(byte_count / harness_block_bytes),
                           cl_uint(byte_count % harness_block_bytes), hashes),
      cl::NullRange, ceil_div(byte_count, harness_block_bytes) * work_group_size_,
      work_group_size_);
}

// The size is fixed, because drivers report caches far smaller than they are.
size_t Harness::get_flush_buffer_size() const {
  return std::min(size_t{256} << 20U, std::bit_floor(context_.device_info.memory_bytes / 8));
}

cl::Event Harness::read_flush_buffer(size_t offset, size_t byte_count) {
  if (cache_flush_buffer_() == nullptr) {
    cache_flush_buffer_ = cl::Buffer(context_.context, CL_MEM_READ_WRITE, get_flush_buffer_size());
    // Pages that were never written share one physical page, and would evict nothing.
    fill(cache_flush_buffer_, get_flush_buffer_size(), 0x9E3779B87F4A7C16, 8);
  }
  const size_t bytes_per_item = word_bytes * words_per_item_;
  cl::Event event;
  context_.queue.enqueueNDRangeKernel(
      set_kernel_arguments(compiled_.kernels["flush_caches"], cache_flush_buffer_, sink_),
      offset / bytes_per_item, byte_count / bytes_per_item, work_group_size_, nullptr, &event);
  return event;
}

void Harness::flush_caches() {
  if (!context_.device_info.is_simulator) read_flush_buffer(0, get_flush_buffer_size());
}

cl::Event Harness::spin(uint32_t iteration_count, size_t work_group_count) {
  cl::Event event;
  context_.queue.enqueueNDRangeKernel(
      set_kernel_arguments(compiled_.kernels["spin"], iteration_count, sink_), cl::NullRange,
      work_group_count, 1, nullptr, &event);
  return event;
}

cl::Event Harness::run_compute_control() {
  return spin(is_gpu_ ? 1U << 13U : 1U << 16U, 8 * context_.device_info.compute_units);
}

// Reading the whole flush buffer takes long on a CPU, so each call there reads the next quarter.
cl::Event Harness::run_memory_control() {
  const size_t part_count = is_gpu_ ? 1 : 4;
  const size_t byte_count = get_flush_buffer_size() / part_count;
  return read_flush_buffer(memory_control_count_++ % part_count * byte_count, byte_count);
}

}  // namespace clbench
