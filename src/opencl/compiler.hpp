// Builds programs for one device.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "opencl/api.hpp"
#include "opencl/context.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/signature.hpp"
#include "support/files.hpp"
#include "support/unique_fd.hpp"

namespace clbench {

struct CompiledProgram {
  cl::Program program;
  std::map<std::string, cl::Kernel> kernels;
  BuildInfo info;
  bool has_program_variables = false;
};

// A build changes the working directory of the process while it lasts.
class Compiler {
 public:
  explicit Compiler(const Context& context) : context_(context) {}

  // Builds `program` and queries its kernels' signatures. Fails with build_error. Each build has
  // program-scope variables of its own.
  Outcome<CompiledProgram> compile(const Program& program);

 private:
  struct BuildAttempt {
    cl::Program program;
    std::string log;
    bool has_succeeded = false;
  };

  // Builds `text` with the options and include directories of `program`.
  BuildAttempt try_build(const Program& program, const std::string& text,
                         std::string_view extra_options);
  std::string get_include_argument(const Path& directory);
  std::string normalize_build_log(const std::string& log, const Program& program);
  std::map<std::string, cl::Kernel> build_with_argument_info(
      Program program, const std::map<std::string, cl::Kernel>& kernels);
  void resolve_typedefs(const Program& program, BuildInfo& info);

  const Context& context_;
  std::map<Path, UniqueFd> directory_fds_;
  size_t instance_count_ = 0;  // of builds with program-scope variables
};

}  // namespace clbench
