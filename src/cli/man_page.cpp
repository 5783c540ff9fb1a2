#include "cli/man_page.hpp"

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "cli/program_reference.hpp"
#include "report/escape.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct ManPageEntry {
  const char* term;
  const char* description;
};

constexpr std::array exit_code_entries{
    ManPageEntry{"0",
                 "At least one case ran, none failed, and nothing is missing. For compare, every "
                 "case was compared, or is new, fixed, skipped on both sides or accepted. "
                 "For tune, every search has a winner."},
    ManPageEntry{"1",
                 "A case or a build failed; for tune, a search has no winner. For compare, also: "
                 "the outputs of NEW differ from "
                 "those of OLD. For report, also: a shard is missing or of another run, a run is "
                 "incomplete, or one of several files is unreadable."},
    ManPageEntry{"2",
                 "The command line, a suite, a data file or an output path is invalid, no case "
                 "matched, or an internal error occurred."},
    ManPageEntry{"3",
                 "The regression gate of compare failed: a case is slower, not compared or "
                 "missing, or NEW is incomplete."},
    ManPageEntry{"4", "No device matched, or every case was skipped."},
    ManPageEntry{"128+N", "Signal N interrupted the command; Ctrl-C gives 130."},
};

constexpr std::array environment_entries{
    ManPageEntry{"CLBENCH_DEVICE", "The default value of --device."},
    ManPageEntry{"CLBENCH_KERNEL_DIR",
                 "A directory from which the built-in kernels are read, in place of the copies in "
                 "the executable."},
    ManPageEntry{"NO_COLOR", "If not empty, disables colored output."},
    ManPageEntry{"TERM", "The value dumb disables colored output and the progress line."},
    ManPageEntry{"POCL_AFFINITY",
                 "Whether PoCL pins its threads to cores. If it is unset, clbench sets it to 1 "
                 "when PoCL can use all cores."},
};

// Escapes one line, so that roff prints it literally and a shell accepts what is copied from it.
std::string escape_roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : format_single_line(text)) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '"': escaped += "\\(dq"; break;
      case '`': escaped += "\\(ga"; break;
      case '^': escaped += "\\(ha"; break;
      case '~': escaped += "\\(ti"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string format_bold(std::string_view text) { return "\\fB" + escape_roff(text) + "\\fR"; }
std::string format_italic(std::string_view text) { return "\\fI" + escape_roff(text) + "\\fR"; }

// `roff_tag` is already escaped.
std::string format_tagged_paragraph(const std::string& roff_tag, std::string_view text) {
  return fmt::format(".TP\n{}\n{}\n", roff_tag, escape_roff(text));
}

std::string format_man_page_entries(const auto& entries) {
  std::string roff;
  for (const ManPageEntry& entry : entries)
    roff += format_tagged_paragraph(format_bold(entry.term), entry.description);
  return roff;
}

std::string format_option_list(const std::vector<OptionReference>& options) {
  std::string roff;
  for (const OptionReference& option : options) {
    StringList flags;
    for (const std::string& flag : option.flags) flags.push_back(format_bold(flag));
    std::string tag = join(flags);
    if (!option.value_name.empty())
      tag += (tag.empty() ? "" : " ") + format_italic(option.value_name);
    roff += format_tagged_paragraph(tag, option.help);
  }
  return roff;
}

std::string format_synopsis(const CommandReference& command) {
  std::string roff = format_bold("clbench " + command.name) + " [" + format_italic("OPTIONS") + "]";
  for (const OptionReference& option : command.options) {
    if (!option.flags.empty()) continue;
    if (option.value_name == "COMMAND") roff += R"( \-\-)";
    const std::string argument = format_italic(option.value_name);
    roff += option.is_required ? " " + argument + (option.is_variadic ? "..." : "")
                               : " [" + argument + "]";
  }
  return roff;
}

}  // namespace

std::string format_man_page(const ProgramReference& program) {
  StringList synopses;
  std::string commands;
  std::string examples;
  for (const CommandReference& command : program.subcommands) {
    synopses.push_back(format_synopsis(command));
    commands += fmt::format(".SS clbench {}\n{}.\n{}", escape_roff(command.name),
                            escape_roff(command.summary), format_option_list(command.options));
    examples += fmt::format(".PP\n{}:\n.PP\n.EX\n", escape_roff(command.summary));
    for (const std::string& line : split_lines(command.examples))
      examples += escape_roff(line) + '\n';
    examples += ".EE\n";
  }
  return fmt::format(R"roff(.TH CLBENCH 1 "" "clbench {}" "User Commands"
.nh
.ad l
.SH NAME
clbench \- verify, time and compare OpenCL kernels
.SH SYNOPSIS
{}
.SH DESCRIPTION
{}
A kernel is timed only after its output has been verified.
The result of a command goes to standard output; logs and progress go to standard error.
.SH OPTIONS
{}.SH COMMANDS
{}.SH EXIT STATUS
If several codes apply, the order of precedence is 2, 1, 3, 4.
{}.SH ENVIRONMENT
{}.SH EXAMPLES
{}.SH SEE ALSO
.BR clinfo (1),
.BR oclgrind (1)
.PP
The full manual, with the suite format, is installed in
.IR share/doc/clbench/docs .
)roff",
                     CLBENCH_VERSION, join(synopses, "\n.br\n"), escape_roff(program.summary),
                     format_option_list(program.options), commands,
                     format_man_page_entries(exit_code_entries),
                     format_man_page_entries(environment_entries), examples);
}

}  // namespace clbench
