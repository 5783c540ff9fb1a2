// One worker, as the supervisor sees it. Tests replace it with a scripted one.
#pragma once

#include <cstddef>
#include <exception>
#include <string>

#include "plan/outcome.hpp"
#include "runner/activity.hpp"
#include "worker/oclgrind_log.hpp"

namespace clbench {

// Thrown in place of a response once the user has asked to stop.
struct Interrupted : std::exception {
  explicit Interrupted(int signal) : signal(signal) {}
  int signal;
};

// Its destructor ends the worker.
class WorkerConnection {
 public:
  virtual ~WorkerConnection() = default;

  // Sends a request, and waits for the response. Fails if the worker dies or passes a timeout.
  virtual Outcome<std::string> exchange(const std::string& request) = 0;
  // Returns what kernels have printed since the last call.
  virtual std::string take_printf_output() = 0;
  // Returns what Oclgrind has reported since the last call.
  virtual Diagnostics take_diagnostics() = 0;
  [[nodiscard]] virtual Activity get_activity() const = 0;
  [[nodiscard]] virtual size_t get_active_case() const = 0;
  [[nodiscard]] virtual int get_process_id() const = 0;
};

}  // namespace clbench
