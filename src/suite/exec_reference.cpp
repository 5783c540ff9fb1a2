#include "suite/exec_reference.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <string>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "host/c_function.hpp"
#include "host/host_program.hpp"
#include "plan/signature.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

using BufferNames = std::set<std::string>;

// Returns the buffers that a kernel may write, and that have no expected values yet.
BufferNames find_unchecked_outputs(const BuildInfo& build, const KernelBenchmarkSpec& benchmark) {
  BufferNames names;
  for (const StepSpec& step : benchmark.steps.items) {
    const KernelInfo* kernel = build.find_kernel(std::get<LaunchSpec>(step.form).kernel.text);
    for (const KernelParameter& parameter : kernel->parameters) {
      const auto* buffer = find_named_spec(benchmark.buffers, parameter.name);
      if (buffer && !parameter.read_only && !buffer->spec.expect) names.insert(parameter.name);
    }
  }
  return names;
}

// Whether `source` has `name` as a key of a dict, or else returns nothing and changes that array in
// place.
bool is_assigned_in_python(const std::string& source, const std::string& name) {
  const auto matches = [&](const char* pattern) {
    return std::regex_search(source, std::regex(fmt::format(fmt::runtime(pattern), name)));
  };
  if (!source.contains("return "))
    return matches(R"re(\b{0}(\[.{{0,99}}\] ?[-+*/]?| ?[-+*/])=[^=]|\bout={0}\b)re");
  return matches(R"re(["']{0}["'] ?(:|\] ?[-+*/]?=[^=])|dict\((.{{0,999}}[ ,])?{0}=)re");
}

// Kernels often take an input without const, and a Python function returns only the outputs. The
// driver refuses an output that this misses.
BufferNames select_python_outputs(const BufferNames& candidates, const std::string& source,
                                  const KernelBenchmarkSpec& benchmark) {
  BufferNames names;
  for (const std::string& name : candidates) {
    if (!is_assigned_in_python(source, name) && find_named_spec(benchmark.buffers, name)->spec.init)
      continue;
    names.insert(name);
  }
  return names.empty() ? candidates : names;
}

ValueListSpec get_c_arguments(const KernelBenchmarkSpec& benchmark) {
  ValueListSpec arguments;
  for (const auto& argument : std::get<LaunchSpec>(benchmark.steps.items.front().form).arguments) {
    if (std::holds_alternative<LocalMemorySpec>(argument.spec)) continue;
    const auto* value = std::get_if<ValueSpec>(&argument.spec);
    if (!value) {
      throw_input_error(
          R"(--reference: a C function takes only buffers and numbers, and '{}' is neither; )"
          R"(write a suite that lists the function's "args")",
          argument.name);
    }
    arguments.items.push_back(*value);
  }
  return arguments;
}

}  // namespace

void add_exec_reference(const std::string& path, const BuildInfo& build,
                        KernelBenchmarkSpec& benchmark) {
  const bool is_python = Path(path).extension() == ".py";
  if (!is_python && !is_c_source(path) && !is_cpp_source(path))
    throw_input_error("--reference {}: expected a .py, .c or .cpp file", path);
  const std::string source = read_host_source(path);
  const auto is_defined = [&](const std::string& name) {
    return is_python ? source.contains(fmt::format("def {}(", name))
                     : find_c_parameters(source, name).has_value();
  };
  const TextSpec& kernel = std::get<LaunchSpec>(benchmark.steps.items.front().form).kernel;
  const TextSpec function =
      !is_defined("reference") && is_defined(kernel.text) ? kernel : TextSpec{"reference"};

  BufferNames outputs = find_unchecked_outputs(build, benchmark);
  if (is_python) {
    benchmark.host_reference = {PythonProgramSpec{{path}, function}};
    outputs = select_python_outputs(outputs, source, benchmark);
  } else {
    // For several kernels, the names of the function's parameters select its arguments.
    CProgramSpec program{{path}, function};
    if (benchmark.steps.items.size() == 1) program.arguments = get_c_arguments(benchmark);
    benchmark.host_reference = {std::move(program)};
  }
  const auto expects_reference = [](const NamedSpec<BufferSpec>& buffer) {
    return find_expected_form<ReferenceOutputSpec>(buffer.spec.expect) != nullptr;
  };
  if (std::ranges::any_of(benchmark.buffers, expects_reference)) return;
  if (outputs.empty())
    throw_input_error("--reference: the kernels write no buffer that lacks an --expect");
  for (NamedSpec<BufferSpec>& buffer : benchmark.buffers) {
    if (outputs.contains(buffer.name)) buffer.spec.expect = ReferenceOutputSpec{};
  }
}

}  // namespace clbench
