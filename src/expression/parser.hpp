// The syntax of expressions. Trees are immutable, so subtrees are shared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "data/number.hpp"
#include "expression/functions.hpp"

namespace clbench {

struct Node;
struct ErrorRule;
struct LoopInvariantSum;
using Expression = std::shared_ptr<const Node>;

// In the order of C's usual arithmetic conversions.
enum class IntegerRank : uint8_t { int32 = 0, uint32 = 1, int64 = 2, uint64 = 3 };

struct Node {
  enum class Kind {
    number,
    text,
    name,
    length,         // len(name)
    element,        // name[operand], or output(name, operand)
    cast,           // int(operand), uint, long or ulong
    call,           // function(operands)
    conditional,    // a ? b : c, and also && and ||
    sum,            // sum(name, low, high, term)
    concatenation,  // the operands' values as one string
    variable,       // a bound name whose value changes during evaluation: i, or a sum's index
    parameter,      // a bound name whose value ScalarExpression::evaluate() receives
    read_back,      // name[operand] outside a formula, answered by an ElementReader
  };

  Kind kind = Kind::number;
  Number number;
  std::string name;  // the string itself for Kind::text
  std::vector<Expression> operands;
  const Function* function = nullptr;
  size_t slot = 0;  // of a variable, a parameter or an array, once names are bound
  size_t height = 1;
  bool is_output = false;                 // an element after the run
  IntegerRank rank = IntegerRank::int32;  // of a cast; once names are bound, of any integer
  uint32_t variable_mask = 0;  // a bit for the slot of each variable that it uses and does not bind
  bool has_parameters = false;  // the subtree has a Kind::parameter
  std::shared_ptr<LoopInvariantSum>
      invariant_sum;  // the cached total of a sum that uses no outer variable

  // The others are set when names are bound for an ErrorModel.
  const ErrorRule* error_rule = nullptr;  // of a call
  double error = 0;                       // of a number, as in BoundedNumber
  bool is_exact = true;
  bool has_only_integers = false;  // so no part of the subtree has an error
  bool is_real = false;            // a real constant or element, or is_real_arithmetic() of one
};

// These throw an InputError.
[[nodiscard]] Expression make_node(Node node);
[[nodiscard]] Expression make_constant(const Value& value);
Expression parse_expression(std::string_view text);
// Parses text in which each ${EXPRESSION} stands for its value.
Expression parse_template(std::string_view text);

[[nodiscard]] bool is_identifier(std::string_view text);
// Adds to `names` every word of `text` that could be a name.
void collect_identifiers(std::string_view text, std::set<std::string>& names);
// Adds to `names` the names that `node` uses and does not bind in a sum.
void collect_free_names(const Node& node, std::set<std::string>& names);

}  // namespace clbench
