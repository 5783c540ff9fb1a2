// Enumerates the devices of the installed OpenCL platforms.

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include <fmt/core.h>

#include "opencl/api.hpp"
#include "opencl/opencl_session.hpp"
#include "opencl/session.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

DeviceType get_device_type(cl_device_type type) {
  // Oclgrind sets every bit.
  const cl_device_type bits = type & cl_device_type(CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU);
  if (bits == CL_DEVICE_TYPE_CPU) return DeviceType::cpu;
  return bits == CL_DEVICE_TYPE_GPU ? DeviceType::gpu : DeviceType::other;
}

// Returns an empty list if the driver does not know the query.
template <class Item>
std::vector<Item> query_optional_info(const cl::Device& handle, cl_device_info name) {
  size_t byte_count = 0;
  if (clGetDeviceInfo(handle(), name, 0, nullptr, &byte_count) != CL_SUCCESS) return {};
  std::vector<Item> items(byte_count / sizeof(Item));
  if (items.empty() || clGetDeviceInfo(handle(), name, items.size() * sizeof(Item), items.data(),
                                       nullptr) != CL_SUCCESS)
    return {};
  return items;
}

// Sets the fields whose queries came after OpenCL 1.2.
void query_later_features(const cl::Device& handle, DeviceInfo& device) {
  constexpr cl_device_info max_num_sub_groups = 0x105C;
  constexpr cl_device_info non_uniform_work_group_support = 0x1065;
  constexpr cl_device_info opencl_c_features = 0x106F;
  constexpr cl_device_info sub_group_sizes_intel = 0x4108;
  struct NameVersion {
    cl_uint version;
    std::array<char, 64> name;
  };
  if (contains(device.extensions, "cl_intel_required_subgroup_size")) {
    for (const size_t size : query_optional_info<size_t>(handle, sub_group_sizes_intel))
      device.sub_group_sizes.push_back(size);
  }
  // Oclgrind reports version 1.2, but runs a non-uniform launch of an OpenCL C 2.0 kernel.
  device.has_non_uniform_work_groups =
      device.version.starts_with("OpenCL 2.") || device.is_simulator;
  if (device.version.starts_with("OpenCL 1.")) return;
  for (const cl_uint count : query_optional_info<cl_uint>(handle, max_num_sub_groups))
    device.max_sub_group_count = count;
  for (const cl_bool flag : query_optional_info<cl_bool>(handle, non_uniform_work_group_support))
    device.has_non_uniform_work_groups |= flag != 0;
  for (const auto& [version, name] : query_optional_info<NameVersion>(handle, opencl_c_features))
    device.features.emplace_back(name.begin(), std::ranges::find(name, '\0'));
}

DeviceInfo query_device_info(size_t index, const cl::Device& handle, const cl::Platform& platform) {
  const auto work_item_sizes = handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const cl_device_fp_config float_config = handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
  const auto has_float_feature = [&](int bit) {
    return (float_config & cl_device_fp_config(bit)) != 0;
  };
  DeviceInfo device{
      .index = index,
      .name = trim_driver_string(handle.getInfo<CL_DEVICE_NAME>()),
      .platform = trim_driver_string(platform.getInfo<CL_PLATFORM_NAME>()),
      .vendor = trim_driver_string(handle.getInfo<CL_DEVICE_VENDOR>()),
      .driver = trim_driver_string(handle.getInfo<CL_DRIVER_VERSION>()),
      .version = trim_driver_string(handle.getInfo<CL_DEVICE_VERSION>()),
      .type = get_device_type(handle.getInfo<CL_DEVICE_TYPE>()),
      .memory_bytes = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .max_allocation_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .local_memory_bytes = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .constant_memory_bytes = handle.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(),
      .cache_bytes = handle.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(),
      .max_work_group_size = handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
      .max_work_item_sizes = {work_item_sizes.begin(), work_item_sizes.end()},
      .compute_units = std::max(handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U),
      .clock_mhz = handle.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
      .float_subnormals = has_float_feature(CL_FP_DENORM),
      .lacks_float_fma = !has_float_feature(CL_FP_FMA),
      .lacks_float_infinities = !has_float_feature(CL_FP_INF_NAN),
      .rounds_float_to_zero = !has_float_feature(CL_FP_ROUND_TO_NEAREST),
      .is_embedded_profile =
          trim_driver_string(handle.getInfo<CL_DEVICE_PROFILE>()) == "EMBEDDED_PROFILE",
      .images = handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0,
      .shares_host_memory = handle.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0,
      .extensions = split_whitespace(trim_driver_string(handle.getInfo<CL_DEVICE_EXTENSIONS>()))};
  device.fp64 = contains(device.extensions, "cl_khr_fp64");
  device.fp16 = contains(device.extensions, "cl_khr_fp16");
  device.is_simulator = device.platform == "Oclgrind";
  device.shares_host_memory |= device.type == DeviceType::cpu;
  device.base_alignment_bytes = std::max(handle.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8, 1U);
  query_later_features(handle, device);
  if (contains(device.extensions, "cl_nv_device_attribute_query")) {
    device.nvidia_capability = 10 * handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                               handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>();
  }
  return device;
}

class OpenClDriver final : public Driver {
 public:
  DeviceEnumeration list_devices(const std::function<bool(size_t)>& should_list) override {
    handles_.clear();
    cl_uint platform_count = 0;
    clGetPlatformIDs(0, nullptr, &platform_count);
    std::vector<cl_platform_id> platform_ids(platform_count);
    if (platform_count > 0) clGetPlatformIDs(platform_count, platform_ids.data(), nullptr);

    DeviceEnumeration enumeration;
    for (size_t index = 0; index < platform_ids.size(); ++index) {
      if (!should_list(index)) continue;
      try {
        const cl::Platform platform(platform_ids[index]);
        std::vector<cl::Device> handles;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
        for (const cl::Device& handle : handles) {
          enumeration.devices.push_back(query_device_info(handles_.size(), handle, platform));
          handles_.push_back(handle);
        }
      } catch (const cl::Error& error) {
        if (error.err() == CL_DEVICE_NOT_FOUND) continue;
        enumeration.problems.push_back(
            fmt::format("platform {} is left out: {}", index, format_driver_error(error)));
      }
    }
    return enumeration;
  }

  Outcome<std::unique_ptr<Session>> open_session(const DeviceInfo& device) override {
    return translate_driver_errors([&]() -> Outcome<std::unique_ptr<Session>> {
      return make_opencl_session(device, handles_.at(device.index));
    });
  }

 private:
  std::vector<cl::Device> handles_;  // by DeviceInfo::index
};

}  // namespace

std::unique_ptr<Driver> make_opencl_driver() { return std::make_unique<OpenClDriver>(); }

}  // namespace clbench
