#include "cli/suite_run.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/run_context.hpp"
#include "cli/run_journal.hpp"
#include "cli/run_provenance.hpp"
#include "cli/winner_selection.hpp"
#include "plan/case.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"
#include "suite/option_values.hpp"
#include "suite/suite.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tuning/final_round.hpp"
#include "tuning/search_strategy.hpp"
#include "worker/batch_compiler.hpp"
#include "worker/sanitizer.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

// Runs the cases that `run` does not have yet, device by device.
void run_cases(const PreparedCases& prepared, const std::vector<TuningGroup>& groups,
               size_t job_count, Supervisor& supervisor, RunContext& context, RunJournal& journal) {
  const std::vector<Case>& cases = prepared.cases;
  StringList group_names(cases.size());
  for (const TuningGroup& group : groups) {
    for (const size_t index : group.case_indexes) group_names[index] = group.name;
  }
  BatchCompiler compiler(prepared.suites, cases, job_count, supervisor);
  std::vector<CaseResult>& results = context.get_run().cases;
  size_t position = 0;
  context.run_steps(
      cases.size(), [&](size_t index) { return cases[index].id; },
      [&](size_t index, size_t device) {
        if (position++ < results.size()) return;
        compiler.compile_ahead(index, context.get_run().get_device(device));
        results.push_back(run_and_sanitize_case(cases[index], device, supervisor));
        results.back().group = group_names[index];
        journal.append(results.back());
        log_text(results.back().printf_output);
      });
}

// The journal's cases must be the first ones of this run, with the same settings.
void check_resumed_cases(const std::vector<Case>& cases, const Run& run) {
  for (size_t position = 0; position < run.cases.size(); ++position) {
    const CaseResult& result = run.cases[position];
    const Case& benchmark_case = cases[position % cases.size()];
    const size_t device_position = position / cases.size();
    if (device_position < run.devices.size() &&
        result.device == run.devices[device_position].index &&
        result.settings == benchmark_case.settings)
      continue;
    throw_input_error(
        "--resume: the journal has {} with other settings; drop --resume to start again",
        result.id);
  }
}

// --best is an exhaustive search whose evaluations are the cases of the run.
void select_group_winner(TuningGroup group, const StringList& tuned_parameters,
                         const std::vector<Case>& cases, size_t device, Supervisor& supervisor,
                         Run& run) {
  SearchRecord& search = run.searches.emplace_back(group.name, device, tuned_parameters,
                                                   get_name(StrategyKind::exhaustive),
                                                   double(group.case_indexes.size()));
  std::erase_if(search.tuned_parameters, [&](const std::string& name) {
    return !cases[group.case_indexes.front()].params.contains(name);
  });
  const size_t first_index =
      std::ranges::find(run.cases, device, &CaseResult::device) - run.cases.begin();
  for (size_t& index : group.case_indexes) index += first_index;
  select_winner(
      group, [&](size_t index) { return cases[index - first_index]; }, {}, supervisor, run);
}

}  // namespace

void SuiteRunOptions::declare_best_option(Options& options) {
  options.add_value(
      "--best", "PARAM[,PARAM]",
      [this](const std::string& text) { tuned_parameters = split_list(text); },
      "For each combination of the other parameters, name the fastest passed values of these, and "
      "their ties");
}

void SuiteRunOptions::declare_all(Options& options) {
  options.add_flag("--resume", should_resume,
                   "Continue the unfinished run that -o names, from its journal");
  options.add_value("--run-id", "TEXT", run_id,
                    "Record TEXT in the result; `report` merges only shards with the same TEXT");
  declare(options);
}

void SuiteRunOptions::check_resume_option() const {
  if (should_resume && !output.get_main_output_path())
    throw_input_error("--resume needs the -o FILE.json of the run to continue");
}

std::optional<Provenance> SuiteRunOptions::make_run_provenance(const PreparedCases& prepared,
                                                               const Run& run) const {
  if (!output.has_stored_result() && !output.get_main_output_path()) return std::nullopt;
  Settings settings;
  selection.get_overrides().settings(settings);
  Provenance provenance = make_provenance(prepared, settings, run.devices.front(), run_id);
  std::string winner_ids;
  for (const auto& [id, params] : selection.winners) winner_ids += make_case_id(id, params) + '\n';
  provenance.sources["--tuned"] = compute_digest(winner_ids);
  return provenance;
}

ExitCode run_suites(SuiteRunOptions& options, Supervisor& supervisor,
                    const std::vector<SuiteSource>& sources) {
  options.check_resume_option();
  const PreparedCases prepared = prepare_cases(options, supervisor, sources, false);
  const std::vector<Case>& cases = prepared.cases;
  const std::vector<TuningGroup> groups = build_tuning_groups(cases, options.tuned_parameters);
  if (options.is_dry_run) {
    print_case_list(cases, options.output);
    return ExitCode::ok;
  }

  RunContext context(options, supervisor);
  Run& run = context.get_run();
  run.provenance = options.make_run_provenance(prepared, run);
  RunJournal journal(options.output, options.should_resume, run);
  check_resumed_cases(cases, run);

  run_cases(prepared, groups, options.job_count, supervisor, context, journal);
  context.run_steps(
      groups.size(), [&](size_t index) { return "the best of " + groups[index].name; },
      [&](size_t index, size_t device) {
        select_group_winner(groups[index], options.tuned_parameters, cases, device, supervisor,
                            run);
      });
  add_shares_of_peak(run);
  const ExitCode exit_code = context.finish({.run = &run}, get_exit_code(run));
  journal.remove();
  return exit_code;
}

}  // namespace clbench
