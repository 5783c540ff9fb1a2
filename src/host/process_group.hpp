// Runs child processes that cannot outlive their parent.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "support/unique_fd.hpp"

namespace clbench {

struct ProcessResult {
  bool has_timed_out = false;
  std::string failure;  // such as "exited with code 1"; empty after exit code 0
  std::string output;   // standard output and error; of a long one, the start and the end
};

// A process group with a private temporary directory. The processes are killed and the directory is
// removed by the destructor, and also if the calling process is killed.
class ProcessGroup {
 public:
  ProcessGroup();
  ~ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;

  [[nodiscard]] const Path& get_directory() const { return directory_; }

  // Runs `command` without a shell and without standard input. Calls `on_poll` every few
  // milliseconds meanwhile. After a timeout, the group is dead and must not be used again.
  ProcessResult run_command(const StringList& command, const Path& working_directory,
                            Seconds timeout, const std::function<void()>& on_poll) const;

 private:
  Path directory_;
  UniqueFd watchdog_fd_;  // the watchdog cleans up when this closes
  pid_t watchdog_id_ = 0;
};

}  // namespace clbench
