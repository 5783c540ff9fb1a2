#include "opencl/kernel_query.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "data/type.hpp"
#include "opencl/api.hpp"
#include "opencl/context.hpp"
#include "plan/device_info.hpp"
#include "plan/signature.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

KernelParameter::Kind get_parameter_kind(cl_kernel_arg_address_qualifier address_space) {
  switch (address_space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return KernelParameter::Kind::global;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return KernelParameter::Kind::constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return KernelParameter::Kind::local;
    default: return KernelParameter::Kind::value;
  }
}

// Returns a parameter of unknown kind if the driver has no argument information.
KernelParameter query_parameter(const cl::Kernel& kernel, cl_uint index) try {
  using Kind = KernelParameter::Kind;
  std::string type_name = trim_driver_string(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index));
  boost::trim_right_if(type_name, boost::is_any_of("* "));
  KernelParameter parameter{
      .name = trim_driver_string(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)),
      .kind = get_parameter_kind(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index)),
      .type_name = type_name};
  // PoCL renames a parameter that has the name of a built-in function, such as `length`.
  if (parameter.name.starts_with("_cl_")) boost::replace_first(parameter.name, "_cl_", "");
  const auto qualifiers = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index);
  parameter.read_only =
      parameter.kind == Kind::constant || (qualifiers & cl_bitfield(CL_KERNEL_ARG_TYPE_CONST)) != 0;
  if (type_name == "sampler_t") parameter.kind = Kind::sampler;
  const auto access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
  if (type_name.starts_with("image") && type_name.ends_with("_t") &&
      access != CL_KERNEL_ARG_ACCESS_NONE) {
    parameter.kind = Kind::image;
    parameter.read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameter.is_read_write = access == CL_KERNEL_ARG_ACCESS_READ_WRITE;
  }
  boost::replace_first(type_name, "unsigned ", "u");
  if (const auto type = Type::find(type_name); type && !type->is_complex) {
    parameter.element = type_name;
    parameter.size = type->get_byte_size();
  }
  return parameter;
} catch (const cl::Error&) {
  return {};
}

}  // namespace

std::map<std::string, cl::Kernel> create_kernels(const cl::Program& program) {
  StringList names;
  boost::split(names, trim_driver_string(program.getInfo<CL_PROGRAM_KERNEL_NAMES>()),
               boost::is_any_of(";"));
  std::map<std::string, cl::Kernel> kernels;
  for (const std::string& name : names) {
    if (!name.empty()) kernels[name] = cl::Kernel(program, name.c_str());
  }
  return kernels;
}

KernelInfo query_kernel_info(const Context& context, const std::string& name,
                             const cl::Kernel& kernel,
                             const cl::Kernel& kernel_with_argument_info) {
  KernelInfo info{
      .name = name,
      .local_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(context.device),
      .private_bytes = kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(context.device),
      .max_work_group_size = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context.device),
      .preferred_multiple =
          kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(context.device)};
  const auto required_size =
      kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(context.device);
  if (required_size[0] > 0) info.required_work_group = {required_size.begin(), required_size.end()};
  for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
    info.parameters.push_back(query_parameter(kernel_with_argument_info, index));
  }
  return info;
}

TypedefQuery::TypedefQuery(BuildInfo& info, const DeviceInfo& device) {
  for (KernelInfo& kernel : info.kernels) {
    for (KernelParameter& parameter : kernel.parameters) {
      const bool has_element_type =
          parameter.is_pointer() || parameter.kind == KernelParameter::Kind::value;
      if (has_element_type && parameter.element.empty() && parameter.type_name != "void") {
        parameters_by_type_[parameter.type_name].push_back(&parameter);
      }
    }
  }
  for (const std::string& name : Type::get_names()) {
    const Type type = Type::parse(name);
    const bool is_unsupported = (type.scalar == Scalar::f64 && !device.fp64) ||
                                (type.scalar == Scalar::f16 && type.width > 1 && !device.fp16);
    if (!type.is_complex && !is_unsupported) builtin_types_.push_back(name);
  }
}

// For each type, the kernel writes its size, then its position in builtin_types_ from 1, or 0.
std::string TypedefQuery::format_kernel() const {
  std::string text;
  for (const char* extension : {"cl_khr_fp64", "cl_khr_fp16"}) {
    text += fmt::format("#ifdef {0}\n#pragma OPENCL EXTENSION {0} : enable\n#endif\n", extension);
  }
  text += "__kernel void clbench_types(__global uint* clbench_out) {\n";
  for (const auto& [type_name, parameters] : parameters_by_type_) {
    text += fmt::format("*clbench_out++ = sizeof({});\n*clbench_out++ = 0", type_name);
    for (size_t index = 0; index < builtin_types_.size(); ++index) {
      text += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", index + 1, type_name,
                          builtin_types_[index]);
    }
    text += ";\n";
  }
  return text + "}\n";
}

void TypedefQuery::run(const Context& context, const cl::Program& program) {
  struct TypeRecord {
    cl_uint size;
    cl_uint builtin_position;
  };
  std::vector<TypeRecord> records(parameters_by_type_.size());
  const size_t byte_count = records.size() * sizeof(TypeRecord);
  const cl::Buffer output(context.context, CL_MEM_WRITE_ONLY, byte_count);
  cl::Kernel kernel(program, "clbench_types");
  context.queue.enqueueNDRangeKernel(set_kernel_arguments(kernel, output), cl::NullRange, 1);
  context.queue.enqueueReadBuffer(output, CL_TRUE, 0, byte_count, records.data());

  auto record = records.begin();
  for (const auto& [type_name, parameters] : parameters_by_type_) {
    const size_t index = record->builtin_position - 1;
    const std::string builtin_type = index < builtin_types_.size() ? builtin_types_[index] : "";
    for (KernelParameter* parameter : parameters) {
      parameter->size = record->size;
      if (builtin_type == "sampler_t") {
        parameter->kind = KernelParameter::Kind::sampler;
      } else {
        parameter->element = builtin_type;
      }
    }
    ++record;
  }
}

}  // namespace clbench
