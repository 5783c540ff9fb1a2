// Rewrites the operations inside int(), uint(), long() and ulong(), so that they wrap as in OpenCL
// C. An operation becomes its 64-bit form, such as "#*", and a conversion to its type, such as
// "#uint".
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/parser.hpp"

namespace clbench {

// Makes the call of the function `name` on bound operands. `rank` is the type of the result.
using CallFactory = std::function<Expression(const std::string& name,
                                             std::vector<Expression> operands, IntegerRank rank)>;

[[nodiscard]] IntegerRank get_higher_rank(IntegerRank a, IntegerRank b);
// Returns the first type that holds `value`, as for a hexadecimal literal in C.
[[nodiscard]] IntegerRank get_constant_rank(Number value);
[[nodiscard]] IntegerRank get_scalar_rank(Scalar scalar);

// Converts an integer `operand` to `rank`, and leaves a real unchanged.
[[nodiscard]] Expression make_wrap(const Expression& operand, IntegerRank rank,
                                   const CallFactory& make_call);
// Like make_wrap(), but truncates a real first.
[[nodiscard]] Expression make_cast(const Expression& operand, IntegerRank rank,
                                   const CallFactory& make_call);
// Returns the call of `name` inside a cast to `cast_rank`. Its type is the highest of `cast_rank`
// and the ranks of `operands`. Throws an InputError for a ^ that is probably meant as xor().
[[nodiscard]] Expression make_wrapping_call(const std::string& name,
                                            std::vector<Expression> operands, IntegerRank cast_rank,
                                            const CallFactory& make_call);

}  // namespace clbench
