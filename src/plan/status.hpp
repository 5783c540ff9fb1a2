// How a case ended.
#pragma once

#include <array>
#include <cstdint>

namespace clbench {

enum class Status : uint8_t {
  passed,
  unchecked,
  skipped,
  wrong,
  build_error,
  launch_error,
  crashed,
  timeout
};
constexpr auto get_enumerator_names(Status /*tag*/) {
  return std::array{"passed",      "unchecked",    "skipped", "wrong",
                    "build_error", "launch_error", "crashed", "timeout"};
}

// Whether the kernels ran to the end, and no check failed.
constexpr bool has_run(Status status) {
  return status == Status::passed || status == Status::unchecked;
}

constexpr bool is_failure(Status status) { return !has_run(status) && status != Status::skipped; }

}  // namespace clbench
