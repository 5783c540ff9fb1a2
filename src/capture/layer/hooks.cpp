// The OpenCL loader layer of `clbench capture`: its entry points, and the calls that it intercepts.
// It runs inside the application, so it only writes a trace, and prints nothing.

#include <string.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <CL/cl_layer.h>

#include "capture/layer/driver.hpp"
#include "capture/layer/handle_map.hpp"
#include "capture/layer/launch_recorder.hpp"
#include "capture/layer/object_registry.hpp"
#include "capture/layer/trace_writer.hpp"
#include "capture/trace_format.hpp"

namespace clbench {
namespace {

using QueueProperties = std::vector<cl_queue_properties>;

struct Layer {
  explicit Layer(TraceWriter trace_writer) : writer(std::move(trace_writer)) {}

  TraceWriter writer;
  ObjectRegistry objects{writer};
  LaunchRecorder launches{writer, objects};
  // The queues on which only the layer enabled profiling, with the application's properties.
  HandleMap<QueueProperties> profiled_queues;
  std::once_flag exit_handler_flag;
  pid_t process_id = getpid();
};

// Never destroyed: the application and the driver may call OpenCL until the process ends.
Layer* layer = nullptr;

// Queues

void add_queue(cl_command_queue queue, std::optional<QueueProperties> unprofiled_properties) {
  if (unprofiled_properties) {
    layer->profiled_queues.set(queue, *std::move(unprofiled_properties));
  } else {
    layer->profiled_queues.erase(queue);
  }
  // The driver has registered its exit handlers by now, so this one runs before them.
  std::call_once(layer->exit_handler_flag, [] {
    std::atexit([] {
      if (getpid() == layer->process_id) layer->launches.collect_finished_launches();
    });
  });
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties, cl_int* status) {
  cl_command_queue queue =
      driver.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
  const bool has_added_profiling = queue && (properties & CL_QUEUE_PROFILING_ENABLE) == 0;
  if (!queue) queue = driver.clCreateCommandQueue(context, device, properties, status);
  if (queue)
    add_queue(queue, has_added_profiling ? std::optional(QueueProperties()) : std::nullopt);
  return queue;
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* properties,
                                              cl_int* status) {
  QueueProperties original;
  QueueProperties modified{CL_QUEUE_PROPERTIES, 0};
  for (const auto* entry = properties; entry && entry[0] != 0; entry += 2) {
    original.insert(original.end(), entry, entry + 2);
    if (entry[0] == CL_QUEUE_PROPERTIES) {
      modified[1] = entry[1];
    } else {
      modified.insert(modified.end(), entry, entry + 2);
    }
  }
  if (properties) original.push_back(0);
  modified.push_back(0);
  cl_command_queue queue = nullptr;
  if ((modified[1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0) {
    modified[1] |= CL_QUEUE_PROFILING_ENABLE;
    queue = driver.clCreateCommandQueueWithProperties(context, device, modified.data(), status);
  }
  const bool has_added_profiling = queue != nullptr;
  if (!queue)
    queue = driver.clCreateCommandQueueWithProperties(context, device, properties, status);
  if (queue) add_queue(queue, has_added_profiling ? std::optional(original) : std::nullopt);
  return queue;
}

cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                      void* value, size_t* size) {
  const auto original = layer->profiled_queues.find(queue);
  if (original && name == CL_QUEUE_PROPERTIES_ARRAY)
    return return_info(original->data(), std::span(*original).size_bytes(), capacity, value, size);
  const cl_int status = driver.clGetCommandQueueInfo(queue, name, capacity, value, size);
  if (original && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value) {
    *static_cast<cl_command_queue_properties*>(value) &=
        ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
  }
  return status;
}

// Events

cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void* value,
                      size_t* size) {
  if (name == CL_EVENT_COMMAND_TYPE) event = layer->launches.resolve_event(event);
  return driver.clGetEventInfo(event, name, capacity, value, size);
}

cl_int get_event_profiling_info(cl_event event, cl_profiling_info name, size_t capacity,
                                void* value, size_t* size) {
  if (layer->profiled_queues.find(
          query_info<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)))
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  return driver.clGetEventProfilingInfo(layer->launches.resolve_event(event), name, capacity, value,
                                        size);
}

cl_event create_user_event(cl_context context, cl_int* status) {
  cl_event event = driver.clCreateUserEvent(context, status);
  if (event) layer->launches.add_user_event(event);
  return event;
}

cl_int set_user_event_status(cl_event event, cl_int execution_status) {
  if (execution_status <= CL_COMPLETE) layer->launches.remove_user_event(event);
  return driver.clSetUserEventStatus(event, execution_status);
}

// Programs

cl_program create_program_with_source(cl_context context, cl_uint count, const char** strings,
                                      const size_t* lengths, cl_int* status) {
  cl_program program = driver.clCreateProgramWithSource(context, count, strings, lengths, status);
  if (!program) return nullptr;
  std::string source;
  for (cl_uint index = 0; index < count; ++index) {
    const bool has_length = lengths && lengths[index] > 0;
    source.append(strings[index], has_length ? strnlen(strings[index], lengths[index])
                                             : std::strlen(strings[index]));
  }
  layer->objects.add_source_program(program, std::move(source));
  return program;
}

cl_program create_program_with_binary(cl_context context, cl_uint device_count,
                                      const cl_device_id* devices, const size_t* lengths,
                                      const unsigned char** binaries, cl_int* binary_statuses,
                                      cl_int* status) {
  cl_program program = driver.clCreateProgramWithBinary(context, device_count, devices, lengths,
                                                        binaries, binary_statuses, status);
  if (!program) return nullptr;
  ProgramStatePtr state =
      layer->objects.find_binary_program({reinterpret_cast<const char*>(binaries[0]), lengths[0]});
  if (!state && layer->writer.get_counters().rejects_unknown_binaries != 0) {
    driver.clReleaseProgram(program);
    if (binary_statuses) std::fill_n(binary_statuses, device_count, CL_INVALID_BINARY);
    if (status) *status = CL_INVALID_BINARY;
    return nullptr;
  }
  layer->objects.add_program(program, std::move(state), Omission::unknown_binary);
  return program;
}

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

// The state is recorded first, because `callback` may already create kernels.
cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id* devices,
                     const char* options, BuildCallback callback, void* user_data) {
  layer->objects.record_build(program, options, {});
  return driver.clBuildProgram(program, device_count, devices, options, callback, user_data);
}

cl_int compile_program(cl_program program, cl_uint device_count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** header_names, BuildCallback callback, void* user_data) {
  std::map<std::string, std::string> embedded_headers;
  for (cl_uint index = 0; headers && header_names && index < header_count; ++index) {
    const ProgramStatePtr header = layer->objects.get_program(headers[index]);
    if (header->source && header_names[index])
      embedded_headers.emplace(header_names[index], *header->source);
  }
  layer->objects.record_build(program, options, embedded_headers);
  return driver.clCompileProgram(program, device_count, devices, options, header_count, headers,
                                 header_names, callback, user_data);
}

cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id* devices,
                        const char* options, cl_uint input_count, const cl_program* inputs,
                        BuildCallback callback, void* user_data, cl_int* status) {
  const ProgramStatePtr state =
      layer->objects.link_programs({inputs, inputs ? input_count : 0}, options);
  cl_program program = driver.clLinkProgram(context, device_count, devices, options, input_count,
                                            inputs, callback, user_data, status);
  if (program) layer->objects.add_program(program, state, Omission::no_source);
  return program;
}

cl_int get_program_info(cl_program program, cl_program_info name, size_t capacity, void* value,
                        size_t* size) {
  const cl_int status = driver.clGetProgramInfo(program, name, capacity, value, size);
  if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value) {
    const size_t device_count =
        query_info<cl_uint>(driver.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
    layer->objects.record_binaries(program, {static_cast<const char* const*>(value),
                                             std::min(device_count, capacity / sizeof(char*))});
  }
  return status;
}

// Kernels

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = driver.clCreateKernel(program, name, status);
  if (kernel) layer->objects.add_kernel(kernel, program);
  return kernel;
}

cl_int create_kernels_in_program(cl_program program, cl_uint capacity, cl_kernel* kernels,
                                 cl_uint* count_result) {
  cl_uint count = 0;
  const cl_int status = driver.clCreateKernelsInProgram(program, capacity, kernels, &count);
  if (status != CL_SUCCESS) return status;
  if (count_result) *count_result = count;
  for (cl_uint index = 0; kernels && index < std::min(count, capacity); ++index)
    layer->objects.add_kernel(kernels[index], program);
  return status;
}

cl_kernel clone_kernel(cl_kernel original, cl_int* status) {
  cl_kernel clone = driver.clCloneKernel(original, status);
  if (clone) layer->objects.clone_kernel(clone, original);
  return clone;
}

void record_argument(cl_kernel kernel, cl_uint index, ArgumentState::Kind kind, size_t size,
                     const void* value) {
  const auto state = layer->objects.find_kernel(kernel);
  if (!state || index >= state->arguments.size()) return;
  ArgumentState& argument = state->arguments[index];
  argument.kind = kind;
  argument.size = size;
  argument.bytes = value ? std::string_view(static_cast<const char*>(value), size) : "";
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int status = driver.clSetKernelArg(kernel, index, size, value);
  if (status == CL_SUCCESS) record_argument(kernel, index, ArgumentState::Kind::bytes, size, value);
  return status;
}

cl_int set_pointer_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
  if (status == CL_SUCCESS)
    record_argument(kernel, index, ArgumentState::Kind::shared_virtual_memory, 0, nullptr);
  return status;
}

cl_int set_execution_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                          const void* value) {
  const cl_int status = driver.clSetKernelExecInfo(kernel, name, size, value);
  const auto state = layer->objects.find_kernel(kernel);
  if (status == CL_SUCCESS && state && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
    state->uses_indirect_pointers = size > 0;
  return status;
}

// Launches

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                      const size_t* offset, const size_t* global, const size_t* local,
                      cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](cl_uint count, const cl_event* events, cl_event* result) {
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimension_count, offset, global, local,
                                         count, events, result);
  };
  const auto get_sizes = [&](const size_t* sizes) {
    return std::span(sizes, sizes ? dimension_count : 0);
  };
  // The driver rejects these launches, or runs nothing.
  if (dimension_count < 1 || dimension_count > 3 || !global ||
      std::ranges::contains(get_sizes(global), size_t{0}) || (wait_count == 0) != !wait_list)
    return enqueue(wait_count, wait_list, event);
  return layer->launches.enqueue_launch({queue,
                                         kernel,
                                         get_sizes(global),
                                         get_sizes(local),
                                         get_sizes(offset),
                                         {wait_list, wait_count},
                                         event},
                                        std::cref(enqueue));
}

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                    const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](cl_uint count, const cl_event* events, cl_event* result) {
    return driver.clEnqueueTask(queue, kernel, count, events, result);
  };
  if ((wait_count == 0) != !wait_list) return enqueue(wait_count, wait_list, event);
  const std::array<size_t, 1> sizes{1};
  return layer->launches.enqueue_launch(
      {queue, kernel, sizes, sizes, {}, {wait_list, wait_count}, event}, std::cref(enqueue));
}

// The loader does not pass the calls of extension functions through layers.
void* get_extension_function(cl_platform_id platform, const char* name) {
  void* function = driver.clGetExtensionFunctionAddressForPlatform(platform, name);
  if (function && std::string_view(name) == "clCommandNDRangeKernelKHR")
    add_to_counter(layer->writer.get_counters().uses_command_buffers);
  return function;
}

// Hooks that only look at the result of a call

void observe_result(cl_mem object) {
  if (object) layer->objects.add_memory_object(object);
}
void observe_result(cl_sampler sampler) {
  if (sampler) layer->objects.add_sampler(sampler);
}
void observe_result(cl_program program) {
  if (program) layer->objects.add_program(program, nullptr, Omission::no_source);
}
// The results of the calls that can wait for launches.
void observe_result(cl_int /*status*/) { layer->launches.collect_finished_launches(); }
void observe_result(void* /*mapping*/) { layer->launches.collect_finished_launches(); }

template <auto member, class Result, class... Parameters>
void install_observer(Result (*&entry)(Parameters...)) {
  entry = [](Parameters... arguments) {
    Result result = (driver.*member)(arguments...);
    observe_result(result);
    return result;
  };
}

template <auto... members>
void install_observers(cl_icd_dispatch& table) {
  (install_observer<members>(table.*members), ...);
}

void install_hooks(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  table.clCreateCommandQueue = create_queue;
  table.clCreateCommandQueueWithProperties = create_queue_with_properties;
  table.clGetCommandQueueInfo = get_queue_info;
  table.clGetEventInfo = get_event_info;
  table.clGetEventProfilingInfo = get_event_profiling_info;
  table.clCreateUserEvent = create_user_event;
  table.clSetUserEventStatus = set_user_event_status;
  table.clCreateProgramWithSource = create_program_with_source;
  table.clCreateProgramWithBinary = create_program_with_binary;
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  table.clGetProgramInfo = get_program_info;
  table.clCreateKernel = create_kernel;
  table.clCreateKernelsInProgram = create_kernels_in_program;
  table.clCloneKernel = clone_kernel;
  table.clSetKernelArg = set_argument;
  table.clSetKernelArgSVMPointer = set_pointer_argument;
  table.clSetKernelExecInfo = set_execution_info;
  table.clEnqueueNDRangeKernel = enqueue_kernel;
  table.clEnqueueTask = enqueue_task;
  table.clGetExtensionFunctionAddressForPlatform = get_extension_function;
  install_observers<
      &Table::clCreateBuffer, &Table::clCreateBufferWithProperties, &Table::clCreateSubBuffer,
      &Table::clCreateImage, &Table::clCreateImage2D, &Table::clCreateImage3D,
      &Table::clCreateImageWithProperties, &Table::clCreatePipe, &Table::clCreateFromGLBuffer,
      &Table::clCreateFromGLTexture, &Table::clCreateSampler, &Table::clCreateSamplerWithProperties,
      &Table::clCreateProgramWithIL, &Table::clCreateProgramWithBuiltInKernels>(table);
  install_observers<&Table::clFinish, &Table::clWaitForEvents, &Table::clEnqueueReadBuffer,
                    &Table::clEnqueueReadBufferRect, &Table::clEnqueueReadImage,
                    &Table::clEnqueueMapBuffer, &Table::clEnqueueMapImage, &Table::clEnqueueSVMMap,
                    &Table::clReleaseCommandQueue>(table);
}

// A process may have two loaders, such as the system's and a Python wheel's. Each gets a table of
// its own, and the hooks call through the first, since the driver's objects do the dispatching.
cl_int initialize_layer(cl_uint entry_count, const cl_icd_dispatch* target,
                        cl_uint* entry_count_result, const cl_icd_dispatch** table_result) {
  if (!target || !entry_count_result || !table_result) return CL_INVALID_VALUE;
  constexpr size_t max_entry_count = sizeof(cl_icd_dispatch) / sizeof(void*);
  *entry_count_result = cl_uint(std::min<size_t>(entry_count, max_entry_count));
  auto* table = new cl_icd_dispatch{};
  std::memcpy(table, target, *entry_count_result * sizeof(void*));
  *table_result = table;
  if (!layer) {
    std::optional<TraceWriter> writer = TraceWriter::open_trace();
    if (!writer) return CL_SUCCESS;
    driver = *table;
    add_to_counter(writer->get_counters().process_count);
    layer = new Layer(*std::move(writer));
  }
  install_hooks(*table);
  return CL_SUCCESS;
}

}  // namespace
}  // namespace clbench

extern "C" {

cl_int clGetLayerInfo(cl_layer_info name, size_t capacity, void* value, size_t* size) {
  constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  constexpr auto layer_name = std::to_array("clbench capture");
  switch (name) {
    case CL_LAYER_API_VERSION:
      return clbench::return_info(&version, sizeof version, capacity, value, size);
    case CL_LAYER_NAME:
      return clbench::return_info(layer_name.data(), layer_name.size(), capacity, value, size);
    default: return CL_INVALID_VALUE;
  }
}

// ocl-icd 2.3.1 needs this entry point, and 2.3.5 needs the next one.
cl_int clInitLayer(cl_uint entry_count, const cl_icd_dispatch* target, cl_uint* entry_count_result,
                   const cl_icd_dispatch** table_result) {
  return clbench::initialize_layer(entry_count, target, entry_count_result, table_result);
}

cl_int clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch* target,
                                 cl_uint* entry_count_result, const cl_icd_dispatch** table_result,
                                 const cl_properties* /*properties*/) {
  return clbench::initialize_layer(entry_count, target, entry_count_result, table_result);
}

cl_int clDeinitLayer() { return CL_SUCCESS; }

}  // extern "C"
