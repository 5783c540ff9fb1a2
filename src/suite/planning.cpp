#include "suite/planning.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/type.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "suite/paths.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

SourceLocation get_save_location(const BenchmarkSpec& benchmark, const std::string& buffer_name) {
  return std::visit(
      [&](const auto& form) {
        return find_named_spec(form.buffers, buffer_name)->spec.save.value().path.location;
      },
      benchmark.form);
}

// The expressions get the device properties that `suite` has.
Plan plan_bound_case(const Suite& suite, const Case& benchmark_case, const DeviceInfo& device) {
  Plan plan = suite.get_benchmarks()[benchmark_case.benchmark_index].workload
                  ? plan_workload(suite, benchmark_case, device)
                  : plan_kernels(suite, benchmark_case);
  plan.work.is_double_precision = std::ranges::any_of(
      plan.buffers, [](const Buffer& buffer) { return buffer.type.scalar == Scalar::f64; });
  return plan;
}

}  // namespace

Plan plan_case(const Suite& suite, const Case& benchmark_case, const DeviceInfo& device) {
  if (!suite.uses_device_properties()) return plan_bound_case(suite, benchmark_case, device);
  Suite bound_suite = suite;
  bound_suite.set_device(device);
  return plan_bound_case(bound_suite, benchmark_case, device);
}

std::vector<Path> check_cases(const Suites& suites, const std::vector<Case>& cases,
                              size_t device_count, const std::vector<Path>& outputs) {
  PathChecker paths;
  std::vector<Path> save_paths;
  for (const Path& output : outputs) paths.add_output(output, "-o");
  for (const Suite& suite : suites) {
    if (!suite.get_source().file.empty()) paths.add_input(suite.get_source().file);
  }
  const DeviceInfo generic_cpu{.type = DeviceType::cpu, .max_work_group_size = 1024, .fp64 = true};
  for (const Case& benchmark_case : cases) {
    const Suite& suite = suites[benchmark_case.suite_index];
    const Plan plan = plan_bound_case(suite, benchmark_case, generic_cpu);
    for (const Path& input : plan.input_files) paths.add_input(input);
    for (const Buffer& buffer : plan.buffers) {
      if (!buffer.save || !benchmark_case.saves_outputs) continue;
      const SourceLocation location = get_save_location(
          suite.get_spec().benchmarks[benchmark_case.benchmark_index], buffer.name);
      if (device_count > 1) {
        location.throw_error("each device would write this file; choose one device");
      }
      save_paths.push_back(buffer.save->file.path);
      location.attach_to_errors([&] {
        paths.add_output(save_paths.back(),
                         fmt::format("'{}' of {}", buffer.name, benchmark_case.id));
      });
    }
  }
  paths.reject_overwritten_inputs();
  return save_paths;
}

}  // namespace clbench
