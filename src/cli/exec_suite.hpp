// Writes the suite that is equivalent to an `exec` command line.
#pragma once

#include "plan/signature.hpp"
#include "suite/exec_spec.hpp"
#include "suite/expand.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "worker/build_request.hpp"

namespace clbench {

struct ExecRequest : ExecLaunchOptions {
  BuildRequest sources;
  StringList tuned_assignments;  // --tune NAME=V,V
  StringList conditions;         // --where
};

// Adds the names of --tune to `overrides` as parameters, and to the sources of `request` as macros.
// Throws an InputError.
void add_tuned_parameters(ExecRequest& request, Overrides& overrides);

// Throws an InputError for a macro such as -D V=V, where V is a parameter of --set. Call it before
// the first build, which that macro may break.
void check_exec_macros(const ExecRequest& request, const Overrides& overrides);

// Throws an InputError; if arguments are missing, its message holds a command line to complete.
JsonValue write_exec_suite(const ExecRequest& request, const BuildInfo& build,
                           const Overrides& overrides);

}  // namespace clbench
