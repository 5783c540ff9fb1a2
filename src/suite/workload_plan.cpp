// Plans a benchmark of a built-in workload.
#include <cstddef>
#include <optional>
#include <string>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/evaluator.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "suite/array_planner.hpp"
#include "suite/buffer_planner.hpp"
#include "suite/parameter_use.hpp"
#include "suite/planning.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/device_requirements.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

// Gives a workload the initial values that the suite specifies.
class SuiteUserData : public UserData {
 public:
  SuiteUserData(const NamedSpecs<WorkloadBufferSpec>& specs, ArrayPlanner& arrays)
      : specs_(specs), arrays_(arrays) {}

  [[nodiscard]] bool has(const std::string& buffer) const override {
    const auto* member = find_named_spec(specs_, buffer);
    return member && member->spec.init;
  }
  [[nodiscard]] std::optional<size_t> get_count(const std::string& buffer,
                                                Type type) const override {
    const auto* member = find_named_spec(specs_, buffer);
    return member ? arrays_.find_element_count(member->spec.init, {.name = buffer, .type = type})
                  : std::nullopt;
  }
  [[nodiscard]] LazyArray get_initial_values(const Buffer& buffer) const override {
    return arrays_.plan_initial_values(find_named_spec(specs_, buffer.name)->spec.init.value(),
                                       buffer);
  }

 private:
  const NamedSpecs<WorkloadBufferSpec>& specs_;
  ArrayPlanner& arrays_;
};

void check_workload_buffers(const NamedSpecs<WorkloadBufferSpec>& specs, const Workload& workload) {
  StringList names = workload.inputs;
  names.insert(names.end(), workload.outputs.begin(), workload.outputs.end());
  for (const NamedSpec<WorkloadBufferSpec>& buffer : specs) {
    buffer.name_location.attach_to_errors([&] { require_choice(buffer.name, names, "buffer"); });
    if (buffer.spec.init && contains(workload.outputs, buffer.name)) {
      buffer.name_location.throw_error(R"('{}' is an output; remove its "init")", buffer.name);
    }
  }
}

// Rejects a parameter that the workload does not have, unless an expression uses it.
void check_workload_parameters(const Benchmark& benchmark, const Params& params) {
  const Workload& workload = *benchmark.workload;
  for (const auto& [name, value] : params) {
    if (workload.find_parameter(name) || benchmark.identifiers.contains(name) ||
        may_be_unused(name))
      continue;
    StringList known_names;
    for (const Parameter& parameter : workload.parameters) known_names.push_back(parameter.name);
    const auto* parameter = benchmark.find_parameter(name);
    (parameter ? parameter->name_location : benchmark.spec->location)
        .throw_error("{} has no parameter '{}'; {}", workload.name, name,
                     format_suggestion(name, known_names));
  }
}

void add_save_targets(const NamedSpecs<WorkloadBufferSpec>& specs, const ArrayPlanner& arrays,
                      Plan& plan) {
  for (const NamedSpec<WorkloadBufferSpec>& member : specs) {
    if (!member.spec.save) continue;
    if (!contains(get_buffer_names(plan.buffers), member.name)) {
      member.spec.save->path.location.throw_error("with these parameters there is no '{}' to save",
                                                  member.name);
    }
    Buffer& buffer = plan.buffers[get_buffer_index(plan.buffers, member.name)];
    buffer.save = arrays.plan_save_target(*member.spec.save, buffer);
  }
}

}  // namespace

Plan plan_workload(const Suite& suite, const Case& benchmark_case, const DeviceInfo& device) {
  const Benchmark& benchmark = suite.get_benchmarks()[benchmark_case.benchmark_index];
  const auto& buffers = std::get<WorkloadBenchmarkSpec>(benchmark.spec->form).buffers;
  const Workload& workload = *benchmark.workload;
  check_workload_buffers(buffers, workload);
  check_workload_parameters(benchmark, benchmark_case.params);
  const Scope scope = benchmark.make_scope(benchmark_case.params);
  ArrayPlanner arrays(suite, scope, benchmark_case.settings.seed, {});
  const SuiteUserData data(buffers, arrays);
  try {
    Plan plan = workload.make_plan(WorkloadRequest(workload, benchmark_case, device, data));
    apply_device_requirements(device, plan);
    plan.input_files = arrays.get_input_files();
    add_save_targets(buffers, arrays, plan);
    return plan;
  } catch (const ParameterError& error) {
    // A location helps only if the value is in a file that the user wrote.
    if (contains(benchmark_case.overridden_parameters, error.parameter) ||
        suite.get_source().file.empty()) {
      throw_input_error("{}: {}", benchmark_case.id, error.what());
    }
    const auto* parameter = benchmark.find_parameter(error.parameter);
    (parameter ? parameter->spec.location : benchmark.spec->location).throw_message(error.what());
  }
}

}  // namespace clbench
