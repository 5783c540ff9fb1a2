// Turns a benchmark's "where" into the constraints of a ParameterSpace.
#pragma once

#include <memory>
#include <vector>

#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "space/parameter_space.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"

namespace clbench {

// One operand of the outermost && of a "where" entry.
struct WhereCondition {
  // If the entry has ${...}, this is its template, whose value is the text of the condition.
  Expression expression;
  bool is_template = false;
  SourceLocation location;

  // Throws an InputError.
  [[nodiscard]] bool evaluate_in(const Scope& scope) const;
};

// Throws an InputError.
[[nodiscard]] std::vector<WhereCondition> split_conditions(const std::vector<ValueSpec>& where,
                                                           const ParameterAxes& axes);

// The constraint holds where the evaluation of `condition` fails, because another condition may
// exclude that configuration, as in `B != 0 && A % B == 0`. It is not thread-safe.
[[nodiscard]] Constraint make_constraint(const WhereCondition& condition,
                                         const std::shared_ptr<const ParameterAxes>& axes);

}  // namespace clbench
