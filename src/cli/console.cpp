#include "cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <spdlog/formatter.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "report/escape.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string_view get_environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) == 1 && get_environment_variable("TERM") != "dumb";
}

void replace_progress_line(const std::string& line) {
  if (is_terminal(STDERR_FILENO)) std::fputs(("\r\x1b[K" + line).c_str(), stderr);
}

// Prefixes each message according to its level.
class ConsoleFormatter final : public spdlog::formatter {
 public:
  void format(const spdlog::details::log_msg& message, spdlog::memory_buf_t& buffer) override {
    std::string line;
    if (message.level != spdlog::level::info) line = "clbench: ";
    if (message.level == spdlog::level::err) line += "error: ";
    line += make_printable({message.payload.data(), message.payload.size()}) + '\n';
    buffer.append(line.data(), line.data() + line.size());
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<ConsoleFormatter>();
  }
};

// Returns the logger from spdlog's registry, and registers it on first use.
std::shared_ptr<spdlog::logger> get_logger() {
  if (auto logger = spdlog::get("clbench")) return logger;
  auto logger = spdlog::stderr_logger_st("clbench");
  logger->set_formatter(std::make_unique<ConsoleFormatter>());
  return logger;
}

void log_line(spdlog::level::level_enum level, std::string_view text) {
  replace_progress_line("");
  get_logger()->log(level, spdlog::string_view_t(text.data(), text.size()));
}

}  // namespace

void write_stdout(std::string_view text) {
  replace_progress_line("");
  const bool is_written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!is_written && errno != EPIPE)
    throw_input_error("cannot write to standard output: {}", std::strerror(errno));
}

bool should_use_color() {
  return is_terminal(STDOUT_FILENO) && get_environment_variable("NO_COLOR").empty();
}

void log_error(std::string_view message) { log_line(spdlog::level::err, message); }
void log_note(std::string_view message) { log_line(spdlog::level::warn, message); }

void log_text(std::string_view text) {
  if (text.empty()) return;
  if (text.ends_with('\n')) text.remove_suffix(1);
  log_line(spdlog::level::info, text);
}

StatusLine::~StatusLine() {
  if (has_text_) replace_progress_line("");
}

bool StatusLine::is_visible() { return is_terminal(STDERR_FILENO); }

void StatusLine::set_text(const std::string& text) {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const size_t width = size.ws_col > 10 ? size.ws_col : 80;
  replace_progress_line(truncate_text(format_single_line(text), width - 4));
  has_text_ = true;
}

void Progress::begin_step(const std::string& step_name) {
  status_line_.set_text(fmt::format("[{}/{}] {}", ++started_count_, step_count_, step_name));
}

}  // namespace clbench
