// The command `compare`.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <regex>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/compare_live.hpp"
#include "cli/exit_code.hpp"
#include "cli/result_files.hpp"
#include "cli/run_context.hpp"
#include "results/comparison.hpp"
#include "results/merge.hpp"
#include "results/result.hpp"
#include "results/stored_comparison.hpp"
#include "suite/option_values.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool holds_results(const std::string& path) {
  std::error_code ignored;
  return (is_directory(Path(path), ignored) && !contains(get_target_names(), path)) ||
         is_result_or_journal(path);
}

struct CompareCommand {
  StringList sides;
  RunOptions options;
  LiveCompareOptions live_options;
  StringList accept_patterns;
  StringList label_assignments;
  bool allow_different = false;
  Comparison comparison;

  ExitCode run() {
    comparison.old_name = sides[0];
    comparison.new_name = sides[1];
    comparison.is_accepted = make_accept_predicate();
    comparison.is_live = !holds_results(sides[0]);
    if (comparison.is_live == holds_results(sides[1])) {
      const std::string& suite_path = sides[comparison.is_live ? 0 : 1];
      const Suite suite(find_suite(suite_path));  // if it is no suite either, that is the error
      throw_input_error(
          "{} is a suite, and the other side is not; compare two suites, or two results",
          suite_path);
    }
    if (!comparison.is_live) return run_stored_comparison();
    for (const std::string& assignment : label_assignments) {
      const size_t separator = assignment.rfind('=');
      if (separator == std::string::npos || separator == 0)
        throw_input_error("--label {}: expected DIRECTORY=NAME", truncate_text(assignment));
      live_options.labels[assignment.substr(0, separator)] = assignment.substr(separator + 1);
    }
    try {
      return run_live_comparison(options, live_options, comparison);
    } catch (const InputError& error) {
      throw InputError(apply_labels(error.what(), live_options.labels));
    }
  }

  [[nodiscard]] std::function<bool(const std::string&)> make_accept_predicate() const {
    std::vector<std::regex> patterns;
    for (const std::string& pattern : accept_patterns) {
      // An unset variable in a CI job would otherwise accept every case.
      if (pattern.empty()) continue;
      try {
        patterns.emplace_back(pattern);
      } catch (const std::regex_error& error) {
        throw_input_error("--accept: '{}' is not a regular expression: {}", truncate_text(pattern),
                          error.what());
      }
    }
    return [patterns](const std::string& id) {
      return std::ranges::any_of(
          patterns, [&](const std::regex& pattern) { return std::regex_search(id, pattern); });
    };
  }

  [[nodiscard]] std::vector<NamedRun> read_side(const std::string& path) const {
    ResultFiles files = read_result_files({path}, options.output);
    if (!files.errors.empty()) throw InputError(join(files.errors, "\n"));
    return std::move(files.runs);
  }

  // Returns the earlier runs from the oldest, followed by NEW.
  [[nodiscard]] std::vector<Run> read_history() const {
    std::vector<NamedRun> new_runs = read_side(sides[1]);
    std::vector<NamedRun> old_runs = read_side(sides[0]);
    // NEW may already lie in the directory of the earlier results.
    if (std::filesystem::is_directory(sides[0])) {
      std::erase_if(old_runs, [&](const NamedRun& old_run) {
        return std::ranges::any_of(new_runs, [&](const NamedRun& new_run) {
          return canonicalize_path(old_run.name) == canonicalize_path(new_run.name);
        });
      });
      if (old_runs.empty())
        throw_input_error("{} holds no result but NEW itself, so there is nothing to compare with",
                          sides[0]);
    }
    std::vector<Run> history = merge_runs(std::move(old_runs)).history;
    // One shard that is named as a file is meant to stand alone.
    const bool is_single_file = new_runs.size() == 1 && !std::filesystem::is_directory(sides[1]);
    history.push_back(is_single_file ? std::move(new_runs.front().run)
                                     : merge_runs(std::move(new_runs)).run);
    return history;
  }

  ExitCode run_stored_comparison() {
    if (options.selection.changes_cases() || options.is_dry_run || !options.tuned_path.empty() ||
        !options.old_tuned_path.empty()) {
      throw_input_error(
          "stored results are not run again; of the options for cases, only --filter and --shard "
          "apply");
    }
    std::vector<Run> history = read_history();
    StringList ids;
    for (Run& run : history) {
      if (options.device_choice.is_given()) options.device_choice.filter_run(run);
      for (const CaseResult& result : run.cases) ids.push_back(result.id);
    }
    if (ids.empty()) throw_input_error("the results hold no cases");
    const std::set<std::string> selected_ids = options.selection.select_ids(ids);
    for (Run& run : history)
      std::erase_if(run.cases,
                    [&](const CaseResult& result) { return !selected_ids.contains(result.id); });
    compare_stored(std::span(history).first(history.size() - 1), history.back(), allow_different,
                   comparison);
    options.output.write_report({.comparison = &comparison, .history = std::move(history)});
    return get_exit_code(comparison);
  }
};

}  // namespace

Action declare_compare_command(Options& options) {
  const auto command = std::make_shared<CompareCommand>();
  Comparison& comparison = command->comparison;
  command->sides.resize(2);
  options.add_positional(
      "OLD", command->sides[0],
      "A suite, a result, a directory of results, or /dev/null if NEW is a new suite");
  options.add_positional("NEW", command->sides[1], "A suite if OLD is one, and else a result");
  options.add_value(
      "--threshold", "PERCENT",
      [&](const std::string& text) {
        comparison.test.threshold = parse_positive_double(text) / 100;
      },
      "Smallest change of a time that counts as slower or faster (default 5)");
  options.add_flag("--strict", comparison.strict, "Fail the gate for an inconclusive case too");
  options.add_repeated("--accept", "REGEX", command->accept_patterns,
                       "Pass the cases whose id matches REGEX although they are missing, not "
                       "compared, or have other outputs; repeatable");
  options.add_flag("--allow-different", command->allow_different,
                   "Compare stored results of different devices, cache modes or clocks");
  options.add_repeated(
      "--label", "DIRECTORY=NAME", command->label_assignments,
      "Show paths under DIRECTORY as NAME:PATH, for example with a commit id as NAME; repeatable");
  options.add_value(
      "--work-tree", "DIRECTORY",
      [&work_tree = command->live_options.work_tree](const std::string& text) { work_tree = text; },
      "Do not compare a case whose OLD reads a kernel or header under DIRECTORY, the checkout of "
      "NEW");
  command->options.selection.defaults.max_time = Seconds(10);
  command->options.declare_tuned_option(options);
  options.add_value("--old-tuned", "RESULT.json", command->options.old_tuned_path,
                    "Take OLD's winners from this result of `tune`, in place of that of --tuned");
  command->options.declare(options);
  return [command] { return command->run(); };
}

}  // namespace clbench
