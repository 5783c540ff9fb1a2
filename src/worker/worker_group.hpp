// Suspends, resumes or kills several worker processes at once, from another thread than theirs.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

namespace clbench {

// Each worker leads a process group, which also has the linker that a driver may start.
class WorkerGroup {
 public:
  // A worker that is added to a suspended or killed group gets the same signal.
  void add_process(int process_id);
  // Call it before the process is reaped, after which its id may be reused.
  void remove_process(int process_id);

  void suspend_processes();
  void resume_processes();
  void kill_processes();
  [[nodiscard]] bool is_suspended() const;

 private:
  void send_signal(int signal);

  std::mutex mutex_;
  std::set<int> process_ids_;
  std::atomic<int> latest_signal_ = 0;
};

}  // namespace clbench
