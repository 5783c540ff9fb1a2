// Evaluates an expression for many configurations without binding its names each time. For a
// partial configuration it bounds the values of all completions, by interval arithmetic.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "space/parameter_space.hpp"
#include "suite/parameter_axes.hpp"

namespace clbench {

struct NumberRange {
  Number low;
  Number high;
  bool is_exact = false;  // `low` and `high` are the one value that evaluation gives

  // Absent if the range holds both 0 and other values.
  [[nodiscard]] std::optional<bool> get_truth() const;
};

class RangeEvaluator {
 public:
  RangeEvaluator(const Expression& expression, const ParameterAxes& axes);

  // Returns nothing if the range is unknown, or if evaluation may fail.
  [[nodiscard]] std::optional<NumberRange> evaluate_range(
      const Configuration& configuration) const {
    return evaluate_term(root_, configuration);
  }

 private:
  // How the range of a function follows from the ranges of its operands.
  enum class RangeRule { none, monotonic, monotonic_if_positive, equality, negation };

  struct Term {
    enum class Kind { unknown, table, call, conditional };

    Kind kind = Kind::unknown;
    // A table is a subexpression that uses one axis or none, evaluated for each value of that axis.
    std::optional<size_t> axis_index;
    std::vector<std::optional<NumberRange>> table;
    std::optional<NumberRange> table_range;
    const Function* function = nullptr;
    RangeRule rule = RangeRule::none;
    std::vector<Term> operands;
  };

  Term compile_term(const Expression& expression, const ParameterAxes& axes);
  static Term make_table(const Expression& expression, const ParameterAxes& axes,
                         std::optional<size_t> axis_index);
  static RangeRule get_range_rule(const std::string& function_name);
  static std::optional<NumberRange> evaluate_term(const Term& term,
                                                  const Configuration& configuration);
  static std::optional<NumberRange> evaluate_call(const Term& term, const NumberRange& first,
                                                  const NumberRange& second);

  size_t term_count_ = 0;
  Term root_;
};

}  // namespace clbench
