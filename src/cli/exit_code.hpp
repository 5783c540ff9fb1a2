// The exit codes of all commands.
#pragma once

#include <cstdint>

namespace clbench {

struct Run;
struct Comparison;

// Where several apply, the one that is declared first wins.
enum class ExitCode : uint8_t { bad_input = 2, failed = 1, regressed = 3, no_device = 4, ok = 0 };

// An incomplete run has failed. A configuration of `tune` fails the run only if its search has no
// winner, and a search that has only skipped configurations gives no_device.
ExitCode get_exit_code(const Run& run);
ExitCode get_exit_code(const Comparison& comparison);

}  // namespace clbench
