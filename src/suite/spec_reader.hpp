// Reads JSON into specs, and checks all that does not depend on a case's parameters. Each function
// throws a LocatedError.
#pragma once

#include "suite/json.hpp"
#include "suite/spec.hpp"

namespace clbench {

[[nodiscard]] SuiteSpec read_suite_spec(const Json& json);

}  // namespace clbench
