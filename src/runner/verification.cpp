#include "runner/verification.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/comparator.hpp"
#include "data/poison.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "runner/activity.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/output_inspection.hpp"
#include "runner/passed_checksums.hpp"
#include "runner/uninitialized_reads.hpp"
#include "runner/vacuous_check.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// A loop that does not terminate is one more problem: the outputs are still checked and saved.
// Outputs whose checksums are in `checksums` are not checked again, and the others are added.
Outcome<OutputInspection> run_and_inspect(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                          InspectionOptions options, bool forwards_printf,
                                          PassedChecksums& checksums) {
  ActivityMonitor& monitor = loaded_case.get_context().monitor;
  if (forwards_printf) monitor.set_printf_forwarding(true);
  const Outcome<> run = loaded_case.run(options.poison);
  if (forwards_printf) monitor.set_printf_forwarding(false);
  if (options.poison == Poison::third) options.poison.reset();
  if (!run && run.error().status != Status::wrong) return std::unexpected(run.error());
  const ChecksumMap run_checksums = CLBENCH_TRY(loaded_case.compute_output_checksums());
  options.skipped_buffers = checksums.find_passed_buffers(run_checksums);
  checksums.insert(run_checksums);
  OutputInspection inspection = CLBENCH_TRY(inspect_outputs(loaded_case, expected, options));
  if (!run) inspection.problems.insert(inspection.problems.begin(), run.error().message);
  return inspection;
}

// An element that holds the first poison after the first run, and the second poison after the
// second, was not written.
StringList find_unwritten_elements(const Plan& plan, const OutputInspection& first_run,
                                   const OutputInspection& second_run) {
  StringList problems;
  for (const auto& [buffer_index, second_flags] : second_run.outputs_with_poison) {
    if (!first_run.outputs_with_poison.contains(buffer_index)) continue;
    const std::vector<uint8_t>& first_flags = first_run.outputs_with_poison.at(buffer_index);
    size_t index = 0;
    while (index < first_flags.size() && (first_flags[index] == 0 || second_flags[index] == 0))
      ++index;
    if (index < first_flags.size())
      problems.push_back(
          fmt::format("{}[{}] was never written", plan.buffers[buffer_index].name, index));
  }
  return problems;
}

// Like require_no_problems(). If `diagnoses`, further runs test whether mismatches come from
// uninitialized reads, unless the worker's memory can no longer be trusted.
Outcome<> require_diagnosed_success(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                    const OutputInspection& inspection, Poison poison,
                                    bool diagnoses) {
  Outcome<> outcome = require_no_problems(loaded_case, inspection);
  if (outcome || !diagnoses || outcome.error().status != Status::wrong ||
      outcome.error().requires_worker_restart)
    return outcome;
  const std::optional<OutputInspection> diagnosis =
      CLBENCH_TRY(diagnose_uninitialized_reads(loaded_case, expected, inspection.checks, poison));
  if (diagnosis) return require_no_problems(loaded_case, *diagnosis);
  const bool has_wrong_values = std::ranges::any_of(inspection.checks, [](const Check& check) {
    return check.stats.mismatch_count > check.stats.unwritten_count;
  });
  if (poison != Poison::first && has_wrong_values)
    outcome.error().message.insert(0, later_run_prefix);
  // A further run may have written outside a buffer.
  outcome.error().requires_worker_restart = !loaded_case.check_guard_zones();
  return outcome;
}

}  // namespace

Outcome<> require_no_problems(LoadedCase& loaded_case, const OutputInspection& inspection) {
  const Outcome<> guard_zones = loaded_case.check_guard_zones();
  if (!guard_zones && guard_zones.error().status != Status::wrong) return guard_zones;
  StringList lines = CLBENCH_TRY(loaded_case.find_changed_inputs());
  lines.insert(lines.end(), inspection.problems.begin(), inspection.problems.end());
  if (guard_zones && lines.empty()) return {};
  CaseFailure failure = guard_zones ? CaseFailure{Status::wrong} : guard_zones.error();
  if (!guard_zones) lines.insert(lines.begin(), failure.message);
  const std::string& label = loaded_case.get_plan().label;
  failure.message = (label.empty() ? "" : "on " + label + ", ") + join(lines, "\n");
  failure.checks = inspection.checks;
  return std::unexpected(std::move(failure));
}

Status VerificationResult::get_status() const {
  if (std::ranges::any_of(checks,
                          [](const Check& check) { return check.stats.mismatch_count > 0; }))
    return Status::wrong;
  const bool has_compared = std::ranges::any_of(
      checks, [](const Check& check) { return check.stats.compared_count > 0; });
  return has_compared && vacuous_reason.empty() ? Status::passed : Status::unchecked;
}

Outcome<VerificationResult> verify_single_run(LoadedCase& loaded_case,
                                              const ExpectedOutputs& expected,
                                              bool records_fingerprints) {
  PassedChecksums checksums;
  const OutputInspection run = CLBENCH_TRY(run_and_inspect(
      loaded_case, expected, {.records_fingerprints = records_fingerprints}, false, checksums));
  CLBENCH_TRY(require_no_problems(loaded_case, run));
  return VerificationResult{.checks = run.checks,
                            .fingerprints = run.fingerprints,
                            .passed_checksums = std::move(checksums)};
}

Outcome<VerificationResult> verify_case(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                        const VerificationOptions& options) {
  const bool is_thorough = !options.is_built_in && !loaded_case.get_context().device.is_simulator;
  VerificationResult result;
  const OutputInspection first_run =
      CLBENCH_TRY(run_and_inspect(loaded_case, expected,
                                  {.saves_outputs = options.is_primary,
                                   .records_fingerprints = options.records_fingerprints,
                                   .flags_poison = true},
                                  options.is_primary, result.passed_checksums));
  CLBENCH_TRY(
      require_diagnosed_success(loaded_case, expected, first_run, Poison::first, is_thorough));
  result.checks = first_run.checks;
  result.fingerprints = first_run.fingerprints;
  result.download_duration = first_run.download_duration;
  result.check_duration = first_run.check_duration;

  const bool has_accepted_poison = std::ranges::any_of(
      first_run.checks, [](const Check& check) { return check.stats.poison_accepted; });
  if (is_thorough || has_accepted_poison || !first_run.outputs_with_poison.empty()) {
    // An element that is never written has the second poison now, so its buffer has a new checksum.
    OutputInspection second_run = CLBENCH_TRY(
        run_and_inspect(loaded_case, expected, {.poison = Poison::second, .flags_poison = true},
                        false, result.passed_checksums));
    if (second_run.problems.empty())
      second_run.problems = find_unwritten_elements(loaded_case.get_plan(), first_run, second_run);
    CLBENCH_TRY(
        require_diagnosed_success(loaded_case, expected, second_run, Poison::second, is_thorough));
    result.check_duration += second_run.check_duration;
  }
  const bool has_poison = std::ranges::any_of(
      loaded_case.get_plan().buffers, [](const Buffer& buffer) { return !buffer.initial_values; });
  if (is_thorough && has_poison && !options.is_preliminary) {
    const OutputInspection third_run = CLBENCH_TRY(run_and_inspect(
        loaded_case, expected, {.poison = Poison::third}, false, result.passed_checksums));
    CLBENCH_TRY(require_diagnosed_success(loaded_case, expected, third_run, Poison::third, true));
    result.check_duration += third_run.check_duration;
  }
  if (!options.is_built_in)
    result.vacuous_reason = find_vacuous_reason(loaded_case, expected, result.checks);
  return result;
}

}  // namespace clbench
