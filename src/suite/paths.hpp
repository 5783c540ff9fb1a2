#pragma once

#include <map>
#include <set>
#include <string>

#include "support/files.hpp"

namespace clbench {

// Collects the files that a command reads and writes, to find conflicts before it runs.
class PathChecker {
 public:
  void add_input(const Path& path) { inputs_.insert(path); }
  // Throws an InputError if `path` is not writable or is already an output. `writer` names the
  // option or buffer that writes it.
  void add_output(const Path& path, const std::string& writer);
  // Throws an InputError if an output would overwrite an input.
  void reject_overwritten_inputs() const;

 private:
  std::set<Path> inputs_;
  std::map<Path, std::string> outputs_;
};

}  // namespace clbench
