// The layer's view of the application's programs, kernels, memory objects and samplers.
#pragma once

#include <regex.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <CL/cl_icd.h>

#include "capture/layer/handle_map.hpp"
#include "capture/layer/trace_writer.hpp"
#include "capture/trace_format.hpp"

namespace clbench {

struct ProgramState {
  std::optional<std::string> source;        // of a program that was created from source
  std::string record;                       // the encoded TracedProgram; empty if it is unknown
  std::string id;                           // the digest of `record`
  Omission omission = Omission::no_source;  // why `record` is empty
};
using ProgramStatePtr = std::shared_ptr<const ProgramState>;

struct ArgumentState {
  enum class Kind : uint8_t { unset, bytes, shared_virtual_memory };

  Kind kind = Kind::unset;
  size_t size = 0;
  std::string bytes;
};

// OpenCL forbids concurrent changes to one kernel, so this needs no lock.
struct KernelState {
  std::string name;
  ProgramStatePtr program;
  bool is_selected = true;  // by --kernel
  bool uses_indirect_pointers = false;
  std::vector<ArgumentState> arguments;
};

// Thread-safe.
class ObjectRegistry {
 public:
  explicit ObjectRegistry(const TraceWriter& writer);

  void add_source_program(cl_program program, std::string source);
  // Returns null if no captured process has built `binary`.
  [[nodiscard]] ProgramStatePtr find_binary_program(std::string_view binary) const;
  // A null `state` stands for a program without a source, for the reason `omission`.
  void add_program(cl_program program, ProgramStatePtr state, Omission omission);
  // For clBuildProgram and clCompileProgram.
  void record_build(cl_program program, const char* options,
                    const std::map<std::string, std::string>& embedded_headers);
  [[nodiscard]] ProgramStatePtr link_programs(std::span<const cl_program> inputs,
                                              const char* options) const;
  // `binaries` is the result of the query CL_PROGRAM_BINARIES.
  void record_binaries(cl_program program, std::span<const char* const> binaries) const;
  [[nodiscard]] ProgramStatePtr get_program(cl_program program) const;

  void add_kernel(cl_kernel kernel, cl_program program);
  void clone_kernel(cl_kernel clone, cl_kernel original);
  // Returns null for an unknown handle.
  [[nodiscard]] std::shared_ptr<KernelState> find_kernel(cl_kernel kernel) const {
    return kernels_.find(kernel).value_or(nullptr);
  }

  void add_memory_object(cl_mem object);
  void add_sampler(cl_sampler sampler);
  // Sets `object` if `argument` holds the handle of a memory object.
  [[nodiscard]] TracedArgument describe_argument(const ArgumentState& argument,
                                                 cl_mem& object) const;

 private:
  const TraceWriter& writer_;
  std::optional<regex_t> kernel_pattern_;
  HandleMap<ProgramStatePtr> programs_;
  HandleMap<std::shared_ptr<KernelState>> kernels_;
  HandleMap<std::monostate> memory_objects_;
  HandleMap<TracedArgument> samplers_;
};

}  // namespace clbench
