#include "plan/signature.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "support/text.hpp"

namespace clbench {

std::string KernelParameter::format_declaration() const {
  switch (kind) {
    case Kind::unknown: return "?";
    case Kind::global:
      return fmt::format("global {}{}* {}", read_only ? "const " : "", type_name, name);
    case Kind::constant: return fmt::format("constant {}* {}", type_name, name);
    case Kind::local: return fmt::format("local {}* {}", type_name, name);
    case Kind::image:
      if (is_read_write) return fmt::format("read_write {} {}", type_name, name);
      return fmt::format("{} {} {}", read_only ? "read_only" : "write_only", type_name, name);
    case Kind::value:
    case Kind::sampler: return fmt::format("{} {}", type_name, name);
  }
  std::unreachable();
}

std::string KernelInfo::format_signature() const {
  StringList declarations;
  for (const KernelParameter& parameter : parameters)
    declarations.push_back(parameter.format_declaration());
  return fmt::format("{}({})", name, join(declarations));
}

StringList BuildInfo::get_kernel_names() const {
  StringList names;
  for (const KernelInfo& kernel : kernels) names.push_back(kernel.name);
  return names;
}

const KernelInfo* BuildInfo::find_kernel(const std::string& name) const {
  const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
  return found == kernels.end() ? nullptr : &*found;
}

}  // namespace clbench
