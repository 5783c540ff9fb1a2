// Runs the untimed "setup" steps of a case.
#pragma once

#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "runner/device_pool.hpp"

namespace clbench {

// Returns `plan` with the outcome of its setup as the initial values, from which its expected
// values derive too. The arrays are keyed by their contents, so cases whose setups write equal
// values share them. A plan without a setup is returned unchanged.
Outcome<Plan> apply_setup(const DeviceContext& context, Plan plan, const Settings& settings);

}  // namespace clbench
