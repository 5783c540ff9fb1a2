#include "opencl/api.hpp"

#include <cstdint>
#include <expected>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

constexpr cl_int nvidia_illegal_access = -9999;

}  // namespace

std::string format_driver_error(const cl::Error& error) {
#define CLBENCH_ERROR_NAME(code) \
  {                              \
    code, #code                  \
  }
  static const std::map<cl_int, std::string> names{
      CLBENCH_ERROR_NAME(CL_DEVICE_NOT_AVAILABLE),
      CLBENCH_ERROR_NAME(CL_COMPILER_NOT_AVAILABLE),
      CLBENCH_ERROR_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      CLBENCH_ERROR_NAME(CL_OUT_OF_RESOURCES),
      CLBENCH_ERROR_NAME(CL_OUT_OF_HOST_MEMORY),
      CLBENCH_ERROR_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED),
      CLBENCH_ERROR_NAME(CL_BUILD_PROGRAM_FAILURE),
      CLBENCH_ERROR_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      CLBENCH_ERROR_NAME(CL_INVALID_VALUE),
      CLBENCH_ERROR_NAME(CL_INVALID_PLATFORM),
      CLBENCH_ERROR_NAME(CL_INVALID_DEVICE),
      CLBENCH_ERROR_NAME(CL_INVALID_CONTEXT),
      CLBENCH_ERROR_NAME(CL_INVALID_COMMAND_QUEUE),
      CLBENCH_ERROR_NAME(CL_INVALID_MEM_OBJECT),
      CLBENCH_ERROR_NAME(CL_INVALID_IMAGE_SIZE),
      CLBENCH_ERROR_NAME(CL_INVALID_SAMPLER),
      CLBENCH_ERROR_NAME(CL_INVALID_BUILD_OPTIONS),
      CLBENCH_ERROR_NAME(CL_INVALID_PROGRAM_EXECUTABLE),
      CLBENCH_ERROR_NAME(CL_INVALID_ARG_VALUE),
      CLBENCH_ERROR_NAME(CL_INVALID_ARG_SIZE),
      CLBENCH_ERROR_NAME(CL_INVALID_KERNEL_ARGS),
      CLBENCH_ERROR_NAME(CL_INVALID_WORK_GROUP_SIZE),
      CLBENCH_ERROR_NAME(CL_INVALID_WORK_ITEM_SIZE),
      CLBENCH_ERROR_NAME(CL_INVALID_GLOBAL_OFFSET),
      CLBENCH_ERROR_NAME(CL_INVALID_OPERATION),
      CLBENCH_ERROR_NAME(CL_INVALID_BUFFER_SIZE),
      CLBENCH_ERROR_NAME(CL_INVALID_GLOBAL_WORK_SIZE),
      {nvidia_illegal_access, "NVIDIA's code for an illegal access"}};
#undef CLBENCH_ERROR_NAME
  const auto name = names.find(error.err());
  return fmt::format("{} returned {}", error.what(),
                     name != names.end() ? name->second : fmt::format("error {}", error.err()));
}

std::string trim_driver_string(std::string text) {
  std::erase(text, '\0');
  return boost::trim_copy(text);
}

std::optional<Nanoseconds> get_event_duration(const cl::Event& first, const cl::Event& last) try {
  return Nanoseconds(int64_t(last.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                             first.getProfilingInfo<CL_PROFILING_COMMAND_START>()));
} catch (const cl::Error&) {
  return std::nullopt;
}

std::unexpected<CaseFailure> make_driver_failure(const cl::Error& error) {
  const std::string_view function = error.what();
  if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
      (function.starts_with("clCreate") && error.err() == CL_OUT_OF_HOST_MEMORY)) {
    return make_fatal_failure(
        Status::skipped, "the device has too little free memory: " + format_driver_error(error));
  }
  // A GPU reports a faulting kernel at the next blocking call.
  if (function == "clFinish" || function == "clWaitForEvents" ||
      function == "clEnqueueReadBuffer" || error.err() == nvidia_illegal_access) {
    return make_fatal_failure(Status::crashed,
                              "the device reported a fault: " + format_driver_error(error));
  }
  return make_fatal_failure(Status::launch_error, format_driver_error(error));
}

}  // namespace clbench
