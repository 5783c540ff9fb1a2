#include "worker/channel.hpp"

#include <sys/socket.h>
#include <sys/types.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace clbench {
namespace {

constexpr uint64_t max_message_bytes = uint64_t{1} << 32U;

// `transfer` is send or recv.
template <class Byte, class Transfer>
bool transfer_all(int socket_fd, Byte* data, size_t byte_count, Transfer transfer) {
  while (byte_count > 0) {
    const ssize_t transferred = transfer(socket_fd, data, byte_count, MSG_NOSIGNAL);
    if (transferred < 0 && errno == EINTR) continue;
    if (transferred <= 0) return false;
    data += transferred;
    byte_count -= size_t(transferred);
  }
  return true;
}

}  // namespace

bool send_message(int socket_fd, const std::string& message) {
  const uint64_t size = message.size();
  const std::string frame =
      std::string(reinterpret_cast<const char*>(&size), sizeof size) + message;
  return transfer_all(socket_fd, frame.data(), frame.size(), send);
}

std::optional<std::string> receive_message(int socket_fd) {
  uint64_t size = 0;
  if (!transfer_all(socket_fd, reinterpret_cast<char*>(&size), sizeof size, recv) ||
      size > max_message_bytes)
    return std::nullopt;
  std::string message(size, '\0');
  if (!transfer_all(socket_fd, message.data(), size, recv)) return std::nullopt;
  return message;
}

}  // namespace clbench
