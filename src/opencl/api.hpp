// The OpenCL C++ bindings, and the translation of their errors.
#pragma once

// Version 1.2 is all that clbench needs, and all that every driver has.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

#include <expected>
#include <optional>
#include <string>

#include <CL/opencl.hpp>  // IWYU pragma: export

#include "plan/outcome.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

// Returns "clCreateBuffer returned CL_INVALID_BUFFER_SIZE".
std::string format_driver_error(const cl::Error& error);

// Removes the NULs and padding that drivers leave in strings.
std::string trim_driver_string(std::string text);

// Returns the time from the start of `first` to the end of `last`, or nothing if the driver gives
// no timestamps.
std::optional<Nanoseconds> get_event_duration(const cl::Event& first, const cl::Event& last);

std::unexpected<CaseFailure> make_driver_failure(const cl::Error& error);

// Calls `action`, which returns an Outcome, and turns a cl::Error into its failure.
template <class Action>
auto translate_driver_errors(Action action) -> decltype(action()) {
  try {
    return action();
  } catch (const cl::Error& error) {
    return make_driver_failure(error);
  }
}

}  // namespace clbench
