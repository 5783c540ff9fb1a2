#include "cli/exec_suite.hpp"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

#include "plan/signature.hpp"
#include "suite/exec_spec.hpp"
#include "suite/expand.hpp"
#include "suite/option_values.hpp"
#include "suite/parameter_use.hpp"
#include "suite/spec.hpp"
#include "suite/spec_writer.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"
#include "worker/build_request.hpp"

namespace clbench {
namespace {

ProgramSpec make_program_spec(const BuildRequest& sources) {
  ProgramSpec program;
  for (const std::string& file : sources.files) program.sources.push_back({file});
  for (const auto& [name, value] : sources.get_macros()) program.defines.push_back({name, {value}});
  for (const std::string& directory : sources.includes) {
    program.include_directories.push_back({directory});
  }
  if (!sources.options.empty()) program.options = TextSpec{sources.options};
  return program;
}

// Under "tune", a name is a macro without an entry in "defines".
void move_parameter_to_tune(const std::string& name, BenchmarkSpec& benchmark) {
  ParameterGroupSpec& parameters = benchmark.parameter_groups.front();
  const auto parameter =
      std::ranges::find_if(parameters, [&](const auto& entry) { return entry.name == name; });
  benchmark.tuned_parameters.push_back(std::move(*parameter));
  parameters.erase(parameter);
  std::erase_if(std::get<KernelBenchmarkSpec>(benchmark.form).program.defines,
                [&](const NamedSpec<TextSpec>& define) { return define.name == name; });
}

}  // namespace

void add_tuned_parameters(ExecRequest& request, Overrides& overrides) {
  for (const std::string& assignment : request.tuned_assignments) {
    const auto [name, values] = split_assignment("--tune", assignment);
    if (!overrides.parameters.emplace(name, split_list(values)).second ||
        std::ranges::contains(request.sources.get_macros() | std::views::keys, name)) {
      throw_input_error(
          "--tune {0}: another --tune, --set or -D has this name; give only --tune {0}=A,B", name);
    }
    request.sources.defines.push_back(name + "=${" + name + "}");
  }
}

void check_exec_macros(const ExecRequest& request, const Overrides& overrides) {
  const auto names = std::views::keys(overrides.parameters);
  reject_unevaluated_macros(make_program_spec(request.sources), {names.begin(), names.end()});
}

JsonValue write_exec_suite(const ExecRequest& request, const BuildInfo& build,
                           const Overrides& overrides) {
  SuiteSpec suite = make_exec_spec(make_program_spec(request.sources), request, build, overrides);
  BenchmarkSpec& benchmark = suite.benchmarks.front();
  for (const std::string& assignment : request.tuned_assignments)
    move_parameter_to_tune(split_assignment("--tune", assignment).first, benchmark);
  for (const std::string& condition : request.conditions) benchmark.where.push_back({condition});
  return write_spec(suite);
}

}  // namespace clbench
