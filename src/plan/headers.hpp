// Finds the headers that a program's sources include.
#pragma once

#include "plan/program.hpp"

namespace clbench {

// Sets program.headers. Call it once the sources, defines and include directories are complete.
// Throws an InputError.
void find_headers(Program& program);

}  // namespace clbench
