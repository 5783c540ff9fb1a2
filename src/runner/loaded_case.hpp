// The first two stages of a case: building its program, and loading its inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "data/poison.hpp"
#include "opencl/session.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/timing.hpp"
#include "runner/activity.hpp"
#include "runner/device_pool.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

struct BuildResult {
  BuildInfo info;
  Nanoseconds duration{};  // near 0 for a cached program
};

Outcome<BuildResult> build_program(const DeviceContext& context, const Program& program,
                                   Seconds timeout);

using ChecksumMap = std::map<size_t, Checksum>;  // by buffer index

// A plan that is ready to run. Each call reports its activity, with the timeout that applies.
class LoadedCase {
 public:
  // `plan` must outlive the object.
  LoadedCase(const DeviceContext& context, const Plan& plan, const Settings& settings,
             std::unique_ptr<Execution> execution)
      : context_(context),
        plan_(&plan),
        settings_(settings),
        execution_(std::move(execution)),
        names_seed_(settings.soak > 1) {}

  [[nodiscard]] const DeviceContext& get_context() const { return context_; }
  [[nodiscard]] const Plan& get_plan() const { return *plan_; }
  [[nodiscard]] const Settings& get_settings() const { return settings_; }
  [[nodiscard]] const Execution& get_execution() const { return *execution_; }
  // Whether the final contents of the buffer are a result of the case.
  [[nodiscard]] bool is_output(size_t buffer_index) const;

  // Returns the indexes of the buffers whose final contents the "expect" of this one reads.
  [[nodiscard]] std::set<size_t> get_checked_buffers(size_t buffer_index) const;

  // Continues with `plan`, which differs from the current one only in its seed and its expected
  // values, on the same program and memory.
  Outcome<> replace_inputs(const Plan& plan, uint64_t seed);

  // Without `poison`, the buffers that have no initial values start as zeros.
  Outcome<> run(std::optional<Poison> poison);
  Outcome<Timing> run_timed();
  Outcome<std::vector<StepTime>> run_profiled();
  // Afterwards the activity is Phase::checking, which has no timeout.
  Outcome<Download> download(size_t buffer_index);
  // Of the buffers that have an "expect". Each covers all of get_checked_buffers().
  Outcome<ChecksumMap> compute_output_checksums();
  // Returns a message for each read-only input that has changed.
  Outcome<StringList> find_changed_inputs();
  // Fails with Status::wrong if a guard zone has changed.
  Outcome<> check_guard_zones();

 private:
  void begin_run(Phase phase);
  void begin_transfer(Phase phase);

  DeviceContext context_;
  const Plan* plan_;
  Settings settings_;
  std::unique_ptr<Execution> execution_;
  bool names_seed_;  // in the activity of a run
};

struct LoadResult {
  LoadedCase loaded_case;
  Nanoseconds generation_duration{};
  Nanoseconds upload_duration{};
};

// Allocates the buffers of `plan`, whose program is built, and uploads their initial values.
Outcome<LoadResult> load_inputs(const DeviceContext& context, const Plan& plan,
                                const Settings& settings);

// Returns the timeout of a driver call that runs none of the user's code.
Seconds get_driver_timeout(const Settings& settings);

}  // namespace clbench
