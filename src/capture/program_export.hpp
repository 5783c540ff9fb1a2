#pragma once

#include <map>
#include <string>
#include <vector>

#include "capture/trace_format.hpp"
#include "support/text.hpp"

namespace clbench {

// A program as the files of one directory, which build without the application's files.
struct ExportedProgram {
  std::map<std::string, std::string> files;  // the text of each source and header, by file name
  StringList sources;                        // file names, to be concatenated in order
  std::vector<TracedMacro> macros;
  std::string options;
};

// The sources are named after `name`. An #include is rewritten where it does not name its header by
// the file name alone. Linked units get the directives that let them be concatenated.
[[nodiscard]] ExportedProgram export_program(const TracedProgram& program, const std::string& name);

}  // namespace clbench
