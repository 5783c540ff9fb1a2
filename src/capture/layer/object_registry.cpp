#include "capture/layer/object_registry.hpp"

#include <regex.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capture/layer/driver.hpp"
#include "capture/layer/trace_writer.hpp"
#include "capture/trace_format.hpp"
#include "capture/unit_scanner.hpp"

namespace clbench {
namespace {

ProgramStatePtr make_program_state(std::optional<std::string> source, std::string record) {
  std::string id = digest_bytes(record);
  return std::make_shared<ProgramState>(
      ProgramState{std::move(source), std::move(record), std::move(id)});
}

}  // namespace

ObjectRegistry::ObjectRegistry(const TraceWriter& writer) : writer_(writer) {
  const char* pattern = std::getenv(kernel_pattern_variable);
  if (pattern && regcomp(&kernel_pattern_.emplace(), pattern, REG_EXTENDED | REG_NOSUB) != 0)
    kernel_pattern_.reset();
}

void ObjectRegistry::add_source_program(cl_program program, std::string source) {
  programs_.set(program, make_program_state(std::move(source), ""));
}

ProgramStatePtr ObjectRegistry::find_binary_program(std::string_view binary) const {
  std::optional<std::string> record = writer_.find_binary_source(binary);
  return record ? make_program_state(std::nullopt, *std::move(record)) : nullptr;
}

void ObjectRegistry::add_program(cl_program program, ProgramStatePtr state, Omission omission) {
  programs_.set(program, state
                             ? std::move(state)
                             : std::make_shared<ProgramState>(ProgramState{.omission = omission}));
}

ProgramStatePtr ObjectRegistry::get_program(cl_program program) const {
  return programs_.find(program).value_or(std::make_shared<ProgramState>());
}

void ObjectRegistry::record_build(cl_program program, const char* options,
                                  const std::map<std::string, std::string>& embedded_headers) {
  const ProgramStatePtr state = get_program(program);
  if (!state->source) return;
  TracedProgram traced{{scan_unit(*state->source, options ? options : "", embedded_headers)}};
  programs_.set(program, make_program_state(state->source, encode_record(std::move(traced))));
}

ProgramStatePtr ObjectRegistry::link_programs(std::span<const cl_program> inputs,
                                              const char* options) const {
  TracedProgram linked;
  for (cl_program input : inputs) {
    const ProgramStatePtr state = get_program(input);
    std::optional<TracedProgram> traced = decode_record<TracedProgram>(state->record);
    if (!traced) return std::make_shared<ProgramState>(ProgramState{.omission = state->omission});
    std::ranges::move(traced->units, std::back_inserter(linked.units));
  }
  // The linker's options for floating-point arithmetic are compiler options too.
  for (const std::string& option : split_options(options ? options : "")) {
    if (option.starts_with("-cl-") && !linked.units.empty())
      linked.units.front().options.push_back(option);
  }
  return make_program_state(std::nullopt, encode_record(std::move(linked)));
}

void ObjectRegistry::record_binaries(cl_program program,
                                     std::span<const char* const> binaries) const {
  const ProgramStatePtr state = get_program(program);
  if (state->record.empty()) return;
  std::vector<size_t> sizes(binaries.size());
  if (driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(size_t),
                              sizes.data(), nullptr) != CL_SUCCESS)
    return;
  for (size_t index = 0; index < sizes.size(); ++index) {
    if (sizes[index] > 0 && binaries[index])
      writer_.write_binary_source({binaries[index], sizes[index]}, state->record);
  }
}

void ObjectRegistry::add_kernel(cl_kernel kernel, cl_program program) {
  auto state = std::make_shared<KernelState>(KernelState{
      query_text(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), get_program(program)});
  state->is_selected =
      !kernel_pattern_ || regexec(&*kernel_pattern_, state->name.c_str(), 0, nullptr, 0) == 0;
  state->arguments.resize(query_info<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  kernels_.set(kernel, std::move(state));
}

void ObjectRegistry::clone_kernel(cl_kernel clone, cl_kernel original) {
  const auto state = find_kernel(original);
  kernels_.set(clone, state ? std::make_shared<KernelState>(*state) : nullptr);
}

void ObjectRegistry::add_memory_object(cl_mem object) {
  memory_objects_.set(object, {});
  const auto remove_object = [](cl_mem deleted_object, void* registry) {
    static_cast<ObjectRegistry*>(registry)->memory_objects_.erase(deleted_object);
  };
  if (driver.clSetMemObjectDestructorCallback(object, remove_object, this) != CL_SUCCESS)
    memory_objects_.erase(object);
}

void ObjectRegistry::add_sampler(cl_sampler sampler) {
  const auto get_property = [&](cl_sampler_info name) {
    return query_info<cl_uint>(driver.clGetSamplerInfo, sampler, name);
  };
  samplers_.set(sampler, {.is_normalized = get_property(CL_SAMPLER_NORMALIZED_COORDS),
                          .addressing_mode = get_property(CL_SAMPLER_ADDRESSING_MODE),
                          .filter_mode = get_property(CL_SAMPLER_FILTER_MODE)});
}

TracedArgument ObjectRegistry::describe_argument(const ArgumentState& argument,
                                                 cl_mem& object) const {
  void* handle = nullptr;
  if (argument.bytes.size() == sizeof handle)
    std::memcpy(static_cast<void*>(&handle), argument.bytes.data(), sizeof handle);
  if (memory_objects_.find(handle)) object = static_cast<cl_mem>(handle);
  TracedArgument traced = samplers_.find(handle).value_or(TracedArgument{});
  traced.bytes = argument.bytes;
  traced.size = argument.size;
  return traced;
}

}  // namespace clbench
