// A reference or a generator that runs on the host, evaluated for one case.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "data/cache_key.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

struct HostBuffer {
  std::string name;
  Type type;
  std::vector<size_t> shape;  // in elements, the slowest dimension first

  [[nodiscard]] size_t get_scalar_count() const {
    size_t count = type.width;
    for (const size_t extent : shape) count *= extent;
    return count;
  }
  [[nodiscard]] std::string get_cache_key() const { return make_cache_key(name, type, shape); }
};

struct PythonFunction {
  Path path;
  std::string name;
};

struct CFunction {
  Path path;
  std::string name;
  std::vector<Value> arguments;  // a string is the name of one of HostProgram::inputs
  StringList options;            // for the compiler
};

// The protocol's directory is appended to `words`.
struct HostCommand {
  StringList words;
};

enum class HostRole : uint8_t { reference, generator };
constexpr auto get_enumerator_names(HostRole /*tag*/) {
  return std::array{"reference", "generator"};
}

struct HostProgram {
  std::variant<PythonFunction, CFunction, HostCommand> form;
  HostRole role = HostRole::reference;
  Path working_directory;
  Params params;
  std::vector<HostBuffer> inputs;
  std::vector<HostBuffer> outputs;
  Seconds timeout{};
  StringList unchecked_names;  // of the inputs that the kernels may write, and that nothing checks

  // Returns a phrase such as "the reference saxpy.py".
  [[nodiscard]] std::string describe() const;
  // Names files by path and not by content, so it is valid only within one process.
  [[nodiscard]] std::string get_cache_key() const;
};

// Returns the text of a Python, C or C++ file. Throws an InputError.
[[nodiscard]] std::string read_host_source(const Path& path);

}  // namespace clbench
