// Launches the kernels of kernels/harness.cl. Every call only enqueues.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "opencl/api.hpp"
#include "opencl/compiler.hpp"
#include "opencl/context.hpp"
#include "plan/device_info.hpp"
#include "plan/program.hpp"

namespace clbench {

// The bytes of a buffer that one work-group hashes.
constexpr size_t harness_block_bytes = size_t{64} << 10U;

Program make_harness_program(const DeviceInfo& device);

class Harness {
 public:
  // `compiled` is the build of make_harness_program().
  Harness(const Context& context, CompiledProgram compiled);

  // Repeats the low `pattern_size` bytes of `pattern` over the first `byte_count` of `buffer`.
  void fill(const cl::Buffer& buffer, size_t byte_count, uint64_t pattern, size_t pattern_size,
            const std::vector<cl::Event>* wait_list = nullptr, cl::Event* event = nullptr);
  // Returns the size of the hashes of a buffer of `byte_count`.
  static size_t get_block_hashes_size(size_t byte_count);
  // Writes a hash of each block of the first `byte_count` of `buffer` to `hashes`.
  void hash_blocks(const cl::Buffer& buffer, size_t byte_count, const cl::Buffer& hashes);
  void flush_caches();
  cl::Event spin(uint32_t iteration_count, size_t work_group_count = 1);
  // Fixed amounts of work for all compute units.
  cl::Event run_compute_control();
  cl::Event run_memory_control();

 private:
  [[nodiscard]] size_t get_flush_buffer_size() const;
  cl::Event read_flush_buffer(size_t offset, size_t byte_count);

  const Context& context_;
  bool is_gpu_;
  size_t words_per_item_;
  size_t work_group_size_;
  CompiledProgram compiled_;
  cl::Buffer sink_;
  cl::Buffer cache_flush_buffer_;
  size_t memory_control_count_ = 0;
};

}  // namespace clbench
