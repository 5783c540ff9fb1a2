// The properties that a driver reports for a device.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "support/text.hpp"

namespace clbench {

enum class DeviceType : uint8_t { cpu, gpu, other };
constexpr auto get_enumerator_names(DeviceType /*tag*/) {
  return std::array{"cpu", "gpu", "other"};
}

struct DeviceInfo {
  size_t index = 0;  // among the devices of all platforms
  std::string name;
  std::string platform;
  std::string vendor;
  std::string driver;
  std::string version;
  DeviceType type = DeviceType::other;
  uint64_t memory_bytes = 0;
  uint64_t max_allocation_bytes = 0;
  uint64_t local_memory_bytes = 0;
  uint64_t constant_memory_bytes = 0;
  uint64_t cache_bytes = 0;
  uint64_t max_work_group_size = 0;
  std::vector<uint64_t> max_work_item_sizes;
  uint64_t compute_units = 1;
  uint64_t clock_mhz = 0;
  uint64_t nvidia_capability = 0;  // 90 for compute capability 9.0; 0 for other vendors
  bool fp64 = false;
  bool fp16 = false;
  bool float_subnormals = true;
  bool lacks_float_fma = false;         // fma() may be emulated in software
  bool lacks_float_infinities = false;  // and NaN; only in the embedded profile
  bool rounds_float_to_zero = false;    // only in the embedded profile
  bool is_embedded_profile = false;
  bool images = false;
  bool shares_host_memory = false;
  bool is_simulator = false;  // Oclgrind
  StringList extensions;
  StringList features;                    // of OpenCL C 3.0, such as __opencl_c_fp64
  uint64_t base_alignment_bytes = 0;      // of a sub-buffer's offset; 0 in older results
  uint64_t max_sub_group_count = 0;       // in a work-group; 0 if the driver does not report it
  std::vector<uint64_t> sub_group_sizes;  // empty if the driver does not report them
  bool has_non_uniform_work_groups = false;

  [[nodiscard]] std::string get_title() const { return name + " (" + platform + ")"; }
  [[nodiscard]] bool has_int64() const {
    return !is_embedded_profile || contains(extensions, "cles_khr_int64");
  }
  [[nodiscard]] bool has_sub_groups() const {
    return max_sub_group_count > 0 || contains(features, "__opencl_c_subgroups") ||
           contains(extensions, "cl_khr_subgroups") || contains(extensions, "cl_intel_subgroups");
  }
  // Ignores the index and the driver's version.
  [[nodiscard]] bool is_same_model(const DeviceInfo& other) const {
    return get_title() == other.get_title();
  }
};

// A format that a device has for images of one type.
struct SupportedImageFormat {
  ImageType image_type = ImageType::image2d;
  ChannelOrder channel_order = ChannelOrder::rgba;
  ChannelType channel_type = ChannelType::single_float;
  Access access = Access::read_write;  // the "access" that such an image may have
};

struct DeviceEnumeration {
  std::vector<DeviceInfo> devices;
  StringList problems;  // one for each platform that could not be listed
};

// Returns the devices that `selector`, the value of --device, names: an index, cpu, gpu, all, or
// part of a name. An empty selector means the first GPU, else the first device.
std::vector<DeviceInfo> select_devices(const std::vector<DeviceInfo>& devices,
                                       const std::string& selector);

}  // namespace clbench
