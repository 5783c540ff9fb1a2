// The layer's own calls to OpenCL, which go to the next layer or the driver.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>

#include <CL/cl_icd.h>

namespace clbench {

// Set once, by clInitLayer.
inline cl_icd_dispatch driver{};

// Returns the result of a clGet...Info function, or zero if it fails.
template <class Result, class Function, class Handle>
Result query_info(Function function, Handle handle, cl_uint name) {
  Result result{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): Result may be a handle
  return function(handle, name, sizeof result, static_cast<void*>(&result), nullptr) == CL_SUCCESS
             ? result
             : Result{};
}

template <class Function, class Handle>
std::string query_text(Function function, Handle handle, cl_uint name) {
  size_t size = 0;
  function(handle, name, 0, nullptr, &size);
  std::string text(size, '\0');
  function(handle, name, size, text.data(), nullptr);
  text.resize(std::min(text.find('\0'), size));
  return text;
}

// Implements the output parameters of a clGet...Info function.
inline cl_int return_info(const void* source, size_t size, size_t capacity, void* destination,
                          size_t* size_result) {
  if (destination && capacity < size) return CL_INVALID_VALUE;
  if (destination && size > 0) std::memcpy(destination, source, size);
  if (size_result) *size_result = size;
  return CL_SUCCESS;
}

struct EventReleaser {
  void operator()(cl_event event) const { driver.clReleaseEvent(event); }
};
using UniqueEvent = std::unique_ptr<std::remove_pointer_t<cl_event>, EventReleaser>;

inline UniqueEvent retain_event(cl_event event) {
  driver.clRetainEvent(event);
  return UniqueEvent(event);
}

// Returns CL_COMPLETE, a negative error, or a positive value for an unfinished command.
inline cl_int get_event_status(cl_event event) {
  return query_info<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

// Returns 0 if the timestamps are missing or invalid.
inline uint64_t get_event_time_ns(cl_event event) {
  const auto start =
      query_info<cl_ulong>(driver.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  const auto end =
      query_info<cl_ulong>(driver.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  return start != 0 && end > start ? end - start : 0;
}

}  // namespace clbench
