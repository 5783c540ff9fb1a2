// The source files, macros and options that `clbench build` and `clbench exec` compile.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "plan/program.hpp"
#include "plan/settings.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {

struct BuildRequest {
  StringList files;
  StringList defines;  // NAME or NAME=VALUE
  StringList includes;
  std::string options;
  bool needs_binary = false;
  Seconds timeout = default_timeout;

  // Returns the name and value of each define; the default value is 1.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> get_macros() const;
  // Reads the files. Throws an InputError.
  [[nodiscard]] Program make_program() const;
};

}  // namespace clbench
