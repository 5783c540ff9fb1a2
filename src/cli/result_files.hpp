// Reads the stored results that `report` and `compare` are given.
#pragma once

#include <vector>

#include "cli/output.hpp"
#include "results/merge.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {

struct ResultFiles {
  std::vector<NamedRun> runs;  // at least one
  StringList errors;           // one for each file that could not be read
};

// Each path is a result, a journal, or a directory that is searched for those. Throws an
// InputError if none can be read, or if an output of the command would replace one.
ResultFiles read_result_files(const StringList& paths, const Output& output);

// Whether `path` is a journal, or a file with the keys of a result, rather than a suite.
bool is_result_or_journal(const Path& path);

}  // namespace clbench
