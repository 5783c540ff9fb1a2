#include "opencl/device_memory.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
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
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

constexpr size_t min_guard_zone_bytes = size_t{16} << 10U;
constexpr size_t max_cached_sub_buffers = 4096;

}  // namespace

DeviceMemory::DeviceMemory(const Context& context, Harness& harness, StagedCopier& copier,
                           BufferLayout layout, bool has_guard_zones)
    : context_(context), harness_(harness), copier_(copier), layout_(std::move(layout)) {
  const size_t byte_count = layout_.get_byte_size();
  if (layout_.is_on_host) {
    pinned_memory_ = std::make_unique<PinnedMemory>(context, byte_count);
    return;
  }
  const size_t zone_bytes =
      round_up(min_guard_zone_bytes, context.device_info.base_alignment_bytes);
  if (has_guard_zones && layout_.image.empty() &&
      byte_count + 2 * zone_bytes <= context.device_info.max_allocation_bytes) {
    guard_zone_bytes_ = zone_bytes;
    allocate_with_guard_zones();
  } else {
    buffer_ = cl::Buffer(context.context, CL_MEM_READ_WRITE, byte_count);
  }
  copier.reserve(byte_count);
  // Drivers allocate at the first access, which must not count as upload time.
  if (layout_.has_initial_values()) harness_.fill(buffer_, byte_count, 0, 1);
}

void DeviceMemory::allocate_with_guard_zones() {
  const size_t byte_count = layout_.get_byte_size();
  guarded_buffer_ =
      cl::Buffer(context_.context, CL_MEM_READ_WRITE, byte_count + 2 * guard_zone_bytes_);
  write_guard_zones(guard_pattern_);
  const cl_buffer_region region{guard_zone_bytes_, byte_count};
  buffer_ =
      guarded_buffer_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void DeviceMemory::write_guard_zones(GuardPattern pattern) {
  guard_pattern_ = pattern;
  guard_bytes_ = make_guard_pattern(layout_, guard_zone_bytes_, pattern);
  context_.queue.enqueueWriteBuffer(guarded_buffer_, CL_TRUE, 0, guard_zone_bytes_,
                                    guard_bytes_.data());
  context_.queue.enqueueWriteBuffer(guarded_buffer_, CL_TRUE,
                                    guard_zone_bytes_ + layout_.get_byte_size(), guard_zone_bytes_,
                                    &guard_bytes_[guard_zone_bytes_]);
}

Outcome<> DeviceMemory::allocate_image(ImageType type) {
  image_ = CLBENCH_TRY(Image::create(context_, layout_, type, buffer_));
  return {};
}

const cl::Memory& DeviceMemory::get_handle() const {
  if (image_) return *image_;
  return buffer_;
}

const cl::Buffer& DeviceMemory::get_sub_buffer(BufferRange range) {
  const std::pair key{range.offset, range.count};
  if (const auto found = sub_buffers_.find(key); found != sub_buffers_.end()) return found->second;
  // The driver keeps a released sub-buffer until the commands that use it have finished.
  if (sub_buffers_.size() == max_cached_sub_buffers) sub_buffers_.clear();
  const size_t element_bytes = layout_.type.get_byte_size();
  const cl_buffer_region region{guard_zone_bytes_ + range.offset * element_bytes,
                                range.count * element_bytes};
  // A sub-buffer cannot be the parent of another.
  cl::Buffer parent = get_allocation();
  return sub_buffers_[key] =
             parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

const Image* DeviceMemory::find_staged_image() const {
  return image_ && image_->has_own_memory() ? &*image_ : nullptr;
}

// PoCL 3.1 crashes on a copy between an image and a sub-buffer, so those use get_allocation().
void DeviceMemory::enqueue_copy_to(const DeviceMemory& destination,
                                   const std::vector<cl::Event>* wait_list,
                                   cl::Event* event) const {
  const cl::CommandQueue& queue = context_.queue;
  const Image* source_image = find_staged_image();
  const Image* destination_image = destination.find_staged_image();
  if (source_image && destination_image) {
    queue.enqueueCopyImage(*source_image, *destination_image, Image::origin, Image::origin,
                           source_image->get_region(), wait_list, event);
  } else if (source_image) {
    queue.enqueueCopyImageToBuffer(*source_image, destination.get_allocation(), Image::origin,
                                   source_image->get_region(), destination.guard_zone_bytes_,
                                   wait_list, event);
  } else if (destination_image) {
    queue.enqueueCopyBufferToImage(get_allocation(), *destination_image, guard_zone_bytes_,
                                   Image::origin, destination_image->get_region(), wait_list,
                                   event);
  } else {
    queue.enqueueCopyBuffer(buffer_, destination.buffer_, 0, 0, layout_.get_byte_size(), wait_list,
                            event);
  }
}

void DeviceMemory::copy_from(const cl::Buffer& source) {
  if (const Image* image = find_staged_image()) {
    context_.queue.enqueueCopyBufferToImage(source, *image, 0, Image::origin, image->get_region());
  } else if (source() != buffer_()) {
    context_.queue.enqueueCopyBuffer(source, buffer_, 0, 0, layout_.get_byte_size());
  }
}

void DeviceMemory::copy_image_to_buffer() {
  if (const Image* image = find_staged_image())
    context_.queue.enqueueCopyImageToBuffer(*image, buffer_, Image::origin, image->get_region(), 0);
}

Nanoseconds DeviceMemory::upload(const Array& values) {
  if (values.get_byte_size() < layout_.get_byte_size())
    return upload(copy_with_stride(values, 3, 4));
  context_.queue.finish();
  const Stopwatch stopwatch;
  if (pinned_memory_) {
    parallel_copy(get_host_data(), values.data(), values.get_byte_size());
  } else {
    copier_.write(buffer_, values.data(), values.get_byte_size());
    copy_from(buffer_);
    context_.queue.finish();
  }
  const Nanoseconds duration = stopwatch.get_elapsed();
  if (initial_values_() != nullptr)
    context_.queue.enqueueCopyBuffer(buffer_, initial_values_, 0, 0, layout_.get_byte_size());
  return duration;
}

Download DeviceMemory::download() {
  Array values(layout_.type.scalar, layout_.count * layout_.type.get_slot_count());
  values.fill_bits(0);  // page faults must not count as download time
  const Stopwatch stopwatch;
  copy_image_to_buffer();
  if (pinned_memory_) {
    parallel_copy(values.data(), get_host_data(), values.get_byte_size());
  } else {
    copier_.read(values.data(), buffer_, values.get_byte_size());
  }
  const Nanoseconds duration = stopwatch.get_elapsed();
  if (layout_.type.width == 3) values = copy_with_stride(values, 4, 3);
  return {std::move(values), duration};
}

// Reading one block costs less than a launch, and a simulator runs any kernel slowly.
void DeviceMemory::enqueue_checksum() {
  if (pinned_memory_) return;
  copy_image_to_buffer();
  const size_t byte_count = layout_.get_byte_size();
  const bool is_hashed_on_device =
      byte_count > harness_block_bytes && !context_.device_info.is_simulator;
  checksum_input_.resize(is_hashed_on_device ? Harness::get_block_hashes_size(byte_count)
                                             : byte_count);
  if (is_hashed_on_device) {
    if (block_hashes_() == nullptr)
      block_hashes_ = cl::Buffer(context_.context, CL_MEM_READ_WRITE, checksum_input_.size());
    harness_.hash_blocks(buffer_, byte_count, block_hashes_);
  }
  context_.queue.enqueueReadBuffer(is_hashed_on_device ? block_hashes_ : buffer_, CL_FALSE, 0,
                                   checksum_input_.size(), checksum_input_.data());
}

Checksum DeviceMemory::get_checksum() const {
  const std::hash<std::string_view> hash;
  if (!pinned_memory_) return hash(checksum_input_);
  return hash({reinterpret_cast<const char*>(get_host_data()), layout_.get_byte_size()});
}

void DeviceMemory::back_up_initial_values() {
  if (initial_values_() != nullptr || pinned_memory_) return;
  initial_values_ = cl::Buffer(context_.context, CL_MEM_READ_WRITE, layout_.get_byte_size());
  context_.queue.enqueueCopyBuffer(buffer_, initial_values_, 0, 0, layout_.get_byte_size());
}

void DeviceMemory::restore(std::optional<Poison> poison) {
  const GuardPattern pattern =
      poison == Poison::second ? GuardPattern::top_bit_clear : GuardPattern::top_bit_set;
  // Changed zones are kept, so that a later check still finds them.
  if (guard_zone_bytes_ > 0 && pattern != guard_pattern_ && find_out_of_bounds_writes().empty())
    write_guard_zones(pattern);
  if (layout_.has_initial_values()) {
    if (initial_values_() != nullptr) copy_from(initial_values_);
    return;
  }
  if (std::exchange(is_poisoned_, true) && layout_.is_poisoned_once) return;
  poison_ = poison;
  const uint64_t bits = poison ? get_poison_bits(*poison, layout_.type.scalar) : 0;
  if (pinned_memory_) {
    Array values(layout_.type.scalar, layout_.count * layout_.type.get_slot_count());
    values.fill_bits(bits);
    upload(values);
  } else {
    harness_.fill(buffer_, layout_.get_byte_size(), bits, get_scalar_size(layout_.type.scalar));
    copy_from(buffer_);
  }
}

std::string DeviceMemory::find_out_of_bounds_writes() const {
  if (guard_zone_bytes_ == 0) return "";
  std::vector<std::byte> contents(2 * guard_zone_bytes_);
  context_.queue.enqueueReadBuffer(guarded_buffer_, CL_FALSE, 0, guard_zone_bytes_,
                                   contents.data());
  context_.queue.enqueueReadBuffer(guarded_buffer_, CL_TRUE,
                                   guard_zone_bytes_ + layout_.get_byte_size(), guard_zone_bytes_,
                                   &contents[guard_zone_bytes_]);
  return describe_guard_violations(layout_, guard_bytes_, contents);
}

}  // namespace clbench
