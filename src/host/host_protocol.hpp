// Runs a HostProgram in a child process, and exchanges arrays with it as .npy files.
#pragma once

#include <functional>
#include <vector>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "host/host_program.hpp"
#include "plan/outcome.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

struct HostOutputs {
  std::vector<Array> arrays;          // in the order of HostProgram::outputs
  std::vector<double> call_times_ns;  // only of a CFunction
};

// `inputs` are in the order of HostProgram::inputs. A CFunction is called repeatedly for
// `timing_duration`. `on_poll` is called every few milliseconds while the program runs. The message
// of a failure names the program, and ends with its output.
Outcome<HostOutputs> run_host_program(const HostProgram& program, const ArrayList& inputs,
                                      Seconds timing_duration,
                                      const std::function<void()>& on_poll);

}  // namespace clbench
