// The value lists of a group of parameters, whose values may be expressions of each other.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "space/parameter_space.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "support/text.hpp"

namespace clbench {

// The unparsed values of --set, by parameter name.
using ParameterOverrides = std::map<std::string, StringList>;

// Parses a string value of the parameter `parameter_name`. If it uses only `known_names`, it is an
// expression. If it mixes known and unknown names, this throws an InputError. Otherwise it is text.
[[nodiscard]] Expression interpret_parameter(const std::string& text,
                                             const std::string& parameter_name,
                                             const StringList& known_names);

class ParameterAxes {
 public:
  // `overrides` replace the values of parameters that `group` has. Throws an InputError.
  ParameterAxes(Scope scope, const ParameterGroupSpec& group, const ParameterOverrides& overrides);

  [[nodiscard]] size_t get_axis_count() const { return axes_.size(); }
  [[nodiscard]] size_t get_value_count(size_t axis_index) const {
    return axes_[axis_index].values.size();
  }
  // A value that depends on another axis appears as the text of its expression.
  [[nodiscard]] std::vector<Dimension> make_dimensions() const;
  [[nodiscard]] StringList get_overridden_names() const;

  // Returns the expression of a name in the scope that is not an axis, or null.
  [[nodiscard]] const Expression* find_definition(const std::string& name) const;
  // Both follow the definitions of names, and the values of axes.
  [[nodiscard]] std::set<std::string> find_used_names(const Node& node) const;
  [[nodiscard]] std::vector<size_t> find_used_axes(const Node& node) const;

  // Both omit the unbound axes, and throw an InputError.
  [[nodiscard]] Params evaluate_params(const Configuration& configuration) const;
  [[nodiscard]] Scope make_scope(const Configuration& configuration) const;

 private:
  struct AxisValue {
    Expression expression;
    SourceLocation location;  // unused for an override
    Value value;              // evaluated if `is_constant`, and otherwise as it was written
    bool is_constant = false;
  };
  struct Axis {
    std::string name;
    std::vector<AxisValue> values;
    bool is_overridden = false;
  };

  void evaluate_if_constant(const Axis& axis, AxisValue& value) const;
  static Value evaluate_value(const Axis& axis, const AxisValue& value, const Scope& scope);

  Scope scope_;
  std::vector<Axis> axes_;
};

}  // namespace clbench
