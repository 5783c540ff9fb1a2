// The main function of a worker process.
#pragma once

namespace clbench {

// Answers the supervisor until it closes the socket, then ends the process.
[[noreturn]] void run_worker_loop();

}  // namespace clbench
