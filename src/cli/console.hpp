// Console output. A command's result goes to standard output; logs and progress go to standard
// error, with their control characters replaced.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clbench {

// Throws an InputError if `text` cannot be written, except for a closed pipe (EPIPE).
void write_stdout(std::string_view text);
// Whether standard output is a terminal and NO_COLOR is unset or empty.
bool should_use_color();

// Level error: "clbench: error: MESSAGE".
void log_error(std::string_view message);
// Level warning: "clbench: MESSAGE".
void log_note(std::string_view message);
// Level info, without a prefix: kernel printf output or a compiler log.
void log_text(std::string_view text);

// One line of standard error that is updated in place, if that is a terminal.
class StatusLine {
 public:
  StatusLine() = default;
  ~StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  [[nodiscard]] static bool is_visible();
  void set_text(const std::string& text);

 private:
  bool has_text_ = false;
};

// Shows the current step and its number.
class Progress {
 public:
  explicit Progress(size_t step_count) : step_count_(step_count) {}

  void begin_step(const std::string& step_name);

 private:
  StatusLine status_line_;
  size_t step_count_;
  size_t started_count_ = 0;
};

}  // namespace clbench
