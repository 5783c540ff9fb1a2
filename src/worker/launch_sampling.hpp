// Chooses what Oclgrind runs of a plan that is too large to interpret in full.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "plan/plan.hpp"
#include "plan/steps.hpp"

namespace clbench {

struct SampledLaunch {
  Steps preceding_steps;  // they bring the buffers into the state that `launch` starts from
  Launch launch;

  [[nodiscard]] std::set<size_t> get_buffer_indexes() const;
};

// Makes the setup of `plan` its first steps, so that its kernels are simulated too.
void inline_setup(Plan& plan);

// Whether a step that sample_launches() would look at depends on a read-back. Its launches are
// known only in a run, so such a plan cannot be sampled.
bool has_sampled_read_back(const Steps& steps);

// Whether the buffers and launches of `plan` are few enough to try every work-group. For a
// plan that cannot be sampled, only the buffers count.
bool is_small_plan(const Plan& plan);

// Returns the launches of `steps` in order; of a loop, those of the first two iterations and the
// last. If these are many, only the first and the last launch of each kernel remain.
std::vector<SampledLaunch> sample_launches(const Steps& steps);

}  // namespace clbench
