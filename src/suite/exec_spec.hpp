// Builds the suite that is equivalent to an `exec` command line.
#pragma once

#include <string>

#include "plan/signature.hpp"
#include "suite/expand.hpp"
#include "suite/spec.hpp"
#include "support/text.hpp"

namespace clbench {

// The options of `exec` that describe the launches, as the user typed them.
struct ExecLaunchOptions {
  StringList kernels;
  std::string global;
  std::string local;
  std::string offset;
  std::string reference;
  // Each item is NAME=VALUE.
  StringList args;
  StringList expects;
  StringList tolerances;
  StringList saves;
};

// `build` describes `program`. Throws an InputError; if arguments are missing, its message holds a
// command line to complete.
[[nodiscard]] SuiteSpec make_exec_spec(const ProgramSpec& program, const ExecLaunchOptions& options,
                                       const BuildInfo& build, const Overrides& overrides);

}  // namespace clbench
