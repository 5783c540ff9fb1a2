#include "worker/portable_fallback.hpp"

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "runner/case_runner.hpp"
#include "runner/device_pool.hpp"
#include "runner/interleaved_runner.hpp"

namespace clbench {
namespace {

// Makes `task` plan the portable form, and returns true, if it plans a vendor form.
bool switch_to_portable_form(CaseTask& task) {
  if (task.identity.workload.empty()) return false;
  const Plan plan = task.make_plan(task.identity.settings);
  if (!std::ranges::contains(plan.program.defines | std::views::keys, "NVIDIA")) return false;
  task.make_plan = [make_plan = std::move(task.make_plan)](Settings settings) {
    settings.tuning = Tuning::portable;
    return make_plan(settings);
  };
  return true;
}

void record_fallback(const std::string& vendor_build_log, CaseResult& result) {
  result.notes.emplace_back(
      "the NVIDIA form of the kernels did not build, so the portable form was used; the "
      "compiler's errors are in build_log of the JSON result");
  result.build_log.insert(0, vendor_build_log + "\n");
}

}  // namespace

CaseReport run_case_with_fallback(DevicePool& pool, CaseTask task) {
  CaseReport first_report = run_case(pool, task);
  if (first_report.result.status != Status::build_error || first_report.requires_worker_restart ||
      !switch_to_portable_form(task)) {
    return first_report;
  }
  CaseReport report = run_case(pool, task);
  record_fallback(first_report.result.build_log, report.result);
  return report;
}

Outcome<InterleavedResult> measure_interleaved_with_fallback(DevicePool& pool,
                                                             std::vector<CaseTask> tasks,
                                                             const InterleavedOptions& options) {
  Outcome<InterleavedResult> first_outcome = measure_interleaved(pool, tasks, options);
  if (first_outcome || first_outcome.error().status != Status::build_error ||
      first_outcome.error().requires_worker_restart) {
    return first_outcome;
  }
  std::vector<size_t> switched_indexes;
  for (size_t index = 0; index < tasks.size(); ++index) {
    if (switch_to_portable_form(tasks[index])) switched_indexes.push_back(index);
  }
  if (switched_indexes.empty()) return first_outcome;
  InterleavedResult result = CLBENCH_TRY(measure_interleaved(pool, tasks, options));
  for (const size_t index : switched_indexes)
    record_fallback(first_outcome.error().build_log, result.results[index]);
  return result;
}

}  // namespace clbench
