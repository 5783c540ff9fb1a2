#include "suite/exec_spec.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "data/number.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "suite/exec_arguments.hpp"
#include "suite/exec_data_file.hpp"
#include "suite/exec_reference.hpp"
#include "suite/expand.hpp"
#include "suite/option_values.hpp"
#include "suite/parameter_use.hpp"
#include "suite/setting_table.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using Assignments = std::map<std::string, std::string>;
using KernelList = std::vector<const KernelInfo*>;

Assignments parse_assignments(const std::string& option, const StringList& texts,
                              const StringList& known_names) {
  Assignments assignments;
  for (const std::string& text : texts) {
    const auto [name, value] = split_assignment(option, text);
    if (!contains(known_names, name)) {
      throw_input_error("{}: '{}' is not an argument that this option applies to; {}", option,
                        truncate_text(name), format_suggestion(name, known_names));
    }
    if (!assignments.emplace(name, value).second) {
      throw_input_error("{} {} is given twice", option, name);
    }
  }
  return assignments;
}

KernelList select_kernels(const StringList& requested_names, const BuildInfo& build) {
  if (requested_names.empty() && build.kernels.size() != 1) {
    std::string signatures;
    for (const KernelInfo& kernel : build.kernels) signatures += "\n  " + kernel.format_signature();
    throw_input_error("the source has {}; name one with --kernel{}",
                      format_count(build.kernels.size(), "kernel"), signatures);
  }
  KernelList kernels;
  for (const std::string& name :
       requested_names.empty() ? build.get_kernel_names() : requested_names) {
    kernels.push_back(build.find_kernel(name));
    if (!kernels.back()) {
      throw_input_error("--kernel: the source has no '{}'; {}", truncate_text(name),
                        format_suggestion(name, build.get_kernel_names()));
    }
  }
  return kernels;
}

StringList get_argument_names(const KernelList& kernels) {
  StringList names;
  for (const KernelInfo* kernel : kernels) {
    for (const KernelParameter& parameter : kernel->parameters) {
      if (parameter.kind == KernelParameter::Kind::unknown) {
        throw_input_error(
            "the driver does not name the arguments of {}; write a suite, with \"args\" in order",
            kernel->name);
      }
      names.push_back(parameter.name);
    }
  }
  return names;
}

std::string quote_for_shell(const std::string& text) {
  if (std::ranges::all_of(text, boost::is_alnum() || boost::is_any_of("_-+./:=,^"))) return text;
  return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

// Returns the command line that the arguments came from.
std::string format_exec_command(const ProgramSpec& program, const ExecLaunchOptions& options,
                                const Overrides& overrides) {
  std::string command = "clbench exec";
  const auto append_option = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) command += fmt::format(" {}{}", option, quote_for_shell(value));
  };
  for (const TextSpec& source : program.sources) append_option("", source.text);
  for (const auto& define : program.defines)
    append_option("-D ", define.name + '=' + define.spec.text);
  for (const TextSpec& directory : program.include_directories)
    append_option("-I ", directory.text);
  if (program.options) append_option("--options=", program.options->text);
  for (const std::string& kernel : options.kernels) append_option("--kernel ", kernel);
  append_option("--global ", options.global);
  append_option("--local ", options.local);
  append_option("--offset ", options.offset);
  for (const auto& [name, values] : overrides.parameters)
    append_option("--set ", name + '=' + join(values, ","));
  for (const std::string& argument : options.args) append_option("--arg ", argument);
  for (const std::string& expect : options.expects) append_option("--expect ", expect);
  append_option("--reference ", options.reference);
  for (const std::string& tolerance : options.tolerances) append_option("--tolerance ", tolerance);
  for (const std::string& save : options.saves) append_option("--save ", save);
  return command;
}

void require_all_arguments(const ProgramSpec& program, ExecLaunchOptions options,
                           const KernelList& kernels, const Assignments& arguments,
                           const Overrides& overrides) {
  StringList missing;
  if (options.global.empty()) {
    missing.emplace_back("--global");
    options.global = "SIZE";
  }
  std::string signatures;
  for (const KernelInfo* kernel : kernels) {
    signatures += fmt::format("  {}\n", kernel->format_signature());
    for (const KernelParameter& parameter : kernel->parameters) {
      if (arguments.contains(parameter.name) || contains(missing, parameter.name)) continue;
      missing.push_back(parameter.name);
      options.args.push_back(parameter.name + '=' + get_exec_placeholder(parameter));
    }
  }
  if (missing.empty()) return;
  throw_input_error(
      "no value for {}. The signature is\n{}Fill in this line. An input is a file, signed:COUNT or "
      "uniform:COUNT; use out:COUNT for a buffer that is only written, and zeros:COUNT for an "
      "accumulator:\n  {}",
      join(missing), signatures, format_exec_command(program, options, overrides));
}

// Returns the argument that a launch passes, and adds to `benchmark` the buffer or "let" name that
// it refers to. A single number becomes a "let" name, so that sizes and formulas can use it.
ArgumentSpec add_exec_argument(const KernelParameter& parameter, const std::string& text,
                               BenchmarkSpec& benchmark) {
  if (text == "null") return NullArgumentSpec{};
  const std::string& name = parameter.name;
  const bool is_buffer = parameter.kind == KernelParameter::Kind::image ||
                         (parameter.is_pointer() && parameter.kind != KernelParameter::Kind::local);
  if (is_buffer) {
    auto& buffers = std::get<KernelBenchmarkSpec>(benchmark.form).buffers;
    if (!find_named_spec(buffers, name))
      buffers.push_back({name, parse_exec_buffer(parameter, text)});
    return ValueSpec{name};
  }
  ArgumentSpec argument = parse_exec_argument(parameter, text);
  const auto* value = std::get_if<ValueSpec>(&argument);
  if (!value || find_named_spec(benchmark.parameter_groups[0], name)) return argument;
  if (!find_named_spec(benchmark.lets, name)) benchmark.lets.push_back({name, *value});
  return ValueSpec{name};
}

void add_exec_launch(const KernelInfo& kernel, const ExecLaunchOptions& options,
                     const Assignments& arguments, BenchmarkSpec& benchmark) {
  LaunchSpec launch{.kernel = {kernel.name},
                    .global = parse_exec_values(options.global),
                    .has_argument_names = true};
  if (!options.local.empty()) launch.local = parse_exec_values(options.local);
  if (!options.offset.empty()) launch.offset = parse_exec_values(options.offset);
  for (const KernelParameter& parameter : kernel.parameters) {
    try {
      launch.arguments.push_back(
          {parameter.name, add_exec_argument(parameter, arguments.at(parameter.name), benchmark)});
    } catch (const InputError& error) {
      throw_input_error("--arg {} ({}): {}", parameter.name, parameter.format_declaration(),
                        error.what());
    }
  }
  std::get<KernelBenchmarkSpec>(benchmark.form).steps.items.push_back({std::move(launch)});
}

// For each NAME=VALUE in `texts`, sets `field` of the buffer NAME to parse(VALUE).
template <class Field, class Parse>
void set_buffer_fields(NamedSpecs<BufferSpec>& buffers, Field BufferSpec::* field,
                       const std::string& option, const StringList& texts, Parse parse) {
  StringList names;
  for (const auto& buffer : buffers) names.push_back(buffer.name);
  for (const auto& [name, text] : parse_assignments(option, texts, names)) {
    try {
      std::ranges::find(buffers, name, &NamedSpec<BufferSpec>::name)->spec.*field = parse(text);
    } catch (const InputError& error) {
      throw_input_error("{} {}: {}", option, name, error.what());
    }
  }
}

// An unused parameter would give identical cases that look like a sweep.
void reject_unused_parameters(const BenchmarkSpec& benchmark) {
  const std::set<std::string> used_names = find_effective_names(benchmark);
  for (const auto& parameter : benchmark.parameter_groups[0]) {
    if (used_names.contains(parameter.name) || may_be_unused(parameter.name)) continue;
    throw_input_error(
        "--set {0}: nothing uses it; name it in a size, a formula or a macro, as in -D "
        "'{0}=${{{0}}}', or rename it to _{0} if it only labels cases",
        parameter.name);
  }
}

// Returns the settings that `overrides` change and that a suite can hold.
std::vector<SettingSpec> get_changed_settings(const Overrides& overrides) {
  Settings settings;
  overrides.settings(settings);
  std::vector<SettingSpec> specs;
  for (const SettingDefinition& definition : get_setting_definitions()) {
    const Value value = definition.get_value(settings);
    const bool is_default = format_value(value) == format_value(definition.get_value({}));
    if (!definition.key.empty() && !is_default) specs.push_back({&definition, {value}});
  }
  return specs;
}

}  // namespace

SuiteSpec make_exec_spec(const ProgramSpec& program, const ExecLaunchOptions& options,
                         const BuildInfo& build, const Overrides& overrides) {
  const KernelList kernels = select_kernels(options.kernels, build);
  Assignments arguments = parse_assignments("--arg", options.args, get_argument_names(kernels));
  BenchmarkSpec benchmark{.form = KernelBenchmarkSpec{.program = program}};
  for (const auto& [name, texts] : overrides.parameters) {
    arguments[name] = name;  // a swept argument takes the parameter's value
    ValueListSpec values;
    for (const std::string& text : texts) values.items.push_back(parse_exec_value(text));
    benchmark.parameter_groups[0].push_back({name, std::move(values)});
  }
  require_all_arguments(program, options, kernels, arguments, overrides);
  for (const KernelInfo* kernel : kernels) add_exec_launch(*kernel, options, arguments, benchmark);

  auto& form = std::get<KernelBenchmarkSpec>(benchmark.form);
  set_buffer_fields(form.buffers, &BufferSpec::expect, "--expect", options.expects,
                    parse_exec_expect);
  set_buffer_fields(form.buffers, &BufferSpec::tolerance, "--tolerance", options.tolerances,
                    parse_exec_tolerance);
  set_buffer_fields(form.buffers, &BufferSpec::save, "--save", options.saves,
                    [](const std::string& text) {
                      return parse_exec_data_file(text).value_or(DataFileSpec{{text}});
                    });
  if (!options.reference.empty()) add_exec_reference(options.reference, build, form);
  reject_unused_parameters(benchmark);
  form.work = WorkSpec{.items = ValueSpec{"(" + join(split_list(options.global), ") * (") + ")"}};
  return {.settings = get_changed_settings(overrides), .benchmarks = {std::move(benchmark)}};
}

}  // namespace clbench
