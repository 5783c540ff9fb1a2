// Reads the "buffers" of a suite. Each function throws a LocatedError.
#pragma once

#include "suite/json.hpp"
#include "suite/spec.hpp"

namespace clbench {

[[nodiscard]] BufferSpec read_complete_buffer(const Json& json);
[[nodiscard]] WorkloadBufferSpec read_workload_buffer(const Json& json);

// The parts that `exec` accepts as JSON. read_buffer_spec does not check that the keys agree with
// each other, because `exec` adds keys to the buffers that it reads.
[[nodiscard]] BufferSpec read_buffer_spec(const Json& json);
[[nodiscard]] InitSpec read_init_spec(const Json& json);
[[nodiscard]] ExpectSpec read_expect_spec(const Json& json);

}  // namespace clbench
