#include "host/process_group.hpp"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <expected>
#include <filesystem>
#include <functional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "support/unique_fd.hpp"

namespace clbench {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> fds{};
    check_syscall(pipe2(fds.data(), O_CLOEXEC), "pipe");
    read_fd = UniqueFd(fds[0]);
    write_fd = UniqueFd(fds[1]);
  }

  UniqueFd read_fd;
  UniqueFd write_fd;
};

struct SpawnOptions {
  Path working_directory;
  pid_t group_id;  // 0 for a new group
  int input_fd;
  int output_fd;
};

// Returns the id of the new process, or an errno value.
std::expected<pid_t, int> spawn_process(StringList command, const SpawnOptions& options) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, options.input_fd, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, options.output_fd, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, options.output_fd, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, options.working_directory.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setpgroup(&attributes, options.group_id);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  pid_t process_id = 0;
  const int error = posix_spawnp(&process_id, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::unexpected(error);
  return process_id;
}

UniqueFd open_null_device() {
  return UniqueFd(check_syscall(open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null"));
}

// A compiler's first error is at the start of its output, and a traceback is at the end.
class OutputExcerpt {
 public:
  // Waits up to `timeout_ms` for one block. Returns false if there was none.
  bool read_block(int fd, int timeout_ms) {
    pollfd polled_fd{fd, POLLIN, 0};
    if (poll(&polled_fd, 1, timeout_ms) <= 0) return false;
    std::array<char, 1U << 16U> block{};
    const ssize_t byte_count = read(fd, block.data(), block.size());
    if (byte_count <= 0) {
      poll(nullptr, 0, 1);  // the process may have closed its output and still run
      return false;
    }
    text_.append(block.data(), size_t(byte_count));
    if (text_.size() > 2 * part_bytes) {
      dropped_bytes_ += text_.size() - 2 * part_bytes;
      text_.erase(part_bytes, text_.size() - 2 * part_bytes);
    }
    return true;
  }

  [[nodiscard]] std::string get_text() const {
    std::string text = text_;
    if (dropped_bytes_ > 0) {
      const size_t start = text.rfind('\n', part_bytes - 1) + 1;
      const size_t end = text.find('\n', part_bytes);
      text.replace(start, end - start,
                   fmt::format("[about {} omitted]", format_bytes(double(dropped_bytes_))));
    }
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    return text;
  }

 private:
  static constexpr size_t part_bytes = 3000;

  std::string text_;
  size_t dropped_bytes_ = 0;
};

std::string describe_wait_status(int status) {
  if (WIFSIGNALED(status)) {
    const char* name = sigabbrev_np(WTERMSIG(status));
    return fmt::format("died of SIG{} ({})", name ? name : "RT", strsignal(WTERMSIG(status)));
  }
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with code {}", WEXITSTATUS(status));
}

}  // namespace

ProcessGroup::ProcessGroup() {
  std::error_code error;
  std::string pattern = absolute(std::filesystem::temp_directory_path(error) / "clbench-XXXXXX");
  if (error || !mkdtemp(pattern.data())) {
    throw_input_error("cannot create a temporary directory: {}; set TMPDIR to a writable one",
                      error ? error.message() : strerror(errno));
  }
  directory_ = pattern;
  Pipe pipe;
  // The watchdog leads the group, and ignores the SIGTERM that it sends to stop all writers.
  const std::expected<pid_t, int> watchdog = spawn_process(
      {"/bin/sh", "-c", R"(trap '' TERM; read -r line; kill 0; rm -rf -- "$0"; kill -9 0)",
       directory_},
      {"/", 0, pipe.read_fd.get(), open_null_device().get()});
  if (!watchdog) {
    std::filesystem::remove(directory_, error);
    throw std::system_error(watchdog.error(), std::generic_category(), "cannot start /bin/sh");
  }
  watchdog_id_ = *watchdog;
  watchdog_fd_ = std::move(pipe.write_fd);
}

ProcessGroup::~ProcessGroup() {
  kill(-watchdog_id_, SIGKILL);
  waitpid(watchdog_id_, nullptr, 0);
  std::error_code ignored;
  remove_all(directory_, ignored);
}

ProcessResult ProcessGroup::run_command(const StringList& command, const Path& working_directory,
                                        Seconds timeout,
                                        const std::function<void()>& on_poll) const {
  Pipe pipe;
  const std::expected<pid_t, int> process_id = spawn_process(
      command, {working_directory, watchdog_id_, open_null_device().get(), pipe.write_fd.get()});
  if (!process_id) {
    return {.failure = fmt::format("cannot start '{}': {}", command.front(),
                                   strerror(process_id.error()))};
  }
  pipe.write_fd = UniqueFd();

  const Stopwatch stopwatch;
  OutputExcerpt output;
  ProcessResult result;
  int status = 0;
  while (waitpid(*process_id, &status, result.has_timed_out ? 0 : WNOHANG) == 0) {
    output.read_block(pipe.read_fd.get(), 10);
    on_poll();
    result.has_timed_out = timeout > Seconds() && stopwatch.get_elapsed() > timeout;
    if (!result.has_timed_out) continue;
    kill(-watchdog_id_, SIGKILL);
    kill(*process_id, SIGKILL);  // it may have left the group
  }
  output.read_block(pipe.read_fd.get(), 0);  // one block is the capacity of a pipe
  result.output = output.get_text();
  result.failure =
      result.has_timed_out
          ? fmt::format("was stopped after {} s; --timeout sets the limit", timeout.count())
          : describe_wait_status(status);
  return result;
}

}  // namespace clbench
