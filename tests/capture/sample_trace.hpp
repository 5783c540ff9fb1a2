// Valid records for the tests and the fuzzer.
#pragma once

#include <string>

#include "capture/trace_format.hpp"

namespace clbench {

inline std::string make_test_digest(char digit) { return std::string(32, digit); }

// A launch with one buffer of 64 bytes, which it changes.
inline TracedLaunch make_sample_launch() {
  return {.kernel_name = "scale",
          .kernel_key = 1,
          .shape_key = 1,
          .program_id = make_test_digest('0'),
          .global = {16},
          .arguments = {{.bytes = "handle00", .size = 8, .memory_byte_count = 64}},
          .memories = {{.byte_count = 64,
                        .input_digest = make_test_digest('1'),
                        .output_digest = make_test_digest('2')}}};
}

inline TracedProgram make_sample_program() {
  const TracedUnit unit{.files = {{"", "#include \"d/a.h\"\nstatic int f() {}", {{9, 7, 1}}},
                                  {"/x/d/a.h", "int g();"}},
                        .macros = {{"N", "1"}},
                        .options = {"-cl-mad-enable"}};
  return {{unit, unit}};
}

}  // namespace clbench
