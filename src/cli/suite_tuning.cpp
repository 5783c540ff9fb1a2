#include "cli/suite_tuning.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/device_evaluator.hpp"
#include "cli/exit_code.hpp"
#include "cli/run_context.hpp"
#include "cli/run_journal.hpp"
#include "cli/search_progress.hpp"
#include "cli/suite_run.hpp"
#include "cli/tune_options.hpp"
#include "cli/winner_selection.hpp"
#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "space/parameter_space.hpp"
#include "suite/suite.hpp"
#include "suite/tuning_problem.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tuning/final_round.hpp"
#include "tuning/search_loop.hpp"
#include "tuning/search_strategy.hpp"
#include "worker/compile_pool.hpp"
#include "worker/supervisor.hpp"
#include "worker/worker_process.hpp"

namespace clbench {
namespace {

// The share of a time limit that is kept for the final rounds, and of the search's time that they
// sample for.
constexpr double final_round_share = 0.1;

// The first case of each problem stands for all of its cases, under the problem's id.
std::vector<Case> make_first_cases(const std::vector<TuningProblem>& problems) {
  std::vector<Case> cases;
  for (const TuningProblem& problem : problems) {
    Case& first_case = cases.emplace_back(problem.make_case(problem.get_first_configuration()));
    first_case.id = problem.get_id();
    first_case.saves_outputs = false;
    if (first_case.settings.check_only)
      throw_input_error("a search needs times; drop --check-only");
  }
  return cases;
}

// A journal holds indexes into the lists of values, so it fits only a run with the same lists.
std::string compute_space_digest(const std::vector<TuningProblem>& problems) {
  std::string text;
  for (const TuningProblem& problem : problems) {
    for (const Dimension& dimension : problem.get_space().get_dimensions()) {
      text += '\n' + dimension.name;
      for (const Value& value : dimension.values) text += ' ' + format_value(value);
    }
  }
  return compute_digest(text);
}

// Runs the searches of all problems on all devices, and then their final rounds.
class SearchRunner {
 public:
  SearchRunner(const PreparedCases& prepared, const std::vector<TuningProblem>& problems,
               const TuneOptions& tune_options, Supervisor& supervisor, Run& run)
      : prepared_(prepared),
        problems_(problems),
        tune_options_(tune_options),
        supervisor_(supervisor),
        run_(run) {
    for (const DeviceInfo& device : run.devices) {
      for (const TuningProblem& problem : problems) {
        SearchRecord& search = run.searches.emplace_back(problem.get_id(), device.index);
        for (const Dimension& dimension : problem.get_space().get_dimensions())
          search.tuned_parameters.push_back(dimension.name);
        search.strategy = get_name(tune_options.make_search_options(0).strategy);
      }
    }
  }

  void run_searches(size_t requested_job_count, RunJournal& journal) {
    size_t search_index = 0;
    for (const DeviceInfo& device : run_.devices) {
      const size_t job_count =
          requested_job_count > 0 ? requested_job_count : get_default_job_count(device);
      DeviceEvaluator evaluator(prepared_.suites, device, job_count, supervisor_);
      evaluations_by_benchmark_.clear();
      for (size_t count = 0; count < problems_.size(); ++count)
        run_search(search_index++, supports_compile_pool(device) ? job_count : 1, evaluator,
                   journal);
      compile_duration_ += evaluator.get_compile_duration();
    }
  }

  // Continues after the searches whose final round has ended.
  void run_final_rounds(bool is_brief) {
    constexpr Seconds min_sampling_time{0.5};
    const Seconds time_share =
        final_round_share * Seconds(stopwatch_.get_elapsed()) / double(run_.searches.size());
    const FinalRoundOptions options{
        .max_candidate_count = is_brief ? 3U : 8U,
        .max_time = is_brief ? min_sampling_time : std::max(time_share, min_sampling_time),
        .runs_soak_and_sanitizer = true};
    const ScopedTimer timer(final_round_duration_);
    StatusLine status_line;
    for (; ranked_count_ < run_.searches.size(); ++ranked_count_) {
      const TuningGroup group = find_evaluations(run_.searches[ranked_count_]);
      if (run_.interrupted && group.case_indexes.empty()) continue;
      status_line.set_text("the final round of " + group.name);
      const TuningProblem& problem = problems_[ranked_count_ % problems_.size()];
      select_winner(
          group, [&](size_t index) { return problem.make_case(run_.cases[index].value_indexes); },
          options, supervisor_, run_);
    }
  }

  [[nodiscard]] std::string describe_durations() const {
    const auto to_seconds = [](Seconds duration) { return duration.count(); };
    const Seconds total = stopwatch_.get_elapsed();
    return fmt::format(
        "{} in {:.1f} s: {:.1f} s waiting for compilers, {:.1f} s checking and timing, {:.1f} s "
        "choosing configurations, {:.1f} s in the final round",
        format_count(evaluation_count_, "evaluation"), total.count(), to_seconds(compile_duration_),
        to_seconds(total - compile_duration_ - strategy_duration_ - final_round_duration_),
        to_seconds(strategy_duration_), to_seconds(final_round_duration_));
  }

 private:
  [[nodiscard]] TuningGroup find_evaluations(const SearchRecord& search) const {
    TuningGroup group{search.group};
    for (const auto& [index, result] : std::views::enumerate(run_.cases)) {
      if (result.group == search.group && result.device == search.device)
        group.case_indexes.push_back(index);
    }
    return group;
  }

  void restore_evaluations(const SearchRecord& search, const ParameterSpace& space,
                           SearchLoop& loop) const {
    const auto is_in_range = [](uint32_t index, const Dimension& dimension) {
      return index < dimension.values.size();
    };
    for (const size_t index : find_evaluations(search).case_indexes) {
      const CaseResult& result = run_.cases[index];
      if (!std::ranges::equal(result.value_indexes, space.get_dimensions(), is_in_range) ||
          !space.contains(result.value_indexes)) {
        throw_input_error("--resume: {} is not a valid configuration; drop --resume to start again",
                          truncate_text(result.id, 300));
      }
      loop.record_result(result);
    }
  }

  void run_search(size_t search_index, size_t job_count, DeviceEvaluator& evaluator,
                  RunJournal& journal) {
    constexpr Seconds min_run_duration{10};
    const Stopwatch stopwatch;
    SearchRecord& search = run_.searches[search_index];
    const TuningProblem& problem = problems_[search_index % problems_.size()];
    const Case& first_case = prepared_.cases[search_index % problems_.size()];
    const Seconds time_limit =
        ((1 - final_round_share) * tune_options_.get_time_limit() - stopwatch_.get_elapsed()) /
        double(run_.searches.size() - search_index);
    evaluator.begin_search(std::max(time_limit, min_run_duration));

    const SearchOptions options = tune_options_.make_search_options(first_case.settings.seed);
    std::vector<Evaluation>& previous =
        evaluations_by_benchmark_[{first_case.suite_index, first_case.benchmark_index}];
    const std::unique_ptr<SearchStrategy> strategy =
        make_search_strategy(problem.get_space(), options, previous);
    strategy_duration_ += stopwatch.get_elapsed();
    const std::optional<size_t> space_size = strategy->get_space_size();
    search.configuration_count = double(space_size.value_or(0));
    SearchLoop loop(
        *strategy,
        [&](const Configuration& configuration) { return problem.make_case(configuration); },
        evaluator, choose_pending_count(options, job_count));
    restore_evaluations(search, problem.get_space(), loop);

    const size_t max_evaluation_count = std::min(options.budget, space_size.value_or(SIZE_MAX));
    SearchProgress progress(search, max_evaluation_count);
    progress.update(loop);
    while (std::optional<CaseResult> result = loop.evaluate_next_configuration()) {
      result->group = search.group;
      journal.append(run_.cases.emplace_back(*result));
      ++evaluation_count_;
      progress.update(loop);
      if (result->status == Status::unchecked && result->checks.empty()) {
        run_.notes.push_back(fmt::format(
            R"(the search of {} has ended, because only a checked configuration can win; give a buffer an "expect")",
            search.group));
        break;
      }
      if (stopwatch.get_elapsed() < time_limit) continue;
      if (loop.get_evaluations().size() < max_evaluation_count) {
        run_.notes.push_back(fmt::format(
            "the search of {} reached its time limit; --resume or --time-limit gives it more time",
            search.group));
      }
      break;
    }
    strategy_duration_ += loop.get_strategy_duration();
    previous = loop.get_evaluations();
  }

  const PreparedCases& prepared_;
  const std::vector<TuningProblem>& problems_;
  const TuneOptions& tune_options_;
  Supervisor& supervisor_;
  Run& run_;
  // The latest search of each suite and benchmark index.
  std::map<std::pair<size_t, size_t>, std::vector<Evaluation>> evaluations_by_benchmark_;
  size_t evaluation_count_ = 0;  // without those of a journal
  size_t ranked_count_ = 0;
  Stopwatch stopwatch_;
  Nanoseconds compile_duration_{};
  Nanoseconds strategy_duration_{};
  Nanoseconds final_round_duration_{};
};

}  // namespace

ExitCode tune_suites(SuiteRunOptions& options, const TuneOptions& tune_options,
                     Supervisor& supervisor, const std::vector<SuiteSource>& sources) {
  options.check_resume_option();
  PreparedCases prepared{load_suites(options, supervisor, sources)};
  const std::vector<TuningProblem> problems =
      options.selection.select_tuning_problems(prepared.suites);
  prepared.cases = make_first_cases(problems);
  check_prepared_cases(options, supervisor, prepared);
  if (options.is_dry_run) {
    print_case_list(prepared.cases, options.output);
    return ExitCode::ok;
  }

  RunContext context(options, supervisor);
  Run& run = context.get_run();
  SearchRunner runner(prepared, problems, tune_options, supervisor, run);
  if (const std::optional<Provenance> provenance = options.make_run_provenance(prepared, run)) {
    run.provenance = provenance;
    run.provenance->selection =
        compute_digest(provenance->selection + compute_space_digest(problems));
  }
  RunJournal journal(options.output, options.should_resume, run);

  const bool is_complete = context.run_interruptibly([&] {
    runner.run_searches(options.job_count, journal);
    runner.run_final_rounds(false);
    log_note(runner.describe_durations());
  });
  if (!is_complete) {
    // A signal to the process group also ends an idle worker, which must not count as a crash.
    supervisor.terminate_worker();
    catch_interrupts();
    log_note("interrupted; a short final round names the best so far, unless interrupted again");
    context.run_interruptibly([&] { runner.run_final_rounds(true); });
  }
  // An expression that is undefined for some configurations fails only those.
  const ExitCode exit_code = get_exit_code(run);
  const ExitCode input_exit_code = context.finish({.run = &run}, exit_code);
  journal.remove();
  return exit_code == ExitCode::ok ? exit_code : input_exit_code;
}

}  // namespace clbench
