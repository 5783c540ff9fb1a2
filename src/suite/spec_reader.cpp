#include "suite/spec_reader.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "data/number.hpp"
#include "suite/buffer_reader.hpp"
#include "suite/json.hpp"
#include "suite/keys.hpp"
#include "suite/setting_table.hpp"
#include "suite/spec.hpp"
#include "suite/step_reader.hpp"
#include "suite/value_reader.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_buffer_count = 256;

TextSpec read_define(const Json& json) {
  return {format_value(read_value(json).value), json.location};
}

// `json` is a benchmark or its reference.
ProgramSpec read_program(const Json& json) {
  const auto read_sources = [](const Json& sources) {
    return read_each(get_nonempty_list(sources), read_text_spec);
  };
  return {.sources = read_or_default(json, "source", read_sources),
          .defines = read_named_members(json, "defines", read_define),
          .include_directories = read_or_default(json, "include", read_texts),
          .options = read_optional(json, "options", read_text_spec),
          .location = json.location};
}

// Returns nothing if `json` has no key that names a form of host program.
std::optional<HostProgramSpec> read_host_program(const Json& json) {
  if (const Json* path = json.find_member("python")) {
    json.reject_unknown_keys(get_keys("python_program"));
    return HostProgramSpec{
        PythonProgramSpec{read_text_spec(*path), read_optional(json, "function", read_text_spec)},
        json.key_location};
  }
  if (const Json* path = json.find_member("c")) {
    json.reject_unknown_keys(get_keys("c_program"));
    return HostProgramSpec{CProgramSpec{.path = read_text_spec(*path),
                                        .function = read_optional(json, "function", read_text_spec),
                                        .arguments = read_optional(json, "args", read_values),
                                        .options = read_optional(json, "options", read_text_spec)},
                           json.key_location};
  }
  const Json* command = json.find_member("command");
  if (!command) return std::nullopt;
  json.reject_unknown_keys(get_keys("command"));
  return HostProgramSpec{CommandSpec{read_each(get_nonempty_list(*command), read_text_spec)},
                         json.key_location};
}

HostProgramSpec read_generator(const Json& json) {
  if (auto program = read_host_program(json)) return *std::move(program);
  json.location.throw_error(R"(a generator needs a "python", a "c" or a "command")");
}

KernelReferenceSpec read_kernel_reference(const Json& json) {
  StringList keys = get_keys("reference");
  keys.insert(keys.end(), {"python", "c", "command"});  // to suggest them for a misspelling
  json.reject_unknown_keys(keys);
  return {read_program(json), read_steps(json.get_member("steps")), json.key_location};
}

WorkSpec read_work(const Json& json) {
  json.reject_unknown_keys(get_keys("work"));
  return {.items = read_optional(json, "items", read_value),
          .bytes = read_optional(json, "bytes", read_value),
          .flops = read_optional(json, "flops", read_value)};
}

KernelBenchmarkSpec read_kernel_benchmark(const Json& json) {
  StringList keys = get_keys("kernel_benchmark");
  keys.emplace_back("workload");  // to suggest it for a misspelling
  json.reject_unknown_keys(keys);
  if (!json.find_member("source")) {
    json.location.throw_error(R"(a benchmark needs a "workload" or a "source")");
  }
  KernelBenchmarkSpec benchmark{
      .program = read_program(json),
      .required_extensions = read_or_default(json, "requires", read_texts),
      .buffers = read_named_members(json, "buffers", read_complete_buffer),
      .generator = read_optional(json, "generator", read_generator),
      .setup = read_optional(json, "setup", read_steps),
      .steps = read_steps(json.get_member("steps")),
      .host_reference = read_or_default(json, "reference", read_host_program),
      .work = read_optional(json, "work", read_work)};
  if (!benchmark.host_reference) {
    benchmark.reference = read_optional(json, "reference", read_kernel_reference);
  }
  if (benchmark.buffers.size() > max_buffer_count) {
    benchmark.buffers[max_buffer_count].name_location.throw_error(
        "more than the limit of {} buffers", max_buffer_count);
  }
  return benchmark;
}

WorkloadBenchmarkSpec read_workload_benchmark(const Json& json) {
  json.reject_unknown_keys(get_keys("workload_benchmark"));
  return {read_text_spec(json.get_member("workload")),
          read_named_members(json, "buffers", read_workload_buffer)};
}

ValueSpec read_setting_value(const Json& json, SettingDefinition::Kind kind) {
  switch (kind) {
    case SettingDefinition::Kind::flag: return {Number(int(json.get_boolean())), json.location};
    case SettingDefinition::Kind::number: return read_value(json);
    case SettingDefinition::Kind::choice: return {json.get_string(), json.location};
  }
  std::unreachable();
}

std::vector<SettingSpec> read_settings(const Json& json) {
  json.reject_unknown_keys(get_keys("settings"));
  return read_each(json.get_members(), [](const Json& member) {
    const SettingDefinition& definition =
        *std::ranges::find(get_setting_definitions(), member.key, &SettingDefinition::key);
    return SettingSpec{&definition, read_setting_value(member, definition.kind)};
  });
}

ParameterGroupSpec read_parameter_group(const Json& json) {
  return read_named(json.get_members(), [](const Json& member) {
    require_identifier_key(member);
    return ValueListSpec{read_each(get_nonempty_list(member), read_value), member.location};
  });
}

BenchmarkSpec read_benchmark(const Json& json) {
  BenchmarkSpec benchmark{.location = json.location};
  if (json.find_member("workload")) {
    benchmark.form = read_workload_benchmark(json);
  } else {
    benchmark.form = read_kernel_benchmark(json);
  }
  benchmark.name = read_optional(json, "name", read_text_spec);
  if (const Json* groups = json.find_member("params")) {
    benchmark.parameter_groups = read_each(get_nonempty_list(*groups), read_parameter_group);
  }
  benchmark.tuned_parameters = read_or_default(json, "tune", read_parameter_group);
  benchmark.where = read_or_default(json, "where", read_values).items;
  benchmark.lets = read_named_members(json, "let", [](const Json& member) {
    require_identifier_key(member);
    return read_value(member);
  });
  benchmark.settings = read_or_default(json, "settings", read_settings);
  return benchmark;
}

}  // namespace

SuiteSpec read_suite_spec(const Json& json) {
  json.reject_unknown_keys(get_keys("suite"));
  const Json& benchmarks = json.get_member("benchmarks");
  if (benchmarks.get_list().empty()) benchmarks.location.throw_error("the suite has no benchmarks");
  return {.name = read_optional(json, "name", &Json::get_string),
          .description = read_optional(json, "description", &Json::get_string),
          .settings = read_or_default(json, "settings", read_settings),
          .benchmarks = read_each(benchmarks.get_list(), read_benchmark)};
}

}  // namespace clbench
