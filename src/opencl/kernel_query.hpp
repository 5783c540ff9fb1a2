// Queries the signatures and limits of built kernels.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "opencl/api.hpp"
#include "opencl/context.hpp"
#include "plan/device_info.hpp"
#include "plan/signature.hpp"
#include "support/text.hpp"

namespace clbench {

std::map<std::string, cl::Kernel> create_kernels(const cl::Program& program);

// Takes the limits from `kernel`, and the parameters from `kernel_with_argument_info`.
KernelInfo query_kernel_info(const Context& context, const std::string& name,
                             const cl::Kernel& kernel, const cl::Kernel& kernel_with_argument_info);

// Argument information gives only the name of a typedef or a struct. A kernel that is appended to
// the source reports the size of each such type, and the built-in type that it stands for.
class TypedefQuery {
 public:
  // `info` must outlive the query.
  TypedefQuery(BuildInfo& info, const DeviceInfo& device);

  [[nodiscard]] bool is_empty() const { return parameters_by_type_.empty(); }
  [[nodiscard]] std::string format_kernel() const;
  // Runs that kernel from `program`, and completes the parameters in `info`.
  void run(const Context& context, const cl::Program& program);

 private:
  std::map<std::string, std::vector<KernelParameter*>> parameters_by_type_;
  StringList builtin_types_{"sampler_t"};
};

}  // namespace clbench
