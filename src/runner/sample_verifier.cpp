#include "runner/sample_verifier.hpp"

#include <cstddef>
#include <ranges>
#include <vector>

#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/timing.hpp"
#include "runner/loaded_case.hpp"
#include "runner/output_inspection.hpp"
#include "runner/verification.hpp"

namespace clbench {

Outcome<Timing> SampleVerifier::run_timed() {
  constexpr size_t max_harmless_download_bytes = size_t{64} << 10U;
  const Timing timing = CLBENCH_TRY(case_.run_timed());
  const size_t downloaded_bytes = CLBENCH_TRY(check_outputs());
  // A check on the host evicts the case's data, so a hot sample needs another warm-up.
  if (downloaded_bytes > max_harmless_download_bytes &&
      case_.get_settings().cache == CacheMode::hot)
    CLBENCH_TRY(case_.run_timed());
  return timing;
}

Outcome<std::vector<StepTime>> SampleVerifier::run_profiled() {
  std::vector<StepTime> step_times = CLBENCH_TRY(case_.run_profiled());
  if (!step_times.empty()) CLBENCH_TRY(check_outputs());
  return step_times;
}

Outcome<> SampleVerifier::finish() { return require_no_problems(case_, {}); }

Outcome<size_t> SampleVerifier::check_outputs() {
  const ChecksumMap checksums = CLBENCH_TRY(case_.compute_output_checksums());
  const InspectionOptions options{.skipped_buffers =
                                      passed_checksums_.find_passed_buffers(checksums)};
  if (options.skipped_buffers.size() == checksums.size()) return 0;

  OutputInspection inspection = CLBENCH_TRY(inspect_outputs(case_, expected_, options));
  if (!inspection.problems.empty()) {
    inspection.problems.front().insert(0, later_run_prefix);
    CLBENCH_TRY(require_no_problems(case_, inspection));
  }
  passed_checksums_.insert(checksums);
  size_t downloaded_bytes = 0;
  for (const size_t index : checksums | std::views::keys) {
    if (!options.skipped_buffers.contains(index))
      downloaded_bytes += case_.get_plan().buffers[index].get_byte_size();
  }
  return downloaded_bytes;
}

}  // namespace clbench
