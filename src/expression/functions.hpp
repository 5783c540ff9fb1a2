// The operators and functions of expressions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "data/number.hpp"
#include "support/text.hpp"

namespace clbench {

struct Function {
  size_t arity;  // 1 or 2
  Number (*apply)(Number,
                  Number);  // ignores the second operand if `arity` is 1; throws an InputError
};

// `name` is a function's name or an operator's symbol; unary minus is "neg". The names that start
// with '#' are the parts of a cast (see wrapping.hpp). Returns null if there is none.
[[nodiscard]] const Function* find_function(std::string_view name);
[[nodiscard]] StringList get_function_names();

struct MaskedShiftLeft {
  uint64_t operator()(uint64_t value, uint64_t count) const { return value << (count & 63U); }
};

[[nodiscard]] inline bool is_true(Number number) { return number.to_double() != 0; }

}  // namespace clbench
