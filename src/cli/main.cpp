#include <csignal>
#include <exception>
#include <string_view>
#include <utility>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "worker/worker_connection.hpp"
#include "worker/worker_loop.hpp"

int main(int argc, char** argv) {
  using namespace clbench;
  // A closed pipe or an exceeded file size limit must end in a message, not in a partial file.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  if (argc == 2 && std::string_view(argv[1]) == "--worker") run_worker_loop();
  try {
    return std::to_underlying(dispatch_command(argc, argv));
  } catch (const Interrupted& interrupted) {
    return 128 + interrupted.signal;
  } catch (const NoDeviceError& error) {
    log_error(error.what());
    return std::to_underlying(ExitCode::no_device);
  } catch (const std::exception& error) {
    log_error(error.what());
    return std::to_underlying(ExitCode::bad_input);
  }
}
