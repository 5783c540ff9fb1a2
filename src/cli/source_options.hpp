// The options that `build` and `exec` share.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "plan/outcome.hpp"
#include "worker/build_request.hpp"

namespace clbench {

// Declares the source files, -D, -I and --options.
inline void declare_source_options(Options& options, BuildRequest& request) {
  options.add_positional("FILE", request.files, 0, "OpenCL C source files, concatenated in order");
  options.add_repeated("-D,--define", "NAME[=VALUE]", request.defines,
                       "Define the macro NAME as VALUE (default 1); repeatable");
  options.add_repeated("-I,--include", "DIRECTORY", request.includes,
                       "Search DIRECTORY for headers; repeatable");
  options.add_value("--options", "TEXT", request.options,
                    "Pass TEXT to the OpenCL compiler as further options");
}

// Returns the compiler's whole log if the build got that far, else the failure's message.
inline const std::string& get_failure_log(const CaseFailure& failure) {
  return failure.build_log.empty() ? failure.message : failure.build_log;
}

}  // namespace clbench
