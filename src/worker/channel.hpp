// Length-prefixed messages over the socket between the supervisor and its worker.
#pragma once

#include <optional>
#include <string>

namespace clbench {

// The descriptors that a worker starts with. Its standard output carries the printf of kernels.
constexpr int worker_socket_fd = 3;
constexpr int worker_heartbeat_fd = 4;
constexpr int worker_oclgrind_log_fd = 5;

// Returns false if the peer has gone.
bool send_message(int socket_fd, const std::string& message);
// Returns nothing if the peer has gone.
std::optional<std::string> receive_message(int socket_fd);

}  // namespace clbench
