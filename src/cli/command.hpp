// Command-line parsing: the interface through which each command declares its options.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "cli/exit_code.hpp"
#include "support/text.hpp"

namespace CLI {
class App;
}

namespace clbench {

// Ends the command with ExitCode::no_device.
class NoDeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Declares the options of one command. It hides CLI11, which is slow to compile, from the callers.
class Options {
 public:
  using ValueParser = std::function<void(const std::string&)>;

  explicit Options(CLI::App& app) : app_(&app) {}

  // Lists the options that are added afterwards under `group_name` in the help.
  void set_group(const std::string& group_name) { group_ = group_name; }
  // A `value_count` of 0 accepts one or more values.
  void add_positional(const std::string& name, StringList& values, int value_count,
                      const std::string& help);
  void add_positional(const std::string& name, std::string& value, const std::string& help);
  // The last positional: another program's command line, which is everything after "--", verbatim.
  void add_command_line(const std::string& name, StringList& words, const std::string& help);
  [[nodiscard]] StringList* get_command_line() const { return command_line_; }
  void add_optional_positional(const std::string& name, std::string& value,
                               const std::string& help);
  void add_optional_positional(const std::string& name, StringList& values,
                               const std::string& help);
  void add_flag(const std::string& name, const std::function<void()>& on_set,
                const std::string& help);
  void add_flag(const std::string& name, bool& value, const std::string& help);
  // An InputError from `parse_value` is rethrown with `name` as a prefix.
  void add_value(const std::string& name, const std::string& value_name,
                 const ValueParser& parse_value, const std::string& help);
  void add_value(const std::string& name, const std::string& value_name, std::string& text,
                 const std::string& help);
  void add_repeated(const std::string& name, const std::string& value_name, StringList& values,
                    const std::string& help);

 private:
  CLI::App* app_;
  StringList* command_line_ = nullptr;
  std::string group_ = "Options";
};

// Each function declares a command's options, and returns the action to call after parsing.
using Action = std::function<ExitCode()>;
Action declare_devices_command(Options& options);
Action declare_list_command(Options& options);
Action declare_build_command(Options& options);
Action declare_run_command(Options& options);
Action declare_exec_command(Options& options);
Action declare_tune_command(Options& options);
Action declare_capture_command(Options& options);
Action declare_compare_command(Options& options);
Action declare_report_command(Options& options);

// Parses the command line and runs the selected command, whose exceptions propagate.
ExitCode dispatch_command(int argc, char** argv);

}  // namespace clbench
