#include "worker/worker_loop.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "opencl/session.hpp"
#include "runner/activity.hpp"
#include "support/host_info.hpp"
#include "support/unique_fd.hpp"
#include "worker/channel.hpp"
#include "worker/heartbeat.hpp"
#include "worker/protocol.hpp"
#include "worker/request_handler.hpp"

namespace clbench {
namespace {

// Drivers write a kernel's printf to standard output, which the supervisor reads.
class HeartbeatMonitor final : public ActivityMonitor {
 public:
  HeartbeatMonitor() { set_printf_forwarding(false); }

  void begin_activity(const Activity& activity) override { heartbeat_.begin_activity(activity); }
  void restart_timeout() override { heartbeat_.begin_activity(heartbeat_.get_activity()); }
  void set_active_case(size_t index) override { heartbeat_.set_active_case(index); }
  void set_printf_forwarding(bool is_enabled) final {
    std::fflush(stdout);
    dup2((is_enabled ? printf_fd_ : null_fd_).get(), STDOUT_FILENO);
  }

 private:
  Heartbeat heartbeat_{worker_heartbeat_fd};
  UniqueFd printf_fd_{check_syscall(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "fcntl")};
  UniqueFd null_fd_{check_syscall(open("/dev/null", O_WRONLY | O_CLOEXEC), "/dev/null")};
};

}  // namespace

void run_worker_loop() {
  // The supervisor alone decides when a worker ends, and a worker never outlives it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "clbench-worker");
  std::signal(SIGINT, SIG_IGN);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  for (const int fd : {worker_socket_fd, worker_heartbeat_fd, worker_oclgrind_log_fd})
    fcntl(fd, F_SETFD, FD_CLOEXEC);

  HeartbeatMonitor monitor;
  const std::unique_ptr<Driver> driver = make_opencl_driver();
  RequestHandler handler(*driver, monitor, query_host_info().memory_bytes);
  while (const auto message = receive_message(worker_socket_fd)) {
    const WorkerResponse response = handler.handle_request(deserialize_request(*message));
    monitor.set_printf_forwarding(false);  // an exception may have left it enabled
    monitor.begin_activity({});
    if (!send_message(worker_socket_fd, serialize_response(response))) break;
  }
  std::_Exit(0);  // some drivers hang or crash as they unload
}

}  // namespace clbench
