// A description of the commands and their options, from which the man page and the bash completion
// are generated.
#pragma once

#include <string>
#include <vector>

#include "support/text.hpp"

namespace clbench {

struct OptionReference {
  StringList flags;        // such as {"-o", "--output"}; empty for a positional argument
  std::string value_name;  // such as "FILE"; empty if the option takes no value
  std::string help;
  bool is_required = false;  // positional arguments only
  bool is_variadic = false;  // positional arguments only
};

struct CommandReference {
  std::string name;
  std::string summary;
  std::string examples;  // shell command lines
  std::vector<OptionReference> options;
};

struct ProgramReference {
  std::string summary;
  std::vector<OptionReference> options;  // valid without a command
  std::vector<CommandReference> subcommands;
};

}  // namespace clbench
