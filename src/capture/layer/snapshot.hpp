#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capture/layer/driver.hpp"
#include "capture/trace_format.hpp"

namespace clbench {

// Copies the memory objects of one launch to the host, before and after the launch. The copies are
// commands in the launch's queue, and none blocks, so a launch may wait for a user event.
class Snapshot {
 public:
  enum class Phase : uint8_t { input, output };

  // `memory_objects` has the object of each argument of `launch`, or null. Sets launch.memories and
  // the arguments' ranges. Returns false for an object that is neither a buffer nor an image.
  bool describe_memories(std::span<const cl_mem> memory_objects, TracedLaunch& launch);
  [[nodiscard]] size_t get_byte_count() const;

  // Returns false if a read cannot be enqueued. The earlier reads are then still in flight.
  bool enqueue_reads(cl_command_queue queue, Phase phase, std::span<const cl_event> wait_list);
  // Of all reads that were enqueued.
  [[nodiscard]] std::vector<cl_event> get_events() const;

  // Call this after the reads have completed. Sets the digests of launch.memories, and returns the
  // contents by digest.
  std::map<std::string, std::string_view> compute_digests(TracedLaunch& launch) const;

 private:
  struct HostMemoryDeleter {
    void operator()(char* memory) const { std::free(memory); }
  };
  using HostMemory = std::unique_ptr<char, HostMemoryDeleter>;

  struct Region {
    cl_mem root = nullptr;  // the parent of a sub-buffer, else the object itself
    size_t offset = 0;      // in `root`
    size_t byte_count = 0;
    cl_mem exact_object = nullptr;  // an argument that is the whole region, if there is one
    cl_mem_flags flags = 0;
    std::vector<uint64_t> image_extent;
    HostMemory input;
    HostMemory output;
  };

  static Region describe_object(cl_mem object);
  static cl_event enqueue_read(cl_command_queue queue, const Region& region, char* destination,
                               std::span<const cl_event> wait_list);

  std::vector<Region> regions_;
  std::vector<UniqueEvent> events_;
};

}  // namespace clbench
