// Runs the application, and keeps interrupts from ending clbench before the suite is written.
#pragma once

#include <cstddef>

#include "capture/layer_environment.hpp"
#include "support/text.hpp"

namespace clbench {

[[nodiscard]] Environment get_process_environment();

// Blocks SIGINT, SIGTERM and SIGHUP for the rest of the process, and counts them. Workers inherit
// the mask, so they survive Ctrl-C too. Construct it before any thread starts.
class InterruptCounter {
 public:
  InterruptCounter();

  // Runs `command` with its standard output on standard error, passes interrupts on to it, and
  // returns its exit code, or 128 plus the signal that ended it. Throws an InputError if the
  // command cannot start.
  int run_command(StringList command, const Environment& environment);

  // Returns the number of interrupts since the command ended.
  size_t count_later_interrupts();
  // Returns the latest interrupt that the other functions have met, or 0.
  [[nodiscard]] int get_signal() const { return signal_; }

 private:
  sigset_t interrupts_{};
  sigset_t original_mask_{};
  size_t later_interrupt_count_ = 0;
  int signal_ = 0;
};

}  // namespace clbench
