// Implements `exec --reference FILE`.
#pragma once

#include <string>

#include "plan/signature.hpp"
#include "suite/spec.hpp"

namespace clbench {

// Makes the Python, C or C++ file `path` the reference of `benchmark`, whose launches are of the
// kernels in `build`. Unless a buffer already expects the reference, the kernels' outputs do.
// Throws an InputError.
void add_exec_reference(const std::string& path, const BuildInfo& build,
                        KernelBenchmarkSpec& benchmark);

}  // namespace clbench
