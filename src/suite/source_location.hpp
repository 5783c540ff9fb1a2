// Positions in a suite's text, for error messages.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "support/error.hpp"

namespace clbench {

struct Document {
  std::string name;  // as messages show it
  std::string text;
};

// An InputError whose message already starts with a file, line and column.
class LocatedError : public InputError {
 public:
  using InputError::InputError;
};

struct SourceLocation {
  std::shared_ptr<const Document> document;  // null for a value that was not read from text
  uint32_t offset = 0;                       // in bytes
  uint32_t line = 1;
  uint32_t column = 1;  // in characters

  // Returns "suite.json:3:14".
  [[nodiscard]] std::string to_string() const;

  // Throws a LocatedError with the location, the message, the source line and a caret.
  template <class... Args>
  [[noreturn]] void throw_error(fmt::format_string<Args...> format, Args&&... args) const {
    throw_message(fmt::format(format, std::forward<Args>(args)...));
  }

  // Returns action(). An InputError without a location is rethrown with this one.
  template <class Action>
  auto attach_to_errors(Action action) const {
    try {
      return action();
    } catch (const LocatedError&) {
      throw;
    } catch (const InputError& error) {
      throw_message(error.what());
    }
  }

  [[noreturn]] void throw_message(const std::string& message) const;
};

}  // namespace clbench
