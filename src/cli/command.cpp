#include "cli/command.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/bash_completion.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/man_page.hpp"
#include "cli/program_reference.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct CommandDefinition {
  const char* name;
  Action (*declare)(Options&);
  const char* summary;
  const char* examples;
};

constexpr std::array command_definitions{
    CommandDefinition{"devices", declare_devices_command, "List every OpenCL device",
                      "  clbench devices --format json"},
    CommandDefinition{"list", declare_list_command,
                      "List the built-in workloads and the bundled suites",
                      "  clbench list\n  clbench list radix_sort"},
    CommandDefinition{"build", declare_build_command,
                      "Compile kernels, and show their signatures and limits",
                      "  clbench build blur.cl -D RADIUS=3 -I include"},
    CommandDefinition{
        "run", declare_run_command, "Verify and time the cases of suites or workloads",
        "  clbench run mission\n  clbench run radix_sort --set n=2^20,2^24 --cpu-baseline\n"
        "  clbench run kernels.json --best TILE -o results.json -o report.html"},
    CommandDefinition{
        "exec", declare_exec_command, "Verify and time a kernel without a suite file",
        "  clbench exec saxpy.cl --global 2^20 --arg a=2 --arg x=x.npy --arg y=uniform:2^20 \\\n"
        "      --arg n=2^20 --expect 'y=2*x[i]+y[i]' --save y=out.npy"},
    CommandDefinition{"tune", declare_tune_command,
                      "Search for the fastest correct configuration of a kernel",
                      "  clbench tune gemm.json -o tuned.json -o tuned.h -o report.html\n"
                      "  clbench tune gemm.json --set n=1024,4096 --time-limit 600\n"
                      "  clbench run gemm.json --tuned tuned.json"},
    CommandDefinition{"capture", declare_capture_command,
                      "Rank the kernels of an application by time, and save them as a suite",
                      "  clbench capture out -- python3 app.py\n"
                      "  clbench capture out --kernel gemm --max-bytes 4G -- ./solver input.dat"},
    CommandDefinition{"compare", declare_compare_command,
                      "Fail if a new version is slower than an old one (the regression gate)",
                      "  clbench compare base/kernels.json kernels.json -o gate.md\n"
                      "  clbench compare old-results.json new-results.json --threshold 10"},
    CommandDefinition{"report", declare_report_command,
                      "Merge stored results, and write them in any format",
                      "  clbench report shard-*.json -o all.json -o report.html"},
};

std::vector<OptionReference> describe_options(const CLI::App& parser) {
  std::vector<OptionReference> options;
  for (const CLI::Option* option : parser.get_options()) {
    OptionReference reference{.help = option->get_description()};
    for (const std::string& name : option->get_snames()) reference.flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) reference.flags.push_back("--" + name);
    if (reference.flags.empty()) {
      reference.value_name = option->get_name();
      reference.is_required = option->get_required();
      reference.is_variadic = option->get_expected_max() > option->get_expected_min();
    } else if (option->get_items_expected_max() > 0) {
      reference.value_name = option->get_type_name();
    }
    options.push_back(std::move(reference));
  }
  return options;
}

ProgramReference describe_program(const CLI::App& app) {
  ProgramReference program{.summary = app.get_description(), .options = describe_options(app)};
  for (const CommandDefinition& command : command_definitions) {
    program.subcommands.push_back({command.name, command.summary, command.examples,
                                   describe_options(*app.get_subcommand(command.name))});
  }
  return program;
}

// Returns the arguments in the order that CLI11 takes. CLI11 would give "--name=" the next argument
// as its value, which swallows an option after an unset shell variable, so that form is split.
StringList get_reversed_arguments(std::span<char* const> arguments) {
  StringList reversed;
  bool has_options_ended = false;
  for (const std::string_view argument : arguments) {
    has_options_ended |= argument == "--";
    const bool has_empty_value = !has_options_ended && argument.starts_with("--") &&
                                 argument.find('=') == argument.size() - 1;
    reversed.emplace_back(has_empty_value ? argument.substr(0, argument.size() - 1) : argument);
    if (has_empty_value) reversed.emplace_back();
  }
  std::ranges::reverse(reversed);
  return reversed;
}

}  // namespace

void Options::add_positional(const std::string& name, StringList& values, int value_count,
                             const std::string& help) {
  CLI::Option* option = app_->add_option(name, values, help)->required()->type_name("");
  if (value_count > 0) option->expected(value_count);
}

void Options::add_positional(const std::string& name, std::string& value, const std::string& help) {
  app_->add_option(name, value, help)->required()->type_name("");
}

void Options::add_command_line(const std::string& name, StringList& words,
                               const std::string& help) {
  add_positional(name, words, 1, help);
  // A positional that is a list would otherwise take the values of the following one.
  for (CLI::Option* option : app_->get_options()) {
    if (option->get_positional()) option->allow_extra_args(false);
  }
  command_line_ = &words;
}

void Options::add_optional_positional(const std::string& name, std::string& value,
                                      const std::string& help) {
  app_->add_option(name, value, help)->type_name("");
}

void Options::add_optional_positional(const std::string& name, StringList& values,
                                      const std::string& help) {
  app_->add_option(name, values, help)->type_name("");
}

void Options::add_flag(const std::string& name, const std::function<void()>& on_set,
                       const std::string& help) {
  app_->add_flag_callback(name, on_set, help)->group(group_);
}

void Options::add_flag(const std::string& name, bool& value, const std::string& help) {
  add_flag(name, [&value] { value = true; }, help);
}

void Options::add_value(const std::string& name, const std::string& value_name,
                        const ValueParser& parse_value, const std::string& help) {
  const auto parse_with_context = [=](const std::string& text) {
    try {
      parse_value(text);
    } catch (const InputError& error) {
      throw_input_error("{}: {}", name, error.what());
    }
  };
  app_->add_option_function<std::string>(name, parse_with_context, help)
      ->type_name(value_name)
      ->take_last()
      ->group(group_);
}

void Options::add_value(const std::string& name, const std::string& value_name, std::string& text,
                        const std::string& help) {
  add_value(name, value_name, [&text](const std::string& argument) { text = argument; }, help);
}

void Options::add_repeated(const std::string& name, const std::string& value_name,
                           StringList& values, const std::string& help) {
  app_->add_option(name, values, help)
      ->type_name(value_name)
      ->allow_extra_args(false)
      ->group(group_);
}

ExitCode dispatch_command(int argc, char** argv) {
  CLI::App app("Checks, times and compares OpenCL kernels.", "clbench");
  app.set_version_flag("--version", "clbench " CLBENCH_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  CLI::Option* completion_flag =
      app.add_flag("--bash-completion")->description("Print a completion script for bash");
  const CLI::Option* man_page_flag = app.add_flag("--man-page")
                                         ->description("Print the manual page in roff format")
                                         ->excludes(completion_flag);
  app.footer("Start with `clbench run mission`. `clbench COMMAND --help` has examples.");
  StringList names;
  std::map<const CLI::App*, Action> actions;
  StringList* command_line = nullptr;
  for (const CommandDefinition& command : command_definitions) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    parser->footer(fmt::format("Examples:\n{}", command.examples));
    Options options(*parser);
    actions[parser] = command.declare(options);
    names.emplace_back(command.name);
    if (argc > 1 && names.back() == argv[1]) command_line = options.get_command_line();
  }
  if (argc > 1 && argv[1][0] != '-' && !contains(names, argv[1])) {
    throw_input_error("unknown command '{}'; {}", truncate_text(argv[1]),
                      format_suggestion(argv[1], names));
  }
  // CLI11 would split an argument such as "[1,2]", so it only gets the program's name.
  char** const end = argv + argc;
  char** const separator = command_line ? std::find(argv, end, std::string_view("--")) : end;
  try {
    app.parse(get_reversed_arguments({argv + 1, end - separator > 2 ? separator + 2 : end}));
    if (separator != end && separator + 1 != end) command_line->assign(separator + 1, end);
  } catch (const CLI::Success& request) {
    return ExitCode(app.exit(request));
  } catch (const CLI::ParseError& error) {
    const auto selected_commands = app.get_subcommands();
    throw_input_error("{}; {}see `clbench {}--help`", error.what(),
                      command_line && separator == end ? "put -- before the command, and " : "",
                      selected_commands.empty() ? "" : selected_commands[0]->get_name() + " ");
  }
  if (!app.get_subcommands().empty()) return actions.at(app.get_subcommands()[0])();
  if (completion_flag->count() > 0) {
    write_stdout(format_bash_completion(describe_program(app)));
  } else if (man_page_flag->count() > 0) {
    write_stdout(format_man_page(describe_program(app)));
  } else {
    throw_input_error("a command is required\n\n{}", app.help());
  }
  return ExitCode::ok;
}

}  // namespace clbench
