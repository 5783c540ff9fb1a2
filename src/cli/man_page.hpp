#pragma once

#include <string>

#include "cli/program_reference.hpp"

namespace clbench {

// Returns the manual page clbench(1), in roff with the man macros.
std::string format_man_page(const ProgramReference& program);

}  // namespace clbench
