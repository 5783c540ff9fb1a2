// Finds the parameters of a C or C++ function, and writes the code that calls it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/type.hpp"
#include "host/host_program.hpp"
#include "support/files.hpp"

namespace clbench {

struct CParameter {
  std::string name;
  std::string declaration;
  // For a pointer to a standard arithmetic type of 2 bytes or more. An integer type is signed.
  std::optional<Scalar> pointee;

  // Whether the function would misread a buffer of `type`. The compiler cannot tell, because
  // buffers are passed as void*, which also suits pointers to bytes and to structs.
  [[nodiscard]] bool conflicts_with(Type type) const;
};

// Returns the parameters in the only definition of `function_name` in `source`. The source is not
// preprocessed, so a function from a header or a macro is not found.
[[nodiscard]] std::optional<std::vector<CParameter>> find_c_parameters(
    std::string_view source, std::string_view function_name);

[[nodiscard]] bool is_c_source(const Path& path);
[[nodiscard]] bool is_cpp_source(const Path& path);

// Returns the definition of `void clbench_call(void** buffers)`, to be compiled after the file of
// `function`. The buffers are in the order of `inputs`.
[[nodiscard]] std::string make_c_call(const CFunction& function,
                                      std::span<const HostBuffer> inputs);

}  // namespace clbench
