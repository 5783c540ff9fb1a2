// Starts a worker as a child process that runs this executable with --worker.
#pragma once

#include <memory>

#include "support/files.hpp"
#include "worker/worker_connection.hpp"
#include "worker/worker_group.hpp"

namespace clbench {

// From now on, the first SIGINT, SIGTERM or SIGHUP makes a worker's exchange() throw Interrupted,
// rather than end the process. Calling it again forgets a signal that was caught.
void catch_interrupts();
void throw_if_interrupted();

// A worker is killed when the thread that started it ends.
std::unique_ptr<WorkerConnection> spawn_worker_process();
// Starts a worker of `group`, without standard error.
std::unique_ptr<WorkerConnection> spawn_compile_worker_process(WorkerGroup& group);
// Starts a worker under the `oclgrind` launcher, which makes Oclgrind the worker's only device.
std::unique_ptr<WorkerConnection> spawn_oclgrind_worker_process();

// Returns the path of the launcher. Throws an InputError if it is not on PATH.
Path find_oclgrind();

}  // namespace clbench
