// The workers' part of --sanitize: saving a snapshot of a launch's buffers on the real device, and
// running a plan or one of its launches on Oclgrind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "runner/device_pool.hpp"

namespace clbench {

// The contents of the buffers that one launch takes, as they are just before that launch.
struct Snapshot {
  size_t launch_index = 0;  // in the result of sample_launches()
  std::string path;
};

struct SimulationOptions {
  // If present, only the first and the last work-group of that launch run.
  std::optional<Snapshot> snapshot;
  // With a snapshot: if not 0, each buffer is truncated to about this size.
  uint64_t max_buffer_bytes = 0;
  bool detects_races = true;
  bool detects_uninitialized_values = true;
};

// Runs the steps of `plan` that precede the launch, and writes the snapshot's file.
Outcome<> save_snapshot(const DeviceContext& context, Plan plan, Settings settings,
                        const Snapshot& snapshot);

// Oclgrind reads these variables when a device is opened, and at each launch.
void set_simulation_environment(const SimulationOptions& options);

// Runs `plan` once, within settings.timeout, and Oclgrind logs what it finds. Fails with
// Status::wrong only if a run of all work-groups leaves an expected element unwritten.
Outcome<> simulate_plan(const DeviceContext& context, Plan plan, Settings settings,
                        const SimulationOptions& options);

}  // namespace clbench
