// Matches the arguments of a launch with a kernel's signature. Nothing here calls a driver.
#pragma once

#include <cstddef>
#include <expected>
#include <span>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/execution_plan.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"

namespace clbench {

// Returns the arguments in the order of the signature, with every number encoded as a
// BytesArgument. Fails with launch_error, and names the argument that does not match.
Outcome<std::vector<Argument>> bind_arguments(const Launch& launch, const KernelInfo& kernel,
                                              std::span<const BufferLayout> buffers);

// Whether a pointer to `pointee` takes a buffer of `element`: a byte pointer takes any, and other
// pointers those of their scalar type, or of its other signedness.
[[nodiscard]] bool can_point_to(Type pointee, Type element);

// Encodes `values` as one element of `type`; a single value fills a vector. Throws an InputError.
std::vector<std::byte> encode_value(const std::vector<Number>& values, Type type);

// Returns a launch_error that names the launch's kernel and its location in the suite.
std::unexpected<CaseFailure> make_launch_error(const Launch& launch, const std::string& problem);

// The same for the argument at `index`, counted from 0.
std::unexpected<CaseFailure> make_argument_error(const Launch& launch, const KernelInfo& kernel,
                                                 size_t index, const std::string& problem);

}  // namespace clbench
