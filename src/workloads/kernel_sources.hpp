// Loads the files of kernels/, and resolves their #include lines on the host.
#pragma once

#include <vector>

#include "plan/program.hpp"
#include "support/text.hpp"

namespace clbench {

// Returns the files `names`, which are relative to kernels/, and all files that they include. Each
// file occurs once, after its dependencies. Its #include lines are left empty, which preserves the
// line numbers. An #include is resolved even inside an #if, so a file that applies only to some
// configurations must contain that condition itself.
//
// The files are the embedded ones, or those in the directory CLBENCH_KERNEL_DIR if that is set.
// Throws an InputError if a file in that directory cannot be read.
[[nodiscard]] std::vector<Source> load_kernel_sources(const StringList& names);

}  // namespace clbench
