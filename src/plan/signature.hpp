// What the compiler reports about a built program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan/steps.hpp"
#include "support/text.hpp"

namespace clbench {

struct KernelParameter {
  // `unknown`: the driver gives no argument information.
  enum class Kind : uint8_t { unknown, value, global, constant, local, image, sampler };

  std::string name;
  Kind kind = Kind::unknown;
  std::string type_name;  // as declared, without a pointer's asterisk: "real", "struct node"
  // The next three describe the value, or for a pointer the pointee.
  std::string element;     // the type behind any typedef, as in "float4"; empty for a struct
  uint64_t size = 0;       // in bytes; 0 if unknown
  bool read_only = false;  // const, in constant memory, or a read_only image
  // The next two describe an image.
  bool is_read_write = false;
  // The read_image and write_image functions that get it; empty if these are not all known.
  StringList image_functions;

  [[nodiscard]] bool is_pointer() const {
    return kind == Kind::global || kind == Kind::constant || kind == Kind::local;
  }
  [[nodiscard]] std::string format_declaration() const;
};

struct KernelInfo {
  std::string name;
  std::vector<KernelParameter> parameters;
  uint64_t local_bytes = 0;
  uint64_t private_bytes = 0;
  uint64_t max_work_group_size = 0;
  uint64_t preferred_multiple = 0;
  Extent required_work_group;                   // from reqd_work_group_size; else empty
  bool allows_non_uniform_work_groups = false;  // by its build options

  [[nodiscard]] std::string format_signature() const;
};

struct BuildInfo {
  std::string log;
  double time_ns = 0;
  std::vector<KernelInfo> kernels;

  [[nodiscard]] StringList get_kernel_names() const;
  // Returns null if the program has no kernel of this name.
  [[nodiscard]] const KernelInfo* find_kernel(const std::string& name) const;
};

}  // namespace clbench
