// Plans a benchmark of the user's kernels.
#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "data/cache_key.hpp"
#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "plan/case.hpp"
#include "plan/execution_plan.hpp"
#include "plan/headers.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/steps.hpp"
#include "suite/buffer_planner.hpp"
#include "suite/evaluation.hpp"
#include "suite/host_planner.hpp"
#include "suite/planning.hpp"
#include "suite/spec.hpp"
#include "suite/spec_writer.hpp"
#include "suite/step_planner.hpp"
#include "suite/suite.hpp"
#include "suite/tuned_macros.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Applies `spec` on top of `program`, which has the macros of "tune" for a benchmark, and is the
// benchmark's program for a reference.
Program plan_program(const ProgramSpec& spec, const Scope& scope, const Path& directory,
                     Program program = {}) {
  const std::vector<Path> inherited_directories = std::exchange(program.include_directories, {});
  if (!spec.sources.empty()) program.sources.clear();
  for (const TextSpec& source : spec.sources) {
    source.location.attach_to_errors(
        [&] { program.add_file(evaluate_path(source, scope, directory)); });
  }
  if (spec.options) {
    spec.options->location.attach_to_errors(
        [&] { program.set_options(evaluate_text(*spec.options, scope), directory); });
  }
  for (const TextSpec& include : spec.include_directories) {
    include.location.attach_to_errors(
        [&] { program.add_include_directory(evaluate_path(include, scope, directory)); });
  }
  std::ranges::copy(inherited_directories, std::back_inserter(program.include_directories));
  for (const NamedSpec<TextSpec>& define : spec.defines) {
    define.spec.location.attach_to_errors(
        [&] { program.define(define.name, evaluate_text(define.spec, scope)); });
  }
  spec.location.attach_to_errors([&] { find_headers(program); });
  return program;
}

// Returns the names that `steps` use, directly or through `lets`.
std::set<std::string> find_used_names(const StepListSpec& steps,
                                      const NamedSpecs<ValueSpec>& lets) {
  std::set<std::string> names = find_identifiers(steps);
  for (size_t previous_size = 0; std::exchange(previous_size, names.size()) < names.size();) {
    for (const NamedSpec<ValueSpec>& let : lets) {
      if (names.contains(let.name)) collect_identifiers(format_value(let.spec.value), names);
    }
  }
  return names;
}

// Omits the parameters that the reference does not use, so that a sweep of them runs it once.
std::string make_reference_key(const Program& program, const StepListSpec& steps,
                               const NamedSpecs<ValueSpec>& lets, const Params& params,
                               const std::vector<Buffer>& buffers) {
  std::string key = make_cache_key(program, write_spec(steps).dump());
  for (const NamedSpec<ValueSpec>& let : lets)
    key += make_cache_key(let.name, format_value(let.spec.value));
  const std::set<std::string> used_names = find_used_names(steps, lets);
  for (const auto& [name, value] : params) {
    if (used_names.contains(name)) key += make_cache_key(name, format_value(value));
  }
  for (const Buffer& buffer : buffers) key += make_cache_key(buffer.get_layout());
  return compute_digest(key);
}

Setup plan_setup(const StepListSpec& spec, const Scope& scope, std::vector<Buffer> buffers) {
  for (Buffer& buffer : buffers) {
    buffer.expected.reset();
    buffer.save.reset();
    // "access" describes the timed steps, which may only read what the setup has written.
    if (!buffer.initial_values) buffer.access = Access::read_write;
  }
  Steps steps = plan_steps(spec, scope, std::make_shared<const std::vector<Buffer>>(buffers));
  return {std::move(buffers), std::move(steps)};
}

// A benchmark has a reference exactly if a buffer expects its output.
void check_reference_use(const KernelBenchmarkSpec& spec) {
  for (const NamedSpec<BufferSpec>& buffer : spec.buffers) {
    const auto* use = find_expected_form<ReferenceOutputSpec>(buffer.spec.expect);
    if (!use) continue;
    if (spec.reference || spec.host_reference) return;
    use->location.throw_error(
        R"(the benchmark has no "reference"; add one with "python", "c", "command" or "steps")");
  }
  if (spec.reference || spec.host_reference) {
    (spec.reference ? spec.reference->key_location : spec.host_reference->key_location)
        .throw_error(R"(the reference is unused; give a buffer "expect": "reference")");
  }
}

// A benchmark has a generator exactly if a buffer starts with its output.
void check_generator_use(const KernelBenchmarkSpec& spec) {
  for (const NamedSpec<BufferSpec>& buffer : spec.buffers) {
    const auto* use = find_generator_use(buffer.spec);
    if (!use) continue;
    if (spec.generator) return;
    use->location.throw_error(
        R"(the benchmark has no "generator"; add one with "python", "c" or "command")");
  }
  if (spec.generator) {
    spec.generator->key_location.throw_error(
        R"(the generator is unused; give a buffer "init": "generator")");
  }
}

}  // namespace

Plan plan_kernels(const Suite& suite, const Case& benchmark_case,
                  std::optional<BufferValues> setup_outputs) {
  const Benchmark& benchmark = suite.get_benchmarks()[benchmark_case.benchmark_index];
  const auto& spec = std::get<KernelBenchmarkSpec>(benchmark.spec->form);
  const ParameterGroupSpec& tuned = benchmark.spec->tuned_parameters;
  const Path& directory = suite.get_source().directory;
  Scope scope = benchmark.make_scope(benchmark_case.params);
  check_reference_use(spec);
  check_generator_use(spec);
  if (!spec.setup) setup_outputs.emplace();
  Plan plan;
  plan_buffers(*benchmark.spec, suite, scope, benchmark_case.settings, setup_outputs, plan);
  const auto buffers = std::make_shared<const std::vector<Buffer>>(plan.buffers);
  scope.get_length = [buffers](const std::string& name) {
    return (*buffers)[get_buffer_index(*buffers, name)].count;
  };
  plan.program = plan_program(spec.program, scope, directory,
                              define_tuned_macros(tuned, benchmark_case.params));
  std::ranges::copy(plan.program.get_files(), std::back_inserter(plan.input_files));
  if (spec.setup && !setup_outputs) {
    plan.setup = plan_setup(*spec.setup, scope, plan.buffers);
    plan.setup->make_plan = std::bind_front(plan_kernels, suite, benchmark_case);
  }
  plan.steps = plan_steps(spec.steps, scope, buffers);
  if (spec.work) {
    plan.work = {.items = evaluate_non_negative(spec.work->items, scope),
                 .bytes = evaluate_non_negative(spec.work->bytes, scope),
                 .flops = evaluate_non_negative(spec.work->flops, scope)};
  }
  for (const TextSpec& extension : spec.required_extensions) {
    plan.required_extensions.push_back(evaluate_text(extension, scope));
  }

  if (!spec.reference) return plan;
  const Program program = remove_unused_tuned_macros(
      tuned, plan_program(spec.reference->program, scope, directory, plan.program));
  std::ranges::copy(program.get_files(), std::back_inserter(plan.input_files));
  plan.reference = KernelReference{
      .program = program,
      .steps = plan_steps(spec.reference->steps, scope, buffers),
      .cache_key = make_reference_key(program, spec.reference->steps, benchmark.spec->lets,
                                      benchmark_case.params, plan.buffers)};
  return plan;
}

}  // namespace clbench
