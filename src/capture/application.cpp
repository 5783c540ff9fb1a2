#include "capture/application.hpp"

#include <signal.h>
#include <spawn.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capture/layer_environment.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/unique_fd.hpp"

namespace clbench {
namespace {

std::vector<char*> make_pointer_list(StringList& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn_command(StringList command, const Environment& environment,
                    const sigset_t& signal_mask) {
  StringList assignments;
  for (const auto& [name, value] : environment) assignments.push_back(name + '=' + value);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  sigset_t ignored_by_clbench;
  sigemptyset(&ignored_by_clbench);
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&ignored_by_clbench, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signal_mask);
  posix_spawnattr_setsigdefault(&attributes, &ignored_by_clbench);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t process_id = 0;
  const int error =
      posix_spawnp(&process_id, command.front().c_str(), &actions, &attributes,
                   make_pointer_list(command).data(), make_pointer_list(assignments).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_input_error("cannot run '{}': {}", command.front(), std::strerror(error));
  return process_id;
}

}  // namespace

Environment get_process_environment() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view assignment(*entry);
    if (const size_t separator = assignment.find('='); separator != std::string_view::npos)
      environment.emplace(assignment.substr(0, separator), assignment.substr(separator + 1));
  }
  return environment;
}

InterruptCounter::InterruptCounter() {
  sigemptyset(&interrupts_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&interrupts_, signal);  // as under nohup
  }
  pthread_sigmask(SIG_BLOCK, &interrupts_, &original_mask_);
}

int InterruptCounter::run_command(StringList command, const Environment& environment) {
  sigset_t awaited_signals = interrupts_;
  sigaddset(&awaited_signals, SIGCHLD);
  signal(SIGCHLD, SIG_DFL);  // if it were ignored, the exit status would be lost
  sigset_t previous_mask;
  pthread_sigmask(SIG_BLOCK, &awaited_signals, &previous_mask);
  const pid_t process_id = spawn_command(std::move(command), environment, original_mask_);
  int status = 0;
  while (check_syscall(waitpid(process_id, &status, WNOHANG), "waitpid") == 0) {
    siginfo_t info{};
    const int received_signal = sigwaitinfo(&awaited_signals, &info);
    if (received_signal <= 0 || received_signal == SIGCHLD) continue;
    signal_ = received_signal;
    // The terminal sends Ctrl-C to the command too.
    if (received_signal != SIGINT || info.si_code != SI_KERNEL) kill(process_id, received_signal);
  }
  pthread_sigmask(SIG_SETMASK, &previous_mask, nullptr);
  // The interrupt that ended the command may still be pending here.
  count_later_interrupts();
  later_interrupt_count_ = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

size_t InterruptCounter::count_later_interrupts() {
  const timespec zero_timeout{};
  for (int signal = 0; (signal = sigtimedwait(&interrupts_, nullptr, &zero_timeout)) > 0;) {
    signal_ = signal;
    ++later_interrupt_count_;
  }
  return later_interrupt_count_;
}

}  // namespace clbench
