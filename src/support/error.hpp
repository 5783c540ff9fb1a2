#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace clbench {

// Invalid input from the user. The message names the location and the fix.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void throw_input_error(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace clbench
