#include "suite/spec_writer.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "data/number.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "suite/spec.hpp"
#include "support/json_text.hpp"

namespace clbench {
namespace {

// Returns "15e-1" for 1.5.
std::string format_without_decimal_point(double value) {
  for (int precision = 0;; ++precision) {
    std::string text = fmt::format("{:.{}e}", value, precision);
    const auto parsed = Number::parse(text);
    if (!parsed || parsed->to_double() != value) continue;
    std::erase(text, '.');
    const size_t separator = text.find('e');
    return fmt::format("{}e{}", text.substr(0, separator),
                       std::stoi(text.substr(separator + 1)) - precision);
  }
}

// A decimal point stays in case ids and macros. Where the JSON library would add or drop it, the
// number is written as an expression.
JsonValue write_number(Number number) {
  if (number.is_integer()) {
    return number.get_integer() < 0 ? JsonValue(number.as<int64_t>())
                                    : JsonValue(number.as<uint64_t>());
  }
  if (!std::isfinite(number.to_double())) return number.to_string();
  JsonValue json = number.to_double();
  if (json.dump().contains('.') == number.has_decimal_point()) return json;
  return number.has_decimal_point() ? number.to_string()
                                    : format_without_decimal_point(number.to_double());
}

// A class, so that the overloads of `write` can call each other in any order.
class SpecWriter {
 public:
  // Containers

  template <class... Forms>
  static JsonValue write(const std::variant<Forms...>& spec) {
    return std::visit([](const auto& form) { return write(form); }, spec);
  }
  template <class Spec>
  static JsonValue write(const std::optional<Spec>& spec) {
    return spec ? write(*spec) : JsonValue();
  }
  template <class Spec>
  static JsonValue write(const std::vector<Spec>& specs) {
    JsonValue list = JsonValue::array();
    for (const Spec& spec : specs) list.push_back(write(spec));
    return list;
  }
  template <class Spec>
  static JsonValue write(const ListSpec<Spec>& list) {
    return write(list.items);
  }
  template <class Spec>
  static JsonValue write(const NamedSpecs<Spec>& members) {
    JsonValue object = JsonValue::object();
    for (const NamedSpec<Spec>& member : members) object[member.name] = write(member.spec);
    return object;
  }

  // Leaves

  static JsonValue write(const std::string& text) { return text; }
  static JsonValue write(const TextSpec& spec) { return spec.text; }
  static JsonValue write(const ValueSpec& spec) {
    const auto* number = std::get_if<Number>(&spec.value);
    return number ? write_number(*number) : JsonValue(std::get<std::string>(spec.value));
  }

  // Buffers

  static JsonValue write(const DataFileSpec& file) {
    return make_object({{"file", write(file.path)},
                        {"format", write(file.format)},
                        {"key", write(file.key)},
                        {"header", file.has_header ? JsonValue(*file.has_header) : JsonValue()},
                        {"decimal", write(file.decimal_mark)},
                        {"normalized", write_flag(file.is_normalized)},
                        {"shape", write(file.shape)}});
  }
  static JsonValue write(const FormulaSpec& formula) {
    return make_object(
        {{"formula", write(formula.expression)}, {"sample", write(formula.sample_size)}});
  }
  static JsonValue write(const UniformSpec& uniform) {
    return make_object({{"uniform", write(std::vector{uniform.low, uniform.high})}});
  }
  static JsonValue write(const NormalSpec& normal) {
    return make_object({{"normal", write(std::vector{normal.mean, normal.deviation})}});
  }
  static JsonValue write(const PermutationSpec& /*spec*/) { return "permutation"; }
  static JsonValue write(const ReferenceOutputSpec& /*spec*/) { return "reference"; }
  static JsonValue write(const GeneratorOutputSpec& /*spec*/) { return "generator"; }
  static JsonValue write(const PredicateSpec& predicate) {
    return make_object({{"predicate", write(predicate.expression)}});
  }
  static JsonValue write(const AnyOrderSpec& spec) {
    JsonValue json = write(spec.values);
    if (!json.is_object()) json = make_object({{"values", json}});
    json["order"] = "any";
    if (spec.where) json["where"] = write(*spec.where);
    if (spec.count) json["count"] = write(*spec.count);
    if (spec.predicate) json["predicate"] = write(*spec.predicate);
    return json;
  }
  static JsonValue write(const ToleranceSpec& tolerance) {
    return make_object({{"ulp", write(tolerance.ulp)},
                        {"rel", write(tolerance.rel)},
                        {"abs", write(tolerance.abs)}});
  }
  static JsonValue write(const BufferSpec& buffer) {
    return make_object({{"type", write(buffer.type)},
                        {"count", write(buffer.count)},
                        {"image", write(buffer.image)},
                        {"channel_type", write(buffer.channel_type)},
                        {"channel_order", write(buffer.channel_order)},
                        {"access", write(buffer.access)},
                        {"init", write(buffer.init)},
                        {"expect", write(buffer.expect)},
                        {"tolerance", write(buffer.tolerance)},
                        {"save", write_save(buffer.save)},
                        {"scratch", write_flag(buffer.is_scratch)}});
  }
  static JsonValue write(const WorkloadBufferSpec& buffer) {
    return make_object({{"init", write(buffer.init)}, {"save", write_save(buffer.save)}});
  }

  // Kernel arguments

  static JsonValue write(const NullArgumentSpec& /*spec*/) { return nullptr; }
  static JsonValue write(const TypedValueSpec& value) {
    return make_object({{value.type.get_name(), unwrap_single_item(write(value.values))}});
  }
  static JsonValue write(const SubBufferSpec& region) {
    return make_object({{"buffer", write(region.buffer)},
                        {"offset", write(region.offset)},
                        {"count", write(region.count)}});
  }
  static JsonValue write(const LocalMemorySpec& local) {
    return make_object({{"local", write(local.bytes)}});
  }
  static JsonValue write(const SamplerSpec& sampler) {
    return make_object({{"sampler", make_object({{"normalized", write_flag(sampler.is_normalized)},
                                                 {"addressing", write(sampler.addressing)},
                                                 {"filter", write(sampler.filter)}})}});
  }
  static JsonValue write(const StructFieldSpec& field) { return write(field.form); }
  static JsonValue write(const StructSpec& spec) {
    return make_object({{"struct", write(spec.fields)}});
  }

  // Steps

  static JsonValue write(const StepSpec& step) {
    JsonValue json = make_object({{"if", write(step.condition)}});
    json.update(write(step.form));
    return json;
  }
  static JsonValue write(const LaunchSpec& launch) {
    JsonValue positional = JsonValue::array();
    for (const auto& argument : launch.arguments) positional.push_back(write(argument.spec));
    return make_object(
        {{"kernel", write(launch.kernel)},
         {"global", unwrap_single_item(write(launch.global))},
         {"local", unwrap_single_item(write(launch.local))},
         {"offset", unwrap_single_item(write(launch.offset))},
         {"args", launch.has_argument_names ? write(launch.arguments) : positional}});
  }
  static JsonValue write(const FillSpec& fill) {
    return make_object({{"fill", write(fill.buffer)}, {"value", write(fill.value)}});
  }
  static JsonValue write(const CopySpec& copy) {
    return make_object({{"copy", write(copy.source)}, {"to", write(copy.destination)}});
  }
  static JsonValue write(const SwapSpec& swap) {
    return write(std::vector{swap.first, swap.second});
  }
  static JsonValue write(const LoopSpec& loop) {
    return make_object({{"repeat", write(loop.iteration_count)},
                        {"as", write(loop.variable)},
                        {"swap", write_nonempty(loop.swaps)},
                        {"until_zero", write(loop.until_zero)},
                        {"steps", write(*loop.body)}});
  }

  // Benchmarks

  static JsonValue write(const ProgramSpec& program) {
    return make_object({{"source", unwrap_single_item(write_nonempty(program.sources))},
                        {"defines", write_nonempty(program.defines)},
                        {"include", write_nonempty(program.include_directories)},
                        {"options", write(program.options)}});
  }
  static JsonValue write(const KernelReferenceSpec& reference) {
    JsonValue json = write(reference.program);
    json["steps"] = write(reference.steps);
    return json;
  }
  static JsonValue write(const PythonProgramSpec& program) {
    return make_object({{"python", write(program.path)}, {"function", write(program.function)}});
  }
  static JsonValue write(const CProgramSpec& program) {
    return make_object({{"c", write(program.path)},
                        {"function", write(program.function)},
                        {"args", write(program.arguments)},
                        {"options", write(program.options)}});
  }
  static JsonValue write(const CommandSpec& command) {
    return make_object({{"command", write(command.words)}});
  }
  static JsonValue write(const HostProgramSpec& program) { return write(program.form); }
  static JsonValue write(const WorkSpec& work) {
    return make_object(
        {{"items", write(work.items)}, {"bytes", write(work.bytes)}, {"flops", write(work.flops)}});
  }
  static JsonValue write(const KernelBenchmarkSpec& benchmark) {
    JsonValue json = write(benchmark.program);
    json.update(make_object({{"requires", write_nonempty(benchmark.required_extensions)},
                             {"buffers", write_nonempty(benchmark.buffers)},
                             {"generator", write(benchmark.generator)},
                             {"setup", write(benchmark.setup)},
                             {"steps", write(benchmark.steps)},
                             {"reference", benchmark.reference ? write(benchmark.reference)
                                                               : write(benchmark.host_reference)},
                             {"work", write(benchmark.work)}}));
    return json;
  }
  static JsonValue write(const WorkloadBenchmarkSpec& benchmark) {
    return make_object(
        {{"workload", write(benchmark.workload)}, {"buffers", write_nonempty(benchmark.buffers)}});
  }
  static JsonValue write(const std::vector<SettingSpec>& settings) {
    JsonValue object = JsonValue::object();
    for (const auto& [definition, value] : settings) {
      object[definition->key] = definition->kind == SettingDefinition::Kind::flag
                                    ? JsonValue(is_true(std::get<Number>(value.value)))
                                    : write(value);
    }
    return object;
  }
  static JsonValue write(const BenchmarkSpec& benchmark) {
    const JsonValue parameters = unwrap_single_item(write(benchmark.parameter_groups));
    JsonValue json = make_object({{"name", write(benchmark.name)},
                                  {"params", parameters.empty() ? JsonValue() : parameters},
                                  {"tune", write_nonempty(benchmark.tuned_parameters)},
                                  {"where", unwrap_single_item(write_nonempty(benchmark.where))},
                                  {"let", write_nonempty(benchmark.lets)},
                                  {"settings", write_nonempty(benchmark.settings)}});
    json.update(write(benchmark.form));
    return json;
  }
  static JsonValue write(const SuiteSpec& suite) {
    return make_object({{"name", write(suite.name)},
                        {"description", write(suite.description)},
                        {"settings", write_nonempty(suite.settings)},
                        {"benchmarks", write(suite.benchmarks)}});
  }

 private:
  // Omits the members whose value is null.
  static JsonValue make_object(std::initializer_list<std::pair<std::string, JsonValue>> members) {
    JsonValue object = JsonValue::object();
    for (const auto& [key, value] : members) {
      if (!value.is_null()) object[key] = value;
    }
    return object;
  }
  template <class Specs>
  static JsonValue write_nonempty(const Specs& specs) {
    return specs.empty() ? JsonValue() : write(specs);
  }
  static JsonValue write_flag(bool is_set) { return is_set ? JsonValue(true) : JsonValue(); }
  static JsonValue write_save(const std::optional<DataFileSpec>& file) {
    const JsonValue object = write(file);
    return object.size() == 1 ? object.front() : object;
  }
  static JsonValue unwrap_single_item(const JsonValue& list) {
    return list.size() == 1 ? list.front() : list;
  }
};

std::set<std::string> find_identifiers_in_strings(const JsonValue& root) {
  std::set<std::string> identifiers;
  for (std::vector<const JsonValue*> pending{&root}; !pending.empty();) {
    const JsonValue& json = *pending.back();
    pending.pop_back();
    if (json.is_string()) collect_identifiers(json.get<std::string>(), identifiers);
    if (!json.is_structured()) continue;
    for (const JsonValue& item : json) pending.push_back(&item);
  }
  return identifiers;
}

}  // namespace

JsonValue write_spec(const SuiteSpec& suite) { return SpecWriter::write(suite); }
JsonValue write_spec(const StepListSpec& steps) { return SpecWriter::write(steps); }

std::set<std::string> find_identifiers(const BenchmarkSpec& benchmark) {
  return find_identifiers_in_strings(SpecWriter::write(benchmark));
}

std::set<std::string> find_identifiers(const StepListSpec& steps) {
  return find_identifiers_in_strings(SpecWriter::write(steps));
}

}  // namespace clbench
