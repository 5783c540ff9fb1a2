// An LD_PRELOAD library that wraps OpenCL calls for the CLI tests.
//   CLBENCH_FAULT=NAME         injects the driver fault NAME
//   CLBENCH_LAUNCH_TRACE=FILE  appends "KERNEL GLOBAL_SIZE" to FILE for each kernel launch
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <ios>
#include <optional>
#include <string>
#include <string_view>

#include <CL/cl.h>
#include <CL/cl_ext.h>

#define NEXT_SYMBOL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

bool is_fault_enabled(std::string_view name) {
  const char* enabled_fault = std::getenv("CLBENCH_FAULT");
  return enabled_fault != nullptr && name == enabled_fault;
}

// Whether the latest launch was of `double_values`, and not of one of clbench's own kernels.
std::atomic<bool> is_last_launch_test_kernel = false;

int faulty_platform_storage = 0;
cl_platform_id get_faulty_platform() {
  return reinterpret_cast<cl_platform_id>(&faulty_platform_storage);
}

cl_int write_info_value(std::string_view bytes, void* value, size_t* size) {
  if (value) std::memcpy(value, bytes.data(), bytes.size());
  if (size) *size = bytes.size();
  return CL_SUCCESS;
}

// Returns the CL_DEVICE_SINGLE_FP_CONFIG of the enabled fault, if it has one.
std::optional<cl_device_fp_config> get_float_config() {
  constexpr cl_device_fp_config minimum =
      cl_device_fp_config{CL_FP_INF_NAN} | cl_device_fp_config{CL_FP_ROUND_TO_NEAREST};
  if (is_fault_enabled("flush_subnormals") || is_fault_enabled("flush_to_zero")) return minimum;
  if (is_fault_enabled("embedded_without_infinities")) return CL_FP_ROUND_TO_NEAREST;
  return std::nullopt;
}

}  // namespace

// The platform_* faults list a faulty platform before the real ones.
cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  if (!is_fault_enabled("platform_aborts") && !is_fault_enabled("platform_fails") &&
      !is_fault_enabled("platform_empty")) {
    return NEXT_SYMBOL(clGetPlatformIDs)(capacity, platforms, count);
  }
  if (platforms) *platforms = get_faulty_platform();
  const cl_int status = NEXT_SYMBOL(clGetPlatformIDs)(platforms ? capacity - 1 : 0,
                                                      platforms ? platforms + 1 : nullptr, count);
  if (count) ++*count;
  return status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                         void* value, size_t* size) {
  if (platform == get_faulty_platform())
    return write_info_value({"Faulty", sizeof "Faulty"}, value, size);
  if (is_fault_enabled("nvidia_without_ptx") && name == CL_PLATFORM_NAME)
    return write_info_value({"NVIDIA CUDA", sizeof "NVIDIA CUDA"}, value, size);
  return NEXT_SYMBOL(clGetPlatformInfo)(platform, name, capacity, value, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id* devices, cl_uint* count) {
  if (platform != get_faulty_platform())
    return NEXT_SYMBOL(clGetDeviceIDs)(platform, type, capacity, devices, count);
  if (is_fault_enabled("platform_aborts")) std::abort();
  return is_fault_enabled("platform_empty") ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_HOST_MEMORY;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value,
                       size_t* size) {
  using namespace std::string_view_literals;
  if (is_fault_enabled("invalid_device_name") && name == CL_DEVICE_NAME)
    return write_info_value("  Odd \xFF\xC3 <\"\x1b\0junk\0\0"sv, value, size);
  if (is_fault_enabled("device_name_varies") && name == CL_DEVICE_NAME)
    return write_info_value("Device " + std::to_string(getpid()) + '\0', value, size);
  if (is_fault_enabled("no_fp64") && name == CL_DEVICE_EXTENSIONS)
    return write_info_value("cl_khr_icd\0"sv, value, size);
  if (is_fault_enabled("no_fp64") && name == CL_DEVICE_DOUBLE_FP_CONFIG)
    return write_info_value("\0\0\0\0\0\0\0\0"sv, value, size);
  if (const auto config = get_float_config(); config && name == CL_DEVICE_SINGLE_FP_CONFIG)
    return write_info_value({reinterpret_cast<const char*>(&*config), sizeof *config}, value, size);
  const bool is_embedded_with_int64 =
      is_fault_enabled("embedded_profile") || is_fault_enabled("embedded_without_infinities");
  if (is_embedded_with_int64 && name == CL_DEVICE_EXTENSIONS)
    return write_info_value("cles_khr_int64\0"sv, value, size);
  if ((is_embedded_with_int64 || is_fault_enabled("embedded_without_int64")) &&
      name == CL_DEVICE_PROFILE)
    return write_info_value("EMBEDDED_PROFILE\0"sv, value, size);
  if (is_fault_enabled("nvidia_without_ptx")) {  // compute capability 8.8
    if (name == CL_DEVICE_EXTENSIONS)
      return write_info_value("cl_khr_fp64 cl_nv_device_attribute_query\0"sv, value, size);
    if (name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV ||
        name == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)
      return write_info_value("\10\0\0\0"sv, value, size);
  }
  return NEXT_SYMBOL(clGetDeviceInfo)(device, name, capacity, value, size);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint device_count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* user_data,
                           cl_int* status) {
  if (!is_fault_enabled("context_fails")) {
    return NEXT_SYMBOL(clCreateContext)(properties, device_count, devices, notify, user_data,
                                        status);
  }
  *status = CL_OUT_OF_HOST_MEMORY;
  return nullptr;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** sources,
                                     const size_t* lengths, cl_int* status) {
  const char* invalid_source = "#error injected fault";
  if (is_fault_enabled("harness_build_fails") && std::strstr(sources[0], "flush_caches"))
    return NEXT_SYMBOL(clCreateProgramWithSource)(context, 1, &invalid_source, nullptr, status);
  return NEXT_SYMBOL(clCreateProgramWithSource)(context, count, sources, lengths, status);
}

// flush_subnormals only reports flushing, flush_unreported only flushes, and flush_to_zero does
// both.
cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* user_data) {
  std::string all_options = options ? options : "";
  if (is_fault_enabled("flush_to_zero") || is_fault_enabled("flush_unreported"))
    all_options += " -cl-denorms-are-zero";
  return NEXT_SYMBOL(clBuildProgram)(program, device_count, devices, all_options.c_str(), notify,
                                     user_data);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                           size_t offset, size_t size, void* destination, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  if (is_fault_enabled("large_reads_take_a_second") && size >= 1000000) sleep(1);
  return NEXT_SYMBOL(clEnqueueReadBuffer)(queue, buffer, is_blocking, offset, size, destination,
                                          wait_count, wait_list, event);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  if (!is_fault_enabled("no_profiling") || properties == 0)
    return NEXT_SYMBOL(clCreateCommandQueue)(context, device, properties, status);
  *status = CL_INVALID_QUEUE_PROPERTIES;
  return nullptr;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_pointer,
                      cl_int* status) {
  if (!is_fault_enabled("allocation_fails") || size < 1000000)
    return NEXT_SYMBOL(clCreateBuffer)(context, flags, size, host_pointer, status);
  *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void* value,
                               size_t* size) {
  if (is_fault_enabled("test_kernel_takes_no_time") && is_last_launch_test_kernel)
    name = CL_PROFILING_COMMAND_END;
  const cl_int status = NEXT_SYMBOL(clGetEventProfilingInfo)(event, name, capacity, value, size);
  cl_ulong& timestamp = *static_cast<cl_ulong*>(value);
  if (is_fault_enabled("timestamps_zero")) timestamp = 0;
  if (is_fault_enabled("timestamps_backward")) timestamp = ~timestamp;
  if (is_fault_enabled("timestamps_fast")) timestamp *= 1000;
  if (is_fault_enabled("timestamps_slow")) timestamp /= 41;
  return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                              const size_t* global_offset, const size_t* global_size,
                              const size_t* local_size, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* event) {
  std::array<char, 256> kernel_name{};
  NEXT_SYMBOL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, kernel_name.size(),
                               kernel_name.data(), nullptr);
  if (const char* trace_path = std::getenv("CLBENCH_LAUNCH_TRACE"))
    std::ofstream(trace_path, std::ios::app) << kernel_name.data() << ' ' << global_size[0] << '\n';
  is_last_launch_test_kernel = std::string_view(kernel_name.data()) == "double_values";
  while (is_fault_enabled("size_77_hangs") && is_last_launch_test_kernel && global_size[0] == 77)
    pause();
  return NEXT_SYMBOL(clEnqueueNDRangeKernel)(queue, kernel, dimension_count, global_offset,
                                             global_size, local_size, wait_count, wait_list, event);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
