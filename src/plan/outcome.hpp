// The return type of every operation that can end a case. Such an end is an ordinary value;
// exceptions are for bad input.
#pragma once

#include <expected>
#include <string>
#include <utility>
#include <vector>

#include "data/comparator.hpp"
#include "plan/status.hpp"

namespace clbench {

// The comparison of one buffer with its expected values.
struct Check {
  std::string buffer;
  VerificationStats stats;
  Tolerance tolerance;
  std::string label;             // of the validation plan that the buffer belongs to
  std::string reference_device;  // where a reference kernel computed the expected values
};

// Why a case has no time: it failed, or it was skipped.
struct CaseFailure {
  Status status = Status::crashed;
  std::string message;
  // The driver's state or the worker's memory can no longer be trusted.
  bool requires_worker_restart = false;
  bool is_input_error = false;  // the cause is a mistake in a suite or a data file
  std::string build_log;        // for Status::build_error
  std::vector<Check> checks;    // for Status::wrong: those of the run that failed
};

template <class T = void>
using Outcome = std::expected<T, CaseFailure>;

inline std::unexpected<CaseFailure> make_failure(Status status, std::string message) {
  return std::unexpected(CaseFailure{.status = status, .message = std::move(message)});
}

// A failure after which the worker must be replaced.
inline std::unexpected<CaseFailure> make_fatal_failure(Status status, std::string message) {
  return std::unexpected(CaseFailure{
      .status = status, .message = std::move(message), .requires_worker_restart = true});
}

// Returns a function for std::expected::transform_error that puts `prefix` before the message.
inline auto prefix_message(std::string prefix) {
  return [prefix = std::move(prefix)](CaseFailure failure) {
    failure.message.insert(0, prefix);
    return failure;
  };
}

// For CLBENCH_TRY. Unlike operator*, its result may be discarded.
template <class T, class Error>
T take_value(std::expected<T, Error>&& outcome) {
  return *std::move(outcome);
}

// Evaluates to the value of a std::expected, or returns its error from the calling function.
#define CLBENCH_TRY(...)                                                              \
  __extension__({                                                                     \
    auto clbench_outcome = (__VA_ARGS__);                                             \
    if (!clbench_outcome) return std::unexpected(std::move(clbench_outcome).error()); \
    take_value(std::move(clbench_outcome));                                           \
  })

}  // namespace clbench
