#include "suite/expand.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "plan/case.hpp"
#include "plan/settings.hpp"
#include "space/parameter_space.hpp"
#include "suite/evaluation.hpp"
#include "suite/parameter_sweep.hpp"
#include "suite/parameter_use.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "suite/tuning_problem.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

constexpr uint64_t max_sweep_steps = 30'000'000;

void apply_settings(const std::vector<SettingSpec>& specs, const Scope& scope, Settings& settings) {
  for (const SettingSpec& spec : specs) {
    const Value value = spec.definition->kind == SettingDefinition::Kind::choice
                            ? Value(evaluate_text(spec.value, scope))
                            : Value(evaluate_number(spec.value, scope));
    spec.value.location.attach_to_errors([&] { spec.definition->set_value(settings, value); });
  }
}

const TextSpec* find_first_kernel(const StepListSpec& steps) {
  for (const StepSpec& step : steps.items) {
    if (const auto* launch = std::get_if<LaunchSpec>(&step.form)) return &launch->kernel;
    const auto* loop = std::get_if<LoopSpec>(&step.form);
    if (const TextSpec* kernel = loop ? find_first_kernel(*loop->body) : nullptr) return kernel;
  }
  return nullptr;
}

std::string evaluate_benchmark_name(const Benchmark& benchmark, const Params& params) {
  const TextSpec* name = benchmark.spec->name ? &*benchmark.spec->name : nullptr;
  if (!name && benchmark.workload) return benchmark.workload->name;
  if (!name) {
    const StepListSpec& steps = std::get<KernelBenchmarkSpec>(benchmark.spec->form).steps;
    name = find_first_kernel(steps);
    if (!name) steps.location.throw_error(R"(no step names a "kernel")");
  }
  std::string text =
      evaluate_text(*name, name->text.contains("${") ? benchmark.make_scope(params) : Scope());
  if (text.empty()) name->location.throw_error("the name is empty");
  return text;
}

// Whether both run one workload on generated data, so that equal case ids mean equal work.
bool are_same_workload(const Benchmark& first, const Benchmark& second) {
  const auto uses_generated_data = [](const Benchmark& benchmark) {
    return std::get<WorkloadBenchmarkSpec>(benchmark.spec->form).buffers.empty();
  };
  return first.workload && first.workload == second.workload && uses_generated_data(first) &&
         uses_generated_data(second);
}

// Adds the values of the names under "tune" to `benchmark_case`, and evaluates its settings.
Case complete_case(Case benchmark_case, const Params& tuned_params, const Suite& suite,
                   const Overrides& overrides) {
  const Benchmark& benchmark = suite.get_benchmarks()[benchmark_case.benchmark_index];
  benchmark_case.params.insert(tuned_params.begin(), tuned_params.end());
  const Scope scope = benchmark.make_scope(benchmark_case.params);
  benchmark_case.settings = overrides.defaults;
  apply_settings(suite.get_spec().settings, scope, benchmark_case.settings);
  apply_settings(benchmark.spec->settings, scope, benchmark_case.settings);
  overrides.settings(benchmark_case.settings);
  return benchmark_case;
}

class CaseExpander {
 public:
  enum class Purpose { run, tune };

  CaseExpander(const Suites& suites, const Overrides& overrides, const CaseFilter& filter,
               Purpose purpose)
      : suites_(suites), overrides_(overrides), filter_(filter), purpose_(purpose) {
    std::vector<std::pair<Case, ParameterSweep>> sweeps;
    for (size_t suite_index = 0; suite_index < suites.size(); ++suite_index) {
      const std::vector<Benchmark>& benchmarks = suites[suite_index].get_benchmarks();
      for (size_t index = 0; index < benchmarks.size(); ++index) {
        const Benchmark& benchmark = benchmarks[index];
        if (purpose == Purpose::tune && benchmark.spec->tuned_parameters.empty()) continue;
        if (filter.are_suites_separate && index == 0) unfiltered_count_ = 0;
        for (const ParameterGroupSpec& group : benchmark.spec->parameter_groups) {
          sweeps.emplace_back(Case{.suite_index = suite_index, .benchmark_index = index},
                              make_case_sweep(benchmark, group));
          count_cases(benchmark, sweeps.back().second);
        }
        check_parameter_use(suites[suite_index], *benchmark.spec, overrides.parameters);
      }
    }
    for (auto& [prototype, sweep] : sweeps) {
      prototype.overridden_parameters = sweep.get_axes().get_overridden_names();
      const auto visit = [&](const Configuration& configuration) {
        add_if_selected(prototype, sweep, configuration);
        return true;
      };
      sweep.get_space().enumerate(visit, max_sweep_steps);
    }
  }

  std::vector<Case> take_cases() && { return std::move(cases_); }
  std::vector<TuningProblem> take_problems() && { return std::move(problems_); }

 private:
  [[nodiscard]] const Benchmark& get_benchmark(const Case& benchmark_case) const {
    return suites_[benchmark_case.suite_index].get_benchmarks()[benchmark_case.benchmark_index];
  }

  [[nodiscard]] bool is_swept(const NamedSpec<ValueListSpec>& tuned_parameter) const {
    const auto found = overrides_.parameters.find(tuned_parameter.name);
    return purpose_ == Purpose::run && found != overrides_.parameters.end() &&
           found->second.size() > 1;
  }

  [[nodiscard]] ParameterSweep make_case_sweep(const Benchmark& benchmark,
                                               ParameterGroupSpec group) const {
    for (const auto& [name, texts] : overrides_.parameters) {
      if (benchmark.workload && benchmark.workload->find_parameter(name) &&
          !find_named_spec(group, name))
        group.push_back({name});
    }
    StringList deferred_names;
    for (const auto& parameter : benchmark.spec->tuned_parameters) {
      if (is_swept(parameter)) {
        group.push_back(parameter);
      } else {
        deferred_names.push_back(parameter.name);
      }
    }
    return {ParameterAxes(benchmark.scope, group, overrides_.parameters),
            benchmark.spec->where,
            {.deferred_names = std::move(deferred_names)}};
  }

  // The names under "tune" that the case does not have yet. --set takes precedence over a winner.
  [[nodiscard]] ParameterSweep make_tuning_sweep(const Case& benchmark_case) const {
    const Benchmark& benchmark = get_benchmark(benchmark_case);
    ParameterGroupSpec group = benchmark.spec->tuned_parameters;
    std::erase_if(group, [&](const auto& parameter) { return is_swept(parameter); });
    if (const Params* winner = find_winner(benchmark_case)) {
      for (auto& [name, list, location] : group) {
        if (winner->contains(name)) list.items = {{winner->at(name), location}};
      }
    }
    return {
        ParameterAxes(benchmark.make_scope(benchmark_case.params), group, overrides_.parameters),
        benchmark.spec->where,
        {.skips_repeated_values = true}};
  }

  [[nodiscard]] const Params* find_winner(const Case& benchmark_case) const {
    const auto& winners = benchmark_case.suite_index == 0 && overrides_.baseline_winners
                              ? *overrides_.baseline_winners
                              : overrides_.winners;
    const auto found = winners.find(benchmark_case.id);
    return purpose_ == Purpose::run && found != winners.end() ? &found->second : nullptr;
  }

  void count_cases(const Benchmark& benchmark, const ParameterSweep& sweep) {
    bool is_first = true;
    const auto count_one = [&](const Configuration& configuration) {
      if (std::exchange(is_first, false)) sweep.check_conditions(configuration);
      return ++unfiltered_count_ <= filter_.max_unfiltered_count;
    };
    switch (sweep.get_space().enumerate(count_one, max_sweep_steps)) {
      case EnumerationEnd::complete: return;
      case EnumerationEnd::stopped:
        if (filter_.max_unfiltered_count < max_unfiltered_cases) throw_case_limit_error(benchmark);
        benchmark.spec->location.throw_error(
            R"(this benchmark exceeds the limit of {} cases before --filter and --shard; sweep )"
            R"(fewer values, or move them to "tune")",
            max_unfiltered_cases);
      case EnumerationEnd::step_limit:
        benchmark.spec->location.throw_error(
            R"(listing the cases among {:.3g} combinations takes over {} steps; sweep fewer )"
            R"(values, or move them to "tune")",
            sweep.get_space().count_combinations(), max_sweep_steps);
    }
  }

  [[noreturn]] static void throw_case_limit_error(const Benchmark& benchmark) {
    benchmark.spec->location.throw_error(
        R"(this benchmark exceeds the limit of {} cases; sweep fewer values, select some with )"
        R"(--filter or --shard, or move them to "tune")",
        max_cases);
  }

  void add_if_selected(Case new_case, const ParameterSweep& sweep,
                       const Configuration& configuration) {
    const Benchmark& benchmark = get_benchmark(new_case);
    const ParameterGroupSpec& tuned = benchmark.spec->tuned_parameters;
    new_case.params = sweep.get_axes().evaluate_params(configuration);
    new_case.name = evaluate_benchmark_name(benchmark, new_case.params);
    new_case.id = make_case_id(new_case.name, new_case.params);
    // "where" may exclude a swept value together with every value of the other tuned names.
    if (std::ranges::any_of(tuned, [&](const auto& parameter) { return is_swept(parameter); }) &&
        make_tuning_sweep(new_case).get_space().find_first() ==
            std::unexpected(EnumerationEnd::complete))
      return;
    if (!is_selected(new_case.id)) return;
    sweep.check_conditions(configuration);
    if (tuned.empty()) {
      add_case(complete_case(new_case, {}, suites_[new_case.suite_index], overrides_));
      return;
    }
    TuningProblem problem = make_problem(new_case);
    Case first_case = problem.make_case(problem.get_first_configuration());
    first_case.id = new_case.id;
    if (add_case(std::move(first_case)) && purpose_ == Purpose::tune)
      problems_.push_back(std::move(problem));
  }

  bool is_selected(const std::string& id) {
    if (seen_id_hashes_.insert(compute_hash(id)).second && filter_.is_selected(id))
      selected_ids_.insert(id);
    return selected_ids_.contains(id);
  }

  [[nodiscard]] TuningProblem make_problem(const Case& base) const {
    ParameterSweep sweep = make_tuning_sweep(base);
    const auto first = sweep.get_space().find_first();
    if (!first) throw_empty_space_error(base, first.error());
    const Overrides settings_overrides{.defaults = overrides_.defaults,
                                       .settings = overrides_.settings};
    const auto make_case = [base, settings_overrides,
                            suite = &suites_[base.suite_index]](const Params& tuned_params) {
      Case result = complete_case(base, tuned_params, *suite, settings_overrides);
      result.id = make_case_id(result.name, result.params);
      return result;
    };
    return {base.id, std::move(sweep), *first, make_case};
  }

  [[noreturn]] void throw_empty_space_error(const Case& base, EnumerationEnd end) const {
    const SourceLocation& location = get_benchmark(base).spec->where.at(0).location;
    const std::string id = truncate_text(base.id, 200);
    if (find_winner(base)) {
      const bool is_baseline = filter_.are_suites_separate && base.suite_index + 1 < suites_.size();
      location.throw_error(
          R"("where" excludes the winner of {} in --tuned; {})", id,
          is_baseline ? "give OLD its own winners with --old-tuned" : "tune it again");
    }
    if (end == EnumerationEnd::complete) {
      location.throw_error(
          R"("where" excludes every configuration under "tune" for {}; relax it, or add values)",
          id);
    }
    location.throw_error(
        R"(found no configuration under "tune" that satisfies "where" for {} within the step )"
        R"(limit; list fewer values, or write conditions that use fewer parameters)",
        id);
  }

  // Returns whether the id is new.
  bool add_case(Case new_case) {
    const Benchmark& benchmark = get_benchmark(new_case);
    if (selected_ids_.size() > max_cases) throw_case_limit_error(benchmark);
    const auto [entry, is_new] = index_by_id_.try_emplace(
        {filter_.are_suites_separate ? new_case.suite_index : 0, new_case.id}, cases_.size());
    if (is_new) {
      cases_.push_back(std::move(new_case));
      return true;
    }
    Case& first = cases_[entry->second];
    if (const auto conflict = find_conflict(first, new_case)) {
      benchmark.spec->location.throw_error(
          "duplicate case id '{}', first defined at {}; {}", truncate_text(new_case.id, 200),
          get_benchmark(first).spec->location.to_string(), *conflict);
    }
    first.settings.cpu_baseline |= new_case.settings.cpu_baseline;
    return false;
  }

  // Returns why two cases with one id cannot be merged, and the fix. Identical cases that come from
  // --set or from two suites are merged, and run once.
  [[nodiscard]] std::optional<std::string> find_conflict(const Case& first,
                                                         const Case& second) const {
    constexpr std::string_view rename = R"(give one of the benchmarks another "name")";
    if (first.settings.cache != second.settings.cache) {
      return fmt::format(R"("cache" is {} there and {} here; make them equal, or {})",
                         get_name(first.settings.cache), get_name(second.settings.cache), rename);
    }
    if (first.settings.seed != second.settings.seed) {
      return fmt::format(R"("seed" is {} there and {} here; make them equal, or {})",
                         first.settings.seed, second.settings.seed, rename);
    }
    const bool is_same_suite = first.suite_index == second.suite_index;
    const bool may_merge = !is_same_suite || !second.overridden_parameters.empty();
    if (is_same_suite && first.benchmark_index == second.benchmark_index) {
      if (may_merge) return std::nullopt;
      return R"(remove the repeated value from "params")";
    }
    if (may_merge && are_same_workload(get_benchmark(first), get_benchmark(second))) {
      return std::nullopt;
    }
    return std::string(rename);
  }

  const Suites& suites_;
  const Overrides& overrides_;
  const CaseFilter& filter_;
  Purpose purpose_;
  size_t unfiltered_count_ = 0;
  std::unordered_set<uint64_t> seen_id_hashes_;  // the ids themselves could take gigabytes
  std::unordered_set<std::string> selected_ids_;
  std::vector<Case> cases_;
  std::map<std::pair<size_t, std::string>, size_t> index_by_id_;
  std::vector<TuningProblem> problems_;
};

}  // namespace

std::vector<Case> expand_cases(const Suites& suites, const Overrides& overrides,
                               const CaseFilter& filter) {
  return CaseExpander(suites, overrides, filter, CaseExpander::Purpose::run).take_cases();
}

std::vector<TuningProblem> expand_tuning_problems(const Suites& suites, const Overrides& overrides,
                                                  const CaseFilter& filter) {
  return CaseExpander(suites, overrides, filter, CaseExpander::Purpose::tune).take_problems();
}

StringList get_parameter_names(const Suites& suites) {
  std::set<std::string> names;
  for (const Suite& suite : suites) {
    for (const Benchmark& benchmark : suite.get_benchmarks()) {
      if (benchmark.workload) {
        for (const Parameter& parameter : benchmark.workload->parameters)
          names.insert(parameter.name);
      }
      for (const ParameterGroupSpec& group : benchmark.spec->parameter_groups) {
        for (const auto& parameter : group) names.insert(parameter.name);
      }
      for (const auto& parameter : benchmark.spec->tuned_parameters) names.insert(parameter.name);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace clbench
