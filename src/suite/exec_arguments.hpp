// Converts the values of `exec`'s options into specs. Each function throws an InputError, and takes
// a `text` that is not empty.
#pragma once

#include <string>

#include "plan/signature.hpp"
#include "suite/spec.hpp"

namespace clbench {

// A number literal or an expression.
[[nodiscard]] ValueSpec parse_exec_value(const std::string& text);
// A comma-separated list of those.
[[nodiscard]] ValueListSpec parse_exec_values(const std::string& text);

// The VALUE of `--arg NAME=VALUE`, for a pointer to global or constant memory or for an image.
[[nodiscard]] BufferSpec parse_exec_buffer(const KernelParameter& parameter,
                                           const std::string& text);
// The same for any other kernel parameter.
[[nodiscard]] ArgumentSpec parse_exec_argument(const KernelParameter& parameter,
                                               const std::string& text);
// Returns the syntax of that VALUE, such as "uniform:COUNT".
[[nodiscard]] std::string get_exec_placeholder(const KernelParameter& parameter);

[[nodiscard]] ExpectSpec parse_exec_expect(const std::string& text);
[[nodiscard]] ToleranceSpec parse_exec_tolerance(const std::string& text);

}  // namespace clbench
