#include "capture/layer/snapshot.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capture/layer/driver.hpp"
#include "capture/layer/trace_writer.hpp"
#include "capture/trace_format.hpp"

namespace clbench {
namespace {

// Returns nothing for a type that is not an image.
std::vector<uint64_t> get_image_extent(cl_mem image, cl_mem_object_type type) {
  const auto get_size = [&](cl_image_info name) {
    return query_info<size_t>(driver.clGetImageInfo, image, name);
  };
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return {get_size(CL_IMAGE_WIDTH)};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {get_size(CL_IMAGE_WIDTH), get_size(CL_IMAGE_ARRAY_SIZE)};
    case CL_MEM_OBJECT_IMAGE2D: return {get_size(CL_IMAGE_WIDTH), get_size(CL_IMAGE_HEIGHT)};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return {get_size(CL_IMAGE_WIDTH), get_size(CL_IMAGE_HEIGHT), get_size(CL_IMAGE_ARRAY_SIZE)};
    case CL_MEM_OBJECT_IMAGE3D:
      return {get_size(CL_IMAGE_WIDTH), get_size(CL_IMAGE_HEIGHT), get_size(CL_IMAGE_DEPTH)};
    default: return {};
  }
}

}  // namespace

// The byte count is 0 for an unsupported object.
Snapshot::Region Snapshot::describe_object(cl_mem object) {
  const auto get_info = driver.clGetMemObjectInfo;
  Region region{.root = object,
                .exact_object = object,
                .flags = query_info<cl_mem_flags>(get_info, object, CL_MEM_FLAGS)};
  const auto type = query_info<cl_mem_object_type>(get_info, object, CL_MEM_TYPE);
  if (type == CL_MEM_OBJECT_BUFFER) {
    region.byte_count = query_info<size_t>(get_info, object, CL_MEM_SIZE);
    if (auto* const parent = query_info<cl_mem>(get_info, object, CL_MEM_ASSOCIATED_MEMOBJECT)) {
      region.root = parent;
      region.offset = query_info<size_t>(get_info, object, CL_MEM_OFFSET);
      region.flags |= query_info<cl_mem_flags>(get_info, parent, CL_MEM_FLAGS);
    }
    return region;
  }
  region.image_extent = get_image_extent(object, type);
  if (!region.image_extent.empty()) {
    region.byte_count = std::ranges::fold_left(
        region.image_extent,
        query_info<size_t>(driver.clGetImageInfo, object, CL_IMAGE_ELEMENT_SIZE),
        std::multiplies());
  }
  return region;
}

bool Snapshot::describe_memories(std::span<const cl_mem> memory_objects, TracedLaunch& launch) {
  const auto overlap = [](const Region& a, const Region& b) {
    return a.root == b.root && a.offset < b.offset + b.byte_count &&
           b.offset < a.offset + a.byte_count;
  };
  for (cl_mem object : memory_objects) {
    if (!object) continue;
    Region region = describe_object(object);
    if (region.byte_count == 0) return false;
    // The regions are disjoint, so one pass finds all that the union overlaps.
    std::erase_if(regions_, [&](const Region& other) {
      if (!overlap(region, other)) return false;
      const size_t end =
          std::max(region.offset + region.byte_count, other.offset + other.byte_count);
      region.offset = std::min(region.offset, other.offset);
      if (std::exchange(region.byte_count, end - region.offset) != end - region.offset)
        region.exact_object = nullptr;
      region.flags |= other.flags;
      return true;
    });
    regions_.push_back(std::move(region));
  }
  for (size_t index = 0; index < memory_objects.size(); ++index) {
    if (!memory_objects[index]) continue;
    const Region range = describe_object(memory_objects[index]);
    const auto region =
        std::ranges::find_if(regions_, [&](const Region& other) { return overlap(range, other); });
    TracedArgument& argument = launch.arguments[index];
    argument.memory_index = region - regions_.begin();
    argument.memory_offset = range.offset - region->offset;
    argument.memory_byte_count = range.byte_count;
  }
  for (const Region& region : regions_) {
    const auto format =
        region.image_extent.empty()
            ? cl_image_format{}
            : query_info<cl_image_format>(driver.clGetImageInfo, region.root, CL_IMAGE_FORMAT);
    launch.memories.push_back({region.byte_count, (region.flags & CL_MEM_WRITE_ONLY) != 0,
                               region.image_extent, format.image_channel_order,
                               format.image_channel_data_type});
  }
  return true;
}

size_t Snapshot::get_byte_count() const {
  size_t byte_count = 0;
  for (const Region& region : regions_) byte_count += region.byte_count;
  return byte_count;
}

// Returns null on failure.
cl_event Snapshot::enqueue_read(cl_command_queue queue, const Region& region, char* destination,
                                std::span<const cl_event> wait_list) {
  cl_mem source = region.exact_object ? region.exact_object : region.root;
  const size_t offset = region.exact_object ? 0 : region.offset;
  const bool is_image = !region.image_extent.empty();
  const std::array<size_t, 3> origin{};
  std::array<size_t, 3> extent{1, 1, 1};
  std::ranges::copy(region.image_extent, extent.begin());
  const auto wait_count = cl_uint(wait_list.size());
  const cl_event* waits = wait_list.empty() ? nullptr : wait_list.data();
  cl_event event = nullptr;

  if ((region.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0) {
    const cl_int status =
        is_image ? driver.clEnqueueReadImage(queue, source, CL_FALSE, origin.data(), extent.data(),
                                             0, 0, destination, wait_count, waits, &event)
                 : driver.clEnqueueReadBuffer(queue, source, CL_FALSE, offset, region.byte_count,
                                              destination, wait_count, waits, &event);
    return status == CL_SUCCESS ? event : nullptr;
  }

  // The host may not read `source`, but the device may copy it.
  cl_mem staging_buffer = driver.clCreateBuffer(
      query_info<cl_context>(driver.clGetMemObjectInfo, source, CL_MEM_CONTEXT), CL_MEM_READ_WRITE,
      region.byte_count, nullptr, nullptr);
  if (!staging_buffer) return nullptr;
  cl_event copy_event = nullptr;
  cl_int status =
      is_image ? driver.clEnqueueCopyImageToBuffer(queue, source, staging_buffer, origin.data(),
                                                   extent.data(), 0, wait_count, waits, &copy_event)
               : driver.clEnqueueCopyBuffer(queue, source, staging_buffer, offset, 0,
                                            region.byte_count, wait_count, waits, &copy_event);
  if (status == CL_SUCCESS) {
    status = driver.clEnqueueReadBuffer(queue, staging_buffer, CL_FALSE, 0, region.byte_count,
                                        destination, 1, &copy_event, &event);
    driver.clReleaseEvent(copy_event);
  }
  driver.clReleaseMemObject(staging_buffer);
  return status == CL_SUCCESS ? event : nullptr;
}

bool Snapshot::enqueue_reads(cl_command_queue queue, Phase phase,
                             std::span<const cl_event> wait_list) {
  for (Region& region : regions_) {
    HostMemory& contents = phase == Phase::input ? region.input : region.output;
    contents.reset(static_cast<char*>(std::malloc(region.byte_count)));
    cl_event event = contents ? enqueue_read(queue, region, contents.get(), wait_list) : nullptr;
    if (!event) return false;
    events_.emplace_back(event);
  }
  return true;
}

std::vector<cl_event> Snapshot::get_events() const {
  std::vector<cl_event> events;
  for (const UniqueEvent& event : events_) events.push_back(event.get());
  return events;
}

std::map<std::string, std::string_view> Snapshot::compute_digests(TracedLaunch& launch) const {
  std::map<std::string, std::string_view> contents;
  for (size_t index = 0; index < regions_.size(); ++index) {
    const Region& region = regions_[index];
    const auto add_contents = [&](const HostMemory& memory) {
      const std::string_view bytes(memory.get(), region.byte_count);
      return contents.emplace(digest_bytes(bytes), bytes).first->first;
    };
    launch.memories[index].input_digest = add_contents(region.input);
    launch.memories[index].output_digest = add_contents(region.output);
  }
  return contents;
}

}  // namespace clbench
