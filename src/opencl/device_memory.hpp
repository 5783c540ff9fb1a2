// The device memory of one buffer or image of a plan.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/poison.hpp"
#include "opencl/api.hpp"
#include "opencl/context.hpp"
#include "opencl/guard_zones.hpp"
#include "opencl/harness.hpp"
#include "opencl/image.hpp"
#include "opencl/session.hpp"
#include "opencl/staged_copier.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/steps.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

class DeviceMemory {
 public:
  // Allocates the buffer. For an image, call allocate_image() next.
  DeviceMemory(const Context& context, Harness& harness, StagedCopier& copier, BufferLayout layout,
               bool has_guard_zones);
  // Fails with `skipped` if the device lacks the format or the size.
  Outcome<> allocate_image(ImageType type);

  [[nodiscard]] const BufferLayout& get_layout() const { return layout_; }
  // Returns what a kernel takes as its argument: the buffer, or the image.
  [[nodiscard]] const cl::Memory& get_handle() const;
  // The result is valid until the next call.
  const cl::Buffer& get_sub_buffer(BufferRange range);
  [[nodiscard]] const cl::Buffer& get_buffer() const { return buffer_; }
  [[nodiscard]] std::byte* get_host_data() const { return pinned_memory_->data(); }

  // Sets the initial values, and returns the time of the transfer.
  Nanoseconds upload(const Array& values);
  Download download();
  // Both memories are on the device, and have the same byte size.
  void enqueue_copy_to(const DeviceMemory& destination, const std::vector<cl::Event>* wait_list,
                       cl::Event* event) const;
  // Enqueues the commands that get_checksum() needs; call that once the queue has finished.
  void enqueue_checksum();
  [[nodiscard]] Checksum get_checksum() const;
  // Keeps a copy of the initial values for restore(). Call it before a run can change them.
  void back_up_initial_values();
  // Enqueues the commands that restore the initial values, or else write `poison`, or zeros if
  // that is absent. Poison::second also selects the second pattern of the guard zones.
  void restore(std::optional<Poison> poison);
  // Returns the poison of the latest restore(), if that wrote any.
  [[nodiscard]] std::optional<Poison> get_poison() const { return poison_; }
  // Returns an empty string if the guard zones are intact, or if there are none.
  [[nodiscard]] std::string find_out_of_bounds_writes() const;

 private:
  // Returns the buffer that is no sub-buffer. The values start at guard_zone_bytes_ in it.
  [[nodiscard]] const cl::Buffer& get_allocation() const {
    return guard_zone_bytes_ > 0 ? guarded_buffer_ : buffer_;
  }
  // Returns null if the values are in buffer_.
  [[nodiscard]] const Image* find_staged_image() const;
  void allocate_with_guard_zones();
  void write_guard_zones(GuardPattern pattern);
  void copy_image_to_buffer();
  void copy_from(const cl::Buffer& source);

  const Context& context_;
  Harness& harness_;
  StagedCopier& copier_;
  BufferLayout layout_;
  cl::Buffer guarded_buffer_;  // the parent of buffer_, with both guard zones
  cl::Buffer buffer_;          // for an image, the staging buffer of its pixels
  std::optional<Image> image_;
  std::map<std::pair<size_t, size_t>, cl::Buffer> sub_buffers_;  // by offset and count
  cl::Buffer initial_values_;
  std::unique_ptr<PinnedMemory> pinned_memory_;
  cl::Buffer block_hashes_;
  std::string checksum_input_;  // the block hashes, or the contents of a small buffer
  size_t guard_zone_bytes_ = 0;
  GuardPattern guard_pattern_ = GuardPattern::top_bit_set;
  std::vector<std::byte> guard_bytes_;  // what both zones must hold
  std::optional<Poison> poison_;
  bool is_poisoned_ = false;
};

}  // namespace clbench
