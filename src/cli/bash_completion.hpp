#pragma once

#include <string>

#include "cli/program_reference.hpp"

namespace clbench {

// Returns a bash script that completes commands, options, option values, targets and file names.
std::string format_bash_completion(const ProgramReference& program);

}  // namespace clbench
