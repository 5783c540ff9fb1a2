#include "worker/worker_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <expected>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/status.hpp"
#include "runner/activity.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "support/unique_fd.hpp"
#include "worker/channel.hpp"
#include "worker/heartbeat.hpp"
#include "worker/oclgrind_log.hpp"
#include "worker/worker_connection.hpp"
#include "worker/worker_group.hpp"

namespace clbench {
namespace {

constexpr size_t max_printf_bytes = size_t{1} << 20U;
constexpr int poll_interval_ms = 50;
// Oclgrind is slow to log, and a defect in one work-item is usually in all.
constexpr size_t max_diagnostic_count = 1000;

std::atomic<int> caught_signal = 0;

// The copy lies above the numbers that the worker gets its descriptors under, so that no dup2
// overwrites another's source. Closes `fd`.
UniqueFd duplicate_above_reserved_fds(int fd) {
  const UniqueFd original(fd);
  return UniqueFd(check_syscall(fcntl(fd, F_DUPFD_CLOEXEC, worker_oclgrind_log_fd + 1), "fcntl"));
}

// Sets `read_fd` to the non-blocking read end of a new pipe, and returns the write end.
UniqueFd open_pipe(UniqueFd& read_fd) {
  std::array<int, 2> fds{};
  check_syscall(pipe2(fds.data(), O_CLOEXEC), "pipe");
  read_fd = duplicate_above_reserved_fds(fds[0]);
  fcntl(read_fd.get(), F_SETFL, O_NONBLOCK);
  return duplicate_above_reserved_fds(fds[1]);
}

// Passes each block that `fd` has ready to `consume_block`.
void read_pipe(int fd, const std::function<void(std::string_view)>& consume_block) {
  constexpr int max_read_count = 16;  // a kernel may print without end
  std::array<char, 1U << 16U> block{};
  for (int read_count = 0; read_count < max_read_count; ++read_count) {
    const ssize_t byte_count = read(fd, block.data(), block.size());
    if (byte_count <= 0) return;
    consume_block({block.data(), size_t(byte_count)});
  }
}

// Returns "NAME=VALUE" for each variable of a worker. Several threads start workers, so the
// environment of this process must not change.
StringList make_worker_environment(bool is_compile_worker) {
  std::map<std::string, std::string> variables;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const size_t separator = assignment.find('=');
    variables.emplace(assignment.substr(0, separator), assignment.substr(separator + 1));
  }
  // Idle OpenMP threads would spin, and slow down the kernels of a CPU device.
  variables["OMP_WAIT_POLICY"] = "passive";
  // Wherever Oclgrind is the device, its diagnostics go to the supervisor.
  variables["OCLGRIND_LOG"] = fmt::format("/proc/self/fd/{}", worker_oclgrind_log_fd);
  variables["OCLGRIND_MAX_ERRORS"] = "2000000000";
  // A build changes the working directory.
  if (const auto cache = variables.find("POCL_CACHE_DIR");
      cache != variables.end() && !cache->second.empty())
    cache->second = std::filesystem::absolute(cache->second);
  // Unpinned, PoCL's threads often share one core for a whole process, which doubles its times.
  // POCL_AFFINITY pins thread k to core k, which is right only if the process may use every core.
  cpu_set_t cores{};
  const bool has_all_cores = sched_getaffinity(0, sizeof cores, &cores) == 0 &&
                             CPU_COUNT(&cores) == sysconf(_SC_NPROCESSORS_ONLN);
  if (has_all_cores && !variables.contains("POCL_MAX_PTHREAD_COUNT") &&
      !variables.contains("POCL_CPU_MAX_CU_COUNT"))
    variables.emplace("POCL_AFFINITY", "1");
  // Those threads also compile, and the first threads of all workers would share one core.
  if (is_compile_worker) variables["POCL_AFFINITY"] = "0";
  StringList assignments;
  for (const auto& [name, value] : variables) assignments.push_back(name + "=" + value);
  return assignments;
}

std::vector<char*> make_null_terminated_list(StringList& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

class WorkerProcess final : public WorkerConnection {
 public:
  // If `logs_stderr`, the worker's standard error is parsed as part of Oclgrind's log.
  WorkerProcess(const Path& executable, StringList arguments, bool logs_stderr,
                WorkerGroup* group = nullptr)
      : group_(group),
        heartbeat_fd_(duplicate_above_reserved_fds(
            check_syscall(memfd_create("heartbeat", MFD_CLOEXEC), "memfd_create"))),
        heartbeat_(heartbeat_fd_.get()) {
    std::array<int, 2> fds{};
    check_syscall(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds.data()), "socketpair");
    socket_fd_ = duplicate_above_reserved_fds(fds[0]);
    const UniqueFd child_socket_fd = duplicate_above_reserved_fds(fds[1]);
    const UniqueFd child_printf_fd = open_pipe(printf_fd_);
    const UniqueFd child_log_fd = open_pipe(oclgrind_log_fd_);

    StringList environment = make_worker_environment(group != nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, child_printf_fd.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child_socket_fd.get(), worker_socket_fd);
    posix_spawn_file_actions_adddup2(&actions, heartbeat_fd_.get(), worker_heartbeat_fd);
    posix_spawn_file_actions_adddup2(&actions, child_log_fd.get(), worker_oclgrind_log_fd);
    if (logs_stderr) posix_spawn_file_actions_adddup2(&actions, child_log_fd.get(), STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (group) {
      // The measuring worker repeats whatever a compiler prints.
      posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
      posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    }
    heartbeat_.begin_activity({.phase = Phase::starting, .timeout = default_timeout});
    const int error = posix_spawn(&process_id_, executable.c_str(), &actions, &attributes,
                                  make_null_terminated_list(arguments).data(),
                                  make_null_terminated_list(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
      throw std::system_error(error, std::generic_category(), "cannot start the worker");
    if (group) group->add_process(process_id_);
  }

  ~WorkerProcess() override { kill_and_wait(); }
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  Outcome<std::string> exchange(const std::string& request) override {
    throw_if_interrupted();
    if (!send_message(socket_fd_.get(), request)) return make_exit_failure();
    CLBENCH_TRY(wait_for_response());
    std::optional<std::string> response = receive_message(socket_fd_.get());
    if (!response) return make_exit_failure();
    return *std::move(response);
  }

  std::string take_printf_output() override {
    if (dropped_printf_bytes_ > 0)
      printf_output_ += fmt::format("\n[{} more]\n",
                                    format_bytes(double(std::exchange(dropped_printf_bytes_, 0))));
    return std::exchange(printf_output_, {});
  }

  Diagnostics take_diagnostics() override {
    read_output();
    return oclgrind_log_.take_diagnostics();
  }

  [[nodiscard]] Activity get_activity() const override { return heartbeat_.get_activity(); }
  [[nodiscard]] size_t get_active_case() const override { return heartbeat_.get_active_case(); }
  [[nodiscard]] int get_process_id() const override { return process_id_; }

 private:
  // Returns the wait status.
  int kill_and_wait() {
    int status = 0;
    if (std::exchange(is_running_, false)) {
      if (group_) group_->remove_process(process_id_);
      kill(group_ ? -process_id_ : process_id_, SIGKILL);
      waitpid(process_id_, &status, 0);
    }
    return status;
  }

  std::unexpected<CaseFailure> make_exit_failure() {
    const int status = kill_and_wait();
    read_output();
    throw_if_interrupted();  // the signal may have reached the worker too
    const char* signal_name = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : nullptr;
    const std::string cause =
        WIFSIGNALED(status) ? fmt::format("died of SIG{} ({})", signal_name ? signal_name : "RT",
                                          strsignal(WTERMSIG(status)))
                            : fmt::format("exited with code {}", WEXITSTATUS(status));
    return make_fatal_failure(Status::crashed, fmt::format("the worker {} while {}", cause,
                                                           describe_activity(get_activity())));
  }

  void read_output() {
    read_pipe(printf_fd_.get(), [&](std::string_view block) {
      const std::string_view kept = block.substr(0, max_printf_bytes - printf_output_.size());
      printf_output_ += kept;
      dropped_printf_bytes_ += block.size() - kept.size();
    });
    read_pipe(oclgrind_log_fd_.get(), [&](std::string_view block) { oclgrind_log_.append(block); });
  }

  Outcome<> wait_for_response() {
    constexpr Seconds max_counted_poll{
        0.5};  // time in which both processes were suspended does not count
    uint64_t sequence_number = heartbeat_.get_sequence_number();
    Seconds elapsed{};
    while (true) {
      const Stopwatch stopwatch;
      std::array<pollfd, 3> polled_fds{{{socket_fd_.get(), POLLIN, 0},
                                        {printf_fd_.get(), POLLIN, 0},
                                        {oclgrind_log_fd_.get(), POLLIN, 0}}};
      poll(polled_fds.data(), polled_fds.size(), poll_interval_ms);
      read_output();
      if (polled_fds[0].revents != 0) return {};
      throw_if_interrupted();
      if (oclgrind_log_.get_occurrence_count() >= max_diagnostic_count) {
        kill_and_wait();
        return make_fatal_failure(
            Status::wrong, fmt::format("stopped after {} diagnostics", max_diagnostic_count));
      }

      if (!group_ || !group_->is_suspended())
        elapsed += std::min<Seconds>(stopwatch.get_elapsed(), max_counted_poll);
      const Activity activity = heartbeat_.get_activity();
      const uint64_t latest_number = heartbeat_.get_sequence_number();
      if (std::exchange(sequence_number, latest_number) != latest_number) elapsed = {};
      if (activity.timeout > Seconds() && elapsed > activity.timeout) {
        kill_and_wait();
        return make_fatal_failure(
            Status::timeout, fmt::format("stopped after {} s of {}; --timeout sets the limit",
                                         activity.timeout.count(), describe_activity(activity)));
      }
    }
  }

  WorkerGroup* group_;
  UniqueFd heartbeat_fd_;
  Heartbeat heartbeat_;
  UniqueFd socket_fd_;
  UniqueFd printf_fd_;
  UniqueFd oclgrind_log_fd_;
  OclgrindLog oclgrind_log_;
  int process_id_ = 0;
  bool is_running_ = true;
  std::string printf_output_;
  size_t dropped_printf_bytes_ = 0;
};

}  // namespace

void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted(caught_signal);
}

void catch_interrupts() {
  caught_signal = 0;
  struct sigaction action{};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = int(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction previous{};
    sigaction(signal, nullptr, &previous);
    const bool is_under_nohup = signal == SIGHUP && previous.sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(signal, &action, nullptr);
  }
}

std::unique_ptr<WorkerConnection> spawn_worker_process() {
  return std::make_unique<WorkerProcess>("/proc/self/exe", StringList{"clbench", "--worker"},
                                         false);
}

std::unique_ptr<WorkerConnection> spawn_compile_worker_process(WorkerGroup& group) {
  return std::make_unique<WorkerProcess>("/proc/self/exe", StringList{"clbench", "--worker"}, false,
                                         &group);
}

std::unique_ptr<WorkerConnection> spawn_oclgrind_worker_process() {
  // One thread runs the work-groups in order, so that the diagnostics are reproducible. The limits
  // are above those of real devices, which have already accepted the case.
  return std::make_unique<WorkerProcess>(
      find_oclgrind(),
      StringList{"oclgrind", "--num-threads", "1", "--max-wgsize", "65536", "--local-mem-size",
                 "1073741824", "--constant-mem-size", "1073741824",
                 fmt::format("/proc/{}/exe", getpid()), "--worker"},
      true);
}

Path find_oclgrind() {
  const char* search_path = std::getenv("PATH");
  for (const auto directory :
       std::views::split(std::string_view(search_path ? search_path : ""), ':')) {
    Path path = Path(std::string_view(directory)) / "oclgrind";
    std::error_code ignored;
    if (is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
  }
  throw_input_error(
      "--sanitize needs Oclgrind, and `oclgrind` is not on PATH; install it, on Debian or Ubuntu "
      "with `apt-get install oclgrind`");
}

}  // namespace clbench
