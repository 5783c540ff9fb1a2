#include "cli/bash_completion.hpp"

#include <string>
#include <vector>

#include <fmt/core.h>

#include "cli/program_reference.hpp"
#include "report/formats.hpp"
#include "suite/suite.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

StringList get_long_flags(const std::vector<OptionReference>& options) {
  StringList long_flags;
  for (const OptionReference& option : options) {
    for (const std::string& flag : option.flags) {
      if (flag.starts_with("--")) long_flags.push_back(flag);
    }
  }
  return long_flags;
}

}  // namespace

std::string format_bash_completion(const ProgramReference& program) {
  StringList first_words = get_long_flags(program.options);
  std::string option_branches;
  for (const CommandReference& command : program.subcommands) {
    first_words.push_back(command.name);
    option_branches += fmt::format("      {}) words='{}' ;;\n", command.name,
                                   join(get_long_flags(command.options), " "));
  }
  return fmt::format(R"bash(_clbench() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words='' files=()
  if ((COMP_CWORD == 1)); then
    words='{}'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  else
    case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}} in
      *:--format) words='{}' ;;
      *:--device) words='cpu gpu all' ;;
      *:--cache) words='cold hot' ;;
      *:--strategy) words='auto random exhaustive' ;;
      *:--tuning) words='auto cpu gpu portable' ;;
      run:* | list:*) words='{}' ;&
      *) mapfile -t files < <(compgen -f -- "$word") ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  COMPREPLY+=("${{files[@]}}")
}}
complete -o filenames -F _clbench clbench
)bash",
                     join(first_words, " "), option_branches, join(get_format_names(), " "),
                     join(get_target_names(), " "));
}

}  // namespace clbench
