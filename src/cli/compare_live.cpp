#include "cli/compare_live.hpp"

#include <cstddef>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/run_context.hpp"
#include "plan/case.hpp"
#include "results/comparison.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/batch_compiler.hpp"
#include "worker/live_comparison.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

// Returns the source files of a case with the user's kernels.
std::set<Path> find_kernel_files(const Suites& suites, const Case& benchmark_case) {
  const Suite& suite = suites[benchmark_case.suite_index];
  std::set<Path> paths;
  if (suite.get_benchmarks()[benchmark_case.benchmark_index].workload) return paths;
  for (const Path& file : plan_kernels(suite, benchmark_case).program.get_files())
    paths.insert(canonicalize_path(file));
  return paths;
}

// An absolute path or a link can lead OLD to the very kernel that NEW has changed.
void find_work_tree_reads(const Suites& suites, const Path& work_tree,
                          std::vector<CasePair>& pairs) {
  const Path root = canonicalize_path(work_tree) / "";
  for (CasePair& pair : pairs) {
    if (!pair.baseline || !pair.candidate) continue;
    for (const Path& file : find_kernel_files(suites, *pair.baseline)) {
      if (!file.native().starts_with(root.native())) continue;
      pair.obstacle = {
          NotComparedCause::old_reads_new,
          fmt::format("OLD reads {} from the work tree; name that file by a relative path",
                      file.string())};
    }
  }
}

std::optional<std::string> describe_shared_sources(const Suites& suites,
                                                   const std::vector<CasePair>& pairs) {
  std::set<Path> shared_files;
  for (const CasePair& pair : pairs) {
    if (!pair.baseline || !pair.candidate) continue;
    std::set<Path> files = find_kernel_files(suites, *pair.baseline);
    if (files == find_kernel_files(suites, *pair.candidate)) shared_files.merge(files);
  }
  if (shared_files.empty()) return std::nullopt;
  return "both suites use the same kernel files, so a change to those cannot show: " +
         truncate_text(join({shared_files.begin(), shared_files.end()}), 300);
}

void apply_labels_to_report(const std::map<std::string, std::string>& labels,
                            Comparison& comparison) {
  comparison.old_name = apply_labels(comparison.old_name, labels);
  comparison.new_name = apply_labels(comparison.new_name, labels);
  for (std::string& note : comparison.context.notes) note = apply_labels(note, labels);
  for (ComparedCase& compared : comparison.cases)
    compared.message = apply_labels(compared.message, labels);
}

}  // namespace

std::string apply_labels(std::string text, const std::map<std::string, std::string>& labels) {
  // In reverse order, a directory comes before the directories that contain it.
  for (const auto& [directory, name] : std::views::reverse(labels))
    boost::replace_all(text, (Path(directory) / "").string(), name + ":");
  return text;
}

ExitCode run_live_comparison(RunOptions& options, const LiveCompareOptions& live_options,
                             Comparison& comparison) {
  std::vector<SuiteSource> sources;
  if (comparison.old_name != empty_suite_path) sources.push_back(find_suite(comparison.old_name));
  sources.push_back(find_suite(comparison.new_name));
  Supervisor supervisor;
  const PreparedCases prepared = prepare_cases(options, supervisor, sources, true);
  if (options.is_dry_run) {
    print_case_list(prepared.cases, options.output);
    return ExitCode::ok;
  }

  RunContext context(options, supervisor);
  Run& run = context.get_run();
  std::vector<CasePair> pairs = pair_cases(prepared.cases, sources.size() - 1);
  for (CasePair& pair : pairs) {
    pair.shares_winner =
        !options.selection.baseline_winners && options.selection.winners.contains(pair.get_id());
  }
  if (!live_options.work_tree.empty())
    find_work_tree_reads(prepared.suites, live_options.work_tree, pairs);
  if (canonicalize_path(comparison.old_name) != canonicalize_path(comparison.new_name)) {
    if (const auto note = describe_shared_sources(prepared.suites, pairs))
      log_note(run.notes.emplace_back(*note));
  }
  comparison.test.case_count =
      (run.shard ? run.shard->total_cases : pairs.size()) * run.devices.size();
  std::vector<Case> ordered_cases;
  std::vector<size_t> first_case_indexes;  // of each pair
  for (const CasePair& pair : pairs) {
    first_case_indexes.push_back(ordered_cases.size());
    if (pair.baseline && pair.candidate) ordered_cases.push_back(*pair.baseline);
    if (pair.candidate) ordered_cases.push_back(*pair.candidate);
  }
  BatchCompiler compiler(prepared.suites, ordered_cases, options.job_count, supervisor);
  context.run_steps(
      pairs.size(), [&](size_t index) { return pairs[index].get_id(); },
      [&](size_t index, size_t device) {
        compiler.compile_ahead(first_case_indexes[index], run.get_device(device));
        compare_live(pairs[index], device, supervisor, comparison);
      });
  comparison.context = run;
  apply_labels_to_report(live_options.labels, comparison);
  return context.finish({.comparison = &comparison}, get_exit_code(comparison));
}

}  // namespace clbench
