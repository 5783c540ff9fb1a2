#include "worker/worker_group.hpp"

#include <signal.h>

#include <mutex>

namespace clbench {

void WorkerGroup::add_process(int process_id) {
  const std::scoped_lock lock(mutex_);
  process_ids_.insert(process_id);
  killpg(process_id, latest_signal_);
}

void WorkerGroup::remove_process(int process_id) {
  const std::scoped_lock lock(mutex_);
  process_ids_.erase(process_id);
}

void WorkerGroup::suspend_processes() { send_signal(SIGSTOP); }
void WorkerGroup::resume_processes() { send_signal(SIGCONT); }
void WorkerGroup::kill_processes() { send_signal(SIGKILL); }
bool WorkerGroup::is_suspended() const { return latest_signal_ == SIGSTOP; }

void WorkerGroup::send_signal(int signal) {
  const std::scoped_lock lock(mutex_);
  latest_signal_ = signal;
  for (const int process_id : process_ids_) killpg(process_id, signal);
}

}  // namespace clbench
