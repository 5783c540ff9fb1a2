// The command `exec`.

#include <algorithm>
#include <cstddef>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/exec_suite.hpp"
#include "cli/exit_code.hpp"
#include "cli/run_context.hpp"
#include "cli/source_options.hpp"
#include "cli/suite_run.hpp"
#include "cli/suite_tuning.hpp"
#include "cli/tune_options.hpp"
#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"
#include "runner/case_result.hpp"
#include "suite/expand.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/paths.hpp"
#include "suite/source_location.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json_text.hpp"
#include "worker/build_request.hpp"
#include "worker/protocol.hpp"
#include "worker/supervisor.hpp"
#include "worker/temporary_compiler_cache.hpp"

namespace clbench {
namespace {

// Gives each swept parameter the value at `value_index`, or its last one.
BuildRequest make_variant(BuildRequest request, const Overrides& overrides, size_t value_index) {
  Scope scope;
  for (const auto& [name, values] : overrides.parameters) {
    scope.names[name] =
        interpret_parameter(values[std::min(value_index, values.size() - 1)], name, {});
  }
  for (std::string& define : request.defines)
    define = format_value(evaluate(parse_template(define), scope));
  return request;
}

struct ExecCommand {
  ExecRequest request;
  SuiteRunOptions options;
  TuneOptions tune_options;
  bool should_print_suite = false;

  ExitCode run() {
    check_tune_options();
    Overrides overrides = options.selection.get_overrides();
    add_tuned_parameters(request, overrides);
    Settings settings;
    overrides.settings(settings);
    check_exec_macros(request, overrides);
    request.sources.timeout = settings.timeout;
    const BuildRequest build_request = make_variant(request.sources, overrides, 0);
    // A mistake in the files is reported before any problem with the device.
    const Program program = build_request.make_program();

    std::optional<TemporaryCompilerCache> cache;
    if (is_tuning()) cache.emplace();
    Supervisor supervisor;
    const size_t device = options.device_choice.select(supervisor).front().index;
    const Outcome<BuildResponse> build =
        supervisor.build(build_request, device).or_else([&](const CaseFailure& failure) {
          return build_other_variant(overrides, failure, device, supervisor);
        });
    if (!build)
      return report_build_failure(build.error(), program, {.device = device, .settings = settings},
                                  supervisor);

    const std::string suite_text = format_json(write_exec_suite(request, build->info, overrides));
    if (should_print_suite) {
      write_stdout(suite_text);
      return ExitCode::ok;
    }
    try {
      const std::vector<SuiteSource> sources{{"exec", suite_text}};
      return is_tuning() ? tune_suites(options, tune_options, supervisor, sources)
                         : run_suites(options, supervisor, sources);
    } catch (const LocatedError& error) {
      throw_input_error(
          "{}\nThe location is in the suite that this command generates; --print-suite shows it.",
          error.what());
    }
  }

  [[nodiscard]] bool is_tuning() const { return !request.tuned_assignments.empty(); }

  void check_tune_options() const {
    if (!is_tuning() && tune_options.is_any_given())
      throw_input_error("--budget, --time-limit and --strategy need --tune NAME=V,V");
    if (is_tuning() && (!options.tuned_parameters.empty() || !request.saves.empty()))
      throw_input_error("--tune takes no --best or --save");
  }

  // The signatures come from one build. In a search, the first variant need not be a valid one.
  Outcome<BuildResponse> build_other_variant(const Overrides& overrides,
                                             const CaseFailure& first_failure, size_t device,
                                             Supervisor& supervisor) const {
    size_t variant_count = 0;
    for (const auto& [name, values] : overrides.parameters)
      variant_count = std::max(variant_count, values.size());
    for (size_t index = 1; is_tuning() && index < variant_count; ++index) {
      if (auto build = supervisor.build(make_variant(request.sources, overrides, index), device))
        return build;
    }
    return std::unexpected(first_failure);
  }

  ExitCode report_build_failure(const CaseFailure& failure, const Program& program,
                                CaseIdentity identity, Supervisor& supervisor) const {
    if (should_print_suite || options.is_dry_run) {
      log_text(get_failure_log(failure));
      return ExitCode::failed;
    }
    PathChecker paths;
    for (const Path& file : program.get_files()) paths.add_input(file);
    for (const Path& file : options.output.get_output_paths()) paths.add_output(file, "-o");
    paths.reject_overwritten_inputs();
    identity.suite = "exec";
    identity.id = identity.name = request.kernels.empty()
                                      ? Path(request.sources.files[0]).stem().string()
                                      : request.kernels[0];
    RunContext context(options, supervisor);
    Run& run = context.get_run();
    run.shard.reset();  // the cases are unknown
    run.cases = {make_failed_result(identity, failure)};
    return context.finish({.run = &run}, get_exit_code(run));
  }
};

}  // namespace

Action declare_exec_command(Options& options) {
  const auto command = std::make_shared<ExecCommand>();
  ExecRequest& request = command->request;
  declare_source_options(options, request.sources);
  options.add_repeated(
      "--kernel", "NAME", request.kernels,
      "Run the kernel NAME; repeat it to run several in order, with arguments shared by name");
  options.add_value("--global", "X[,Y[,Z]]", request.global, "Global work size");
  options.add_value("--local", "X[,Y[,Z]]", request.local,
                    "Work-group size (default: the driver chooses)");
  options.add_value("--offset", "X[,Y[,Z]]", request.offset, "Global work offset (default 0)");
  options.add_repeated(
      "--arg", "NAME=VALUE", request.args,
      "Value of the kernel's parameter NAME: a number, a data file, "
      "signed:COUNT, uniform:COUNT, zeros:COUNT, out:COUNT or local:BYTES; append :TYPE to COUNT "
      "to state the element type; for an image, COUNT is WIDTH,HEIGHT");
  options.add_repeated(
      "--expect", "NAME=FORMULA|FILE", request.expects,
      "Expected contents of the buffer NAME after the run; in a formula, i is the index");
  options.add_value("--reference", "FILE", request.reference,
                    "Check the outputs against the function reference() in a .py, .c or .cpp file");
  options.add_repeated(
      "--tolerance", "NAME=RULE:N", request.tolerances,
      "Tolerance of the check of the buffer NAME: ulp:N, rel:R, abs:A or rel:R,abs:A");
  options.add_repeated("--save", "NAME=FILE", request.saves,
                       "Write the buffer NAME to FILE after the first run");
  options.add_flag("--print-suite", command->should_print_suite,
                   "Print the equivalent suite, and run nothing");
  options.add_repeated(
      "--where", "CONDITION", request.conditions,
      "Leave out the values of --set and --tune for which CONDITION is false; repeatable");
  command->options.declare_best_option(options);
  command->options.declare_all(options);
  command->tune_options.declare(options);
  options.add_repeated(
      "--tune", "NAME=V[,V]", request.tuned_assignments,
      "Search these values of the macro and parameter NAME, as `tune` does; repeatable");
  return [command] { return command->run(); };
}

}  // namespace clbench
