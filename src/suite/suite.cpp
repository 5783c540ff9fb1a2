#include "suite/suite.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <ranges>
#include <string>
#include <system_error>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "expression/parser.hpp"
#include "plan/device_info.hpp"
#include "suite/json.hpp"
#include "suite/spec.hpp"
#include "suite/spec_reader.hpp"
#include "suite/spec_writer.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

constexpr size_t max_suite_bytes = size_t{16} << 20U;

struct DeviceProperty {
  const char* name;
  uint64_t DeviceInfo::* member;
};
constexpr std::array<DeviceProperty, 3> device_properties{{
    {"device_local_memory_bytes", &DeviceInfo::local_memory_bytes},
    {"device_max_work_group_size", &DeviceInfo::max_work_group_size},
    {"device_compute_units", &DeviceInfo::compute_units},
}};

Expression parse_let(const ValueSpec& spec) {
  const auto* text = std::get_if<std::string>(&spec.value);
  if (!text) return make_constant(spec.value);
  return spec.location.attach_to_errors(
      [&] { return text->contains("${") ? parse_template(*text) : parse_expression(*text); });
}

Benchmark resolve_benchmark(const BenchmarkSpec& spec) {
  Benchmark benchmark{.spec = &spec};
  if (const auto* form = std::get_if<WorkloadBenchmarkSpec>(&spec.form)) {
    benchmark.identifiers = find_identifiers(spec);
    benchmark.workload = form->workload.location.attach_to_errors(
        [&] { return &find_workload(form->workload.text); });
    for (const Parameter& parameter : benchmark.workload->parameters) {
      benchmark.scope.names[parameter.name] = make_constant(parameter.default_value);
    }
  }
  for (const NamedSpec<ValueSpec>& let : spec.lets) {
    if (benchmark.find_parameter(let.name) ||
        !benchmark.scope.names.emplace(let.name, parse_let(let.spec)).second) {
      let.name_location.throw_error("'{}' is already a parameter; choose another name", let.name);
    }
  }
  for (const auto& [name, values, location] : spec.tuned_parameters) {
    if (benchmark.find_parameter(name) || benchmark.scope.names.contains(name))
      location.throw_error(R"('{}' is also under "params" or "let"; remove one of them)", name);
  }
  return benchmark;
}

}  // namespace

StringList get_bundled_suite_names() {
  StringList names;
  for (const auto& file : get_embedded_files()) {
    if (file.first.starts_with("suites/")) names.push_back(Path(file.first).stem());
  }
  return names;
}

StringList get_target_names() {
  StringList names = get_bundled_suite_names();
  for (const Workload& workload : get_workloads()) {
    if (!contains(names, workload.name)) names.push_back(workload.name);
  }
  return names;
}

SuiteSource find_bundled_suite(const std::string& name) {
  return {name, std::string(get_embedded_files().at("suites/" + name + ".json"))};
}

SuiteSource find_suite(const std::string& target) {
  std::error_code ignored;
  const Path path = target;
  if (exists(path, ignored) && !is_directory(path, ignored)) {
    return {target, read_text(path, max_suite_bytes), path.parent_path(), path};
  }
  if (contains(get_bundled_suite_names(), target)) return find_bundled_suite(target);
  if (contains(get_target_names(), target)) {
    return {target, fmt::format(R"({{"benchmarks": [{{"workload": "{}"}}]}})", target)};
  }
  // For what looks like a path, this reports why it cannot be opened.
  if (path.has_extension() || path.has_parent_path()) open_for_reading(path);
  throw_input_error("'{}' is not a suite file, a bundled suite or a workload; {}",
                    truncate_text(target), format_suggestion(target, get_target_names()));
}

Suite::Suite(const SuiteSource& source)
    : source_(source),
      spec_(std::make_shared<const SuiteSpec>(
          read_suite_spec(Json::parse({source.name, source.text})))),
      name_(spec_->name.value_or(Path(source.name).stem().string())) {
  for (const BenchmarkSpec& spec : spec_->benchmarks)
    benchmarks_.push_back(resolve_benchmark(spec));
  uses_device_properties_ = std::ranges::any_of(
      device_properties,
      [&](const DeviceProperty& property) { return source.text.contains(property.name); });
}

void Suite::set_device(const DeviceInfo& device) {
  for (Benchmark& benchmark : benchmarks_) {
    for (const auto& [name, member] : device_properties) {
      if (!find_named_spec(benchmark.spec->lets, name))
        benchmark.scope.names[name] = make_constant(device.*member);
    }
  }
}

void bind_device_properties(Suites& suites,
                            const std::function<std::vector<DeviceInfo>()>& get_devices) {
  if (std::ranges::none_of(suites, &Suite::uses_device_properties)) return;
  const std::vector<DeviceInfo> devices = get_devices();
  DeviceInfo minimums;
  for (const auto& [name, member] : device_properties)
    minimums.*member = std::ranges::min(devices | std::views::transform(member));
  for (Suite& suite : suites) suite.set_device(minimums);
}

Scope Benchmark::make_scope(const Params& params) const {
  Scope result = scope;
  for (const auto& [name, value] : params) result.names[name] = make_constant(value);
  return result;
}

const NamedSpec<ValueListSpec>* Benchmark::find_parameter(const std::string& name) const {
  for (const ParameterGroupSpec& group : spec->parameter_groups) {
    if (const auto* parameter = find_named_spec(group, name)) return parameter;
  }
  return nullptr;
}

}  // namespace clbench
