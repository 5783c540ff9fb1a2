#include "cli/run_context.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <set>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/tuned_winners.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "results/result.hpp"
#include "results/result_json.hpp"
#include "suite/option_values.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json_text.hpp"
#include "worker/supervisor.hpp"
#include "worker/worker_connection.hpp"
#include "worker/worker_process.hpp"

namespace clbench {

void RunOptions::declare(Options& options) {
  constexpr size_t max_job_count = 256;
  device_choice.declare_option(options);
  options.add_flag("--dry-run", is_dry_run,
                   "Check the suites and output paths, and list the cases; run and write nothing");
  options.add_value(
      "--jobs", "N",
      [this](const std::string& text) {
        job_count = evaluate_option_number(text).to_integer_in_range(1, max_job_count);
      },
      "Compile in up to N processes (default: one for each core, as far as device memory allows)");
  selection.declare(options);
  output.declare_options(options);
}

void RunOptions::declare_tuned_option(Options& options) {
  options.add_value("--tuned", "RESULT.json", tuned_path,
                    R"(Take the values under "tune" from the winners in this result of `tune`)");
}

Suites load_suites(const RunOptions& options, Supervisor& supervisor,
                   const std::vector<SuiteSource>& sources) {
  Suites suites(sources.begin(), sources.end());
  bind_device_properties(suites, [&] { return options.device_choice.select(supervisor); });
  return suites;
}

PreparedCases prepare_cases(RunOptions& options, Supervisor& supervisor,
                            const std::vector<SuiteSource>& sources, bool are_versions) {
  PreparedCases prepared{load_suites(options, supervisor, sources)};
  const auto get_devices = [&] { return options.device_choice.select(supervisor); };
  if (!options.tuned_path.empty())
    options.selection.winners = read_tuned_winners(options.tuned_path, get_devices);
  if (!options.old_tuned_path.empty() && sources.size() > 1)
    options.selection.baseline_winners = read_tuned_winners(options.old_tuned_path, get_devices);
  prepared.cases = options.selection.select_cases(prepared.suites, are_versions);
  for (Case& benchmark_case : prepared.cases) {
    benchmark_case.saves_outputs = !are_versions;
    benchmark_case.is_stored = !are_versions && options.output.has_stored_result();
  }
  check_prepared_cases(options, supervisor, prepared);
  return prepared;
}

void check_prepared_cases(const RunOptions& options, Supervisor& supervisor,
                          const PreparedCases& prepared) {
  const auto is_sanitized = [](const Case& benchmark_case) {
    return benchmark_case.settings.sanitize;
  };
  if (std::ranges::any_of(prepared.cases, is_sanitized)) find_oclgrind();
  const size_t device_count =
      options.device_choice.is_all() && !options.is_dry_run ? supervisor.get_devices().size() : 1;
  const std::vector<Path> output_paths = options.output.get_output_paths();
  for (const Path& path : output_paths) {
    for (const std::string& tuned_path : {options.tuned_path, options.old_tuned_path}) {
      if (!tuned_path.empty() && canonicalize_path(path) == canonicalize_path(tuned_path))
        throw_input_error("-o {} would overwrite the result of --tuned", path.string());
    }
  }
  supervisor.set_suites(prepared.suites,
                        check_cases(prepared.suites, prepared.cases, device_count, output_paths));
}

void print_case_list(const std::vector<Case>& cases, const Output& output) {
  JsonValue case_list = JsonValue::array();
  std::string text;
  std::set<std::string> listed_ids;
  for (const Case& benchmark_case : cases) {
    if (!listed_ids.insert(benchmark_case.id).second) continue;
    case_list.push_back(
        {{"id", benchmark_case.id}, {"params", params_to_json(benchmark_case.params)}});
    text += format_single_line(benchmark_case.id) + '\n';
  }
  write_stdout(output.is_json_format() ? format_json({{"cases", case_list}}) : text);
}

RunContext::RunContext(const RunOptions& options, Supervisor& supervisor)
    : output_(options.output), supervisor_(supervisor), run_(start_run()) {
  catch_interrupts();
  run_.devices = options.device_choice.select(supervisor);
  run_.shard = options.selection.get_shard();
}

bool RunContext::run_interruptibly(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Interrupted& interrupted) {
    run_.interrupted = true;
    signal_ = interrupted.signal;
    return false;
  }
}

void RunContext::run_steps(size_t step_count,
                           const std::function<std::string(size_t)>& get_step_name,
                           const std::function<void(size_t, size_t)>& run_step) {
  Progress progress(step_count * run_.devices.size());
  run_interruptibly([&] {
    for (const DeviceInfo& device : run_.devices) {
      for (size_t index = 0; index < step_count && !run_.interrupted; ++index) {
        progress.begin_step(get_step_name(index));
        run_step(index, device.index);
      }
    }
  });
}

ExitCode RunContext::finish(const Report& report, ExitCode exit_code) {
  output_.write_report(report);
  if (signal_ != 0) throw Interrupted(signal_);
  return supervisor_.has_met_input_error() ? ExitCode::bad_input : exit_code;
}

}  // namespace clbench
