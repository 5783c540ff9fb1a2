#include "suite/host_planner.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "host/c_function.hpp"
#include "host/host_arrays.hpp"
#include "host/host_program.hpp"
#include "host/python_function.hpp"
#include "plan/execution_plan.hpp"
#include "plan/plan.hpp"
#include "suite/buffer_planner.hpp"
#include "suite/evaluation.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

HostBuffer make_host_buffer(const Buffer& buffer) {
  if (buffer.image.empty()) return {buffer.name, buffer.type, {buffer.count}};
  return {buffer.name, buffer.type, {buffer.image.rbegin(), buffer.image.rend()}};
}

std::set<std::string> get_defined_names(const BenchmarkSpec& benchmark) {
  std::set<std::string> names;
  for (const NamedSpec<ValueSpec>& let : benchmark.lets) names.insert(let.name);
  for (const ParameterGroupSpec& group : benchmark.parameter_groups) {
    for (const NamedSpec<ValueListSpec>& parameter : group) names.insert(parameter.name);
  }
  return names;
}

// A program gets only the names that it can use, so that a sweep of others runs it once.
class HostPlanner {
 public:
  // `buffers` are those that the program may name.
  HostPlanner(const HostPlanningContext& context, HostRole role, Scope scope,
              std::span<const Buffer> buffers, std::vector<Path>& input_files)
      : context_(context),
        scope_(std::move(scope)),
        buffers_(buffers),
        input_files_(input_files),
        value_names_(get_defined_names(*context.benchmark)),
        program_{.role = role,
                 .working_directory = canonicalize_path(context.directory / "."),
                 .timeout = context.settings.timeout} {
    if (role == HostRole::generator && value_names_.insert("seed").second)
      scope_.names["seed"] = parse_expression(std::to_string(context.settings.seed));
  }

  HostProgram plan_program(const HostProgramSpec& spec, std::vector<HostBuffer> outputs) {
    program_.outputs = std::move(outputs);
    spec.key_location.attach_to_errors(
        [&] { std::visit([&](const auto& form) { plan_form(form); }, spec.form); });
    return std::move(program_);
  }

 private:
  std::pair<Path, std::string> read_source(const TextSpec& spec) {
    const Path path = canonicalize_path(evaluate_path(spec, scope_, context_.directory));
    input_files_.push_back(path);
    return {path, spec.location.attach_to_errors([&] { return read_host_source(path); })};
  }

  [[nodiscard]] std::string get_function_name(const std::optional<TextSpec>& spec) const {
    if (!spec) return program_.role == HostRole::reference ? "reference" : "generate";
    std::string name = evaluate_text(*spec, scope_);
    if (name.empty() || name.find_first_of("()\n") != std::string::npos)
      spec->location.throw_error("expected the name of a function");
    return name;
  }

  [[nodiscard]] const Buffer* find_buffer(const std::string& name) const {
    const auto found = std::ranges::find(buffers_, name, &Buffer::name);
    return found == buffers_.end() ? nullptr : &*found;
  }

  void add_input(const Buffer& buffer) {
    if (!std::ranges::contains(program_.inputs, buffer.name, &HostBuffer::name))
      program_.inputs.push_back(make_host_buffer(buffer));
  }

  void add_value(const std::string& name) {
    try {
      program_.params[name] = evaluate(scope_.names.at(name), scope_);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // A "let" name that uses a formula's index, a loop's variable or a read-back has no value.
    }
  }

  void plan_form(const PythonProgramSpec& spec) {
    const auto [path, source] = read_source(spec.path);
    const PythonFunction function{path, get_function_name(spec.function)};
    const auto parameters = find_python_parameters(source, function.name);
    for (const NamedSpec<ValueListSpec>& parameter : context_.benchmark->tuned_parameters) {
      if (parameters && parameters->contains(parameter.name)) add_value(parameter.name);
    }
    for (const std::string& name : value_names_) {
      if (!parameters || parameters->contains(name)) add_value(name);
    }
    for (const Buffer& buffer : buffers_) {
      if (!parameters || parameters->contains(buffer.name)) add_input(buffer);
    }
    program_.form = function;
  }

  Value plan_c_argument(const ValueSpec& spec, const CParameter* parameter) {
    const bool is_text = std::holds_alternative<std::string>(spec.value);
    const Buffer* buffer = is_text ? find_buffer(evaluate_text(spec, scope_)) : nullptr;
    if (!buffer) return evaluate_number(spec, scope_);
    if (parameter && parameter->conflicts_with(buffer->type)) {
      spec.location.throw_error(
          "the buffer '{}' holds {}, but the {} takes it as `{}`; change the type of one",
          buffer->name, buffer->type.get_name(), get_name(program_.role), parameter->declaration);
    }
    add_input(*buffer);
    return buffer->name;
  }

  void plan_form(const CProgramSpec& spec) {
    const auto [path, source] = read_source(spec.path);
    CFunction function{path, get_function_name(spec.function)};
    if (spec.options) function.options = split_whitespace(evaluate_text(*spec.options, scope_));
    const auto parameters = find_c_parameters(source, function.name);
    if (!parameters && !spec.arguments) {
      spec.path.location.throw_error(
          R"(found no single definition of {}() in {}; give its name in "function", and its "args")",
          function.name, path.filename().string());
    }
    ValueListSpec arguments = spec.arguments.value_or(ValueListSpec{});
    if (!spec.arguments) {
      for (const CParameter& parameter : *parameters) {
        if (!find_buffer(parameter.name) && !scope_.names.contains(parameter.name)) {
          spec.path.location.throw_error(
              R"(the benchmark has nothing called '{}', which {}() takes; list its "args")",
              parameter.name, function.name);
        }
        arguments.items.push_back({parameter.name, spec.path.location});
      }
    }
    for (const auto& [index, argument] : std::views::enumerate(arguments.items)) {
      const bool is_declared = parameters && std::cmp_less(index, parameters->size());
      function.arguments.push_back(
          plan_c_argument(argument, is_declared ? &(*parameters)[index] : nullptr));
    }
    for (const HostBuffer& output : program_.outputs) {
      if (std::ranges::contains(program_.inputs, output.name, &HostBuffer::name)) continue;
      throw_input_error(R"({}() must write '{}', but does not get it; add it to "args")",
                        function.name, output.name);
    }
    program_.form = std::move(function);
  }

  void plan_form(const CommandSpec& spec) {
    HostCommand command;
    for (const TextSpec& word : spec.words) command.words.push_back(evaluate_text(word, scope_));
    for (const std::string& name : value_names_) add_value(name);
    for (const Buffer& buffer : buffers_) {
      if (buffer.initial_values) add_input(buffer);
    }
    program_.form = std::move(command);
  }

  const HostPlanningContext& context_;
  Scope scope_;
  std::span<const Buffer> buffers_;
  std::vector<Path>& input_files_;
  std::set<std::string> value_names_;
  HostProgram program_;
};

}  // namespace

std::vector<LazyArray> plan_generator(const HostPlanningContext& context, const Scope& scope,
                                      std::span<const Buffer> buffers,
                                      std::vector<Path>& input_files) {
  std::vector<HostBuffer> outputs;
  for (const Buffer& buffer : buffers) outputs.push_back(make_host_buffer(buffer));
  const auto& spec = std::get<KernelBenchmarkSpec>(context.benchmark->form);
  return make_generated_arrays(
      HostPlanner(context, HostRole::generator, scope, buffers, input_files)
          .plan_program(spec.generator.value(), std::move(outputs)),
      context.runner);
}

void plan_host_reference(const HostPlanningContext& context, const Scope& scope,
                         const KernelArithmetic& arithmetic, Plan& plan) {
  const auto& spec = std::get<KernelBenchmarkSpec>(context.benchmark->form);
  std::vector<HostBuffer> outputs;
  for (const auto& [buffer, buffer_spec] : std::views::zip(plan.buffers, spec.buffers)) {
    if (find_expected_form<ReferenceOutputSpec>(buffer_spec.spec.expect))
      outputs.push_back(make_host_buffer(buffer));
  }
  HostProgram reference =
      HostPlanner(context, HostRole::reference, scope, plan.buffers, plan.input_files)
          .plan_program(spec.host_reference.value(), std::move(outputs));
  for (Value& value : reference.params | std::views::values) {
    auto* number = std::get_if<Number>(&value);
    if (!number || number->is_integer() || !std::isfinite(number->to_double())) continue;
    const auto rounded = arithmetic.rounded_arguments.find(number->to_double());
    if (rounded != arithmetic.rounded_arguments.end()) *number = rounded->second;
  }
  const auto get_buffer = [&](const HostBuffer& buffer) -> Buffer& {
    return plan.buffers[get_buffer_index(plan.buffers, buffer.name)];
  };
  std::vector<LazyArray> inputs;
  for (const HostBuffer& input : reference.inputs) {
    const Buffer& buffer = get_buffer(input);
    if (!buffer.expected && !buffer.is_scratch && buffer.access != Access::read)
      reference.unchecked_names.push_back(buffer.name);
    inputs.push_back(buffer.initial_values.value_or(
        make_constant_array(input.type.scalar, input.get_scalar_count(), 0)));
  }
  const std::vector<LazyArray> arrays = make_reference_arrays(reference, inputs, context.runner);
  for (const auto& [output, values] : std::views::zip(reference.outputs, arrays))
    get_buffer(output).expected.value().values = values;
  if (std::holds_alternative<CFunction>(reference.form))
    plan.baseline = make_reference_baseline(reference, inputs, context.runner);
}

std::set<std::string> find_generator_names(const BenchmarkSpec& benchmark, const Path& directory) {
  const auto* spec = std::get_if<KernelBenchmarkSpec>(&benchmark.form);
  if (!spec || !spec->generator) return {};
  std::set<std::string> names = get_defined_names(benchmark);
  const auto* python = std::get_if<PythonProgramSpec>(&spec->generator->form);
  if (!python || python->path.text.contains("${")) return names;
  const std::string source = python->path.location.attach_to_errors(
      [&] { return read_host_source(directory / python->path.text); });
  return find_python_parameters(source, python->function ? python->function->text : "generate")
      .value_or(names);
}

}  // namespace clbench
