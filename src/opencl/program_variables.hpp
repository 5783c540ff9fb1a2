// Finds program-scope variables, which keep their values from one launch to the next. PoCL does not
// report them, so the sources are scanned. Nothing here calls a driver.
#pragma once

#include "plan/program.hpp"

namespace clbench {

// Whether a source or header declares a variable at program scope, or a static one in a function,
// that is not constant. Versions before OpenCL C 2.0 have none.
// Macros are not expanded, and all branches of an #if count.
bool declares_program_variables(const Program& program);

}  // namespace clbench
