#include "suite/parameter_axes.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "space/parameter_space.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns action(), and prefixes the message of an InputError with the option.
template <class Action>
auto attach_set_option(const std::string& parameter_name, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw_input_error("--set {}: {}", parameter_name, error.what());
  }
}

// Converts integral reals such as 1e6 to integers, so that equal case ids mean equal values. A bare
// name whose value is text stays that name: in "op": "type", "type" is the text, not a reference.
Value normalize_parameter(const Value& value, const Node& expression) {
  const auto* number = std::get_if<Number>(&value);
  if (!number) return expression.kind == Node::Kind::name ? expression.name : value;
  const auto integer = number->try_to_integer();
  return integer && !number->has_decimal_point() ? Number::from_integer(*integer) : *number;
}

}  // namespace

Expression interpret_parameter(const std::string& text, const std::string& parameter_name,
                               const StringList& known_names) {
  if (text.contains("${")) return parse_template(text);
  Expression expression;
  try {
    expression = parse_expression(text);
  } catch (const InputError&) {
    return make_constant(text);
  }
  if (expression->kind == Node::Kind::text || expression->kind == Node::Kind::element) {
    return make_constant(text);
  }
  std::set<std::string> names;
  collect_free_names(*expression, names);
  const auto is_known = [&](const std::string& name) {
    return name != parameter_name && contains(known_names, name);
  };
  const auto unknown = std::ranges::find_if(names, [&](const std::string& name) {
    return !is_known(name) && (name != "pi" || expression->kind == Node::Kind::name);
  });
  if (unknown == names.end()) return expression;
  if (std::ranges::none_of(names, is_known)) return make_constant(text);
  if (*unknown == parameter_name) {
    throw_input_error("'{}' is defined in terms of itself", parameter_name);
  }
  throw_unknown_choice(*unknown, known_names, "name");
}

ParameterAxes::ParameterAxes(Scope scope, const ParameterGroupSpec& group,
                             const ParameterOverrides& overrides)
    : scope_(std::move(scope)) {
  StringList known_names;
  for (const auto& entry : scope_.names) known_names.push_back(entry.first);
  for (const auto& parameter : group) known_names.push_back(parameter.name);
  for (const auto& parameter : group) {
    Axis& axis = axes_.emplace_back(Axis{parameter.name});
    for (const ValueSpec& spec : parameter.spec.items) {
      const auto parse = [&] {
        const auto* text = std::get_if<std::string>(&spec.value);
        return text ? interpret_parameter(*text, axis.name, known_names)
                    : make_constant(spec.value);
      };
      axis.values.push_back({spec.location.attach_to_errors(parse), spec.location, spec.value});
    }
    const auto found = overrides.find(axis.name);
    if (found == overrides.end()) continue;
    axis.is_overridden = true;
    axis.values.clear();
    for (const std::string& text : found->second) {
      const auto parse = [&] { return interpret_parameter(text, axis.name, known_names); };
      axis.values.push_back({.expression = attach_set_option(axis.name, parse), .value = text});
    }
  }
  for (Axis& axis : axes_) {
    for (AxisValue& value : axis.values) evaluate_if_constant(axis, value);
  }
}

std::vector<Dimension> ParameterAxes::make_dimensions() const {
  std::vector<Dimension> dimensions;
  for (const Axis& axis : axes_) {
    Dimension& dimension = dimensions.emplace_back(Dimension{axis.name});
    for (const AxisValue& value : axis.values) dimension.values.push_back(value.value);
  }
  return dimensions;
}

StringList ParameterAxes::get_overridden_names() const {
  StringList names;
  for (const Axis& axis : axes_) {
    if (axis.is_overridden) names.push_back(axis.name);
  }
  return names;
}

const Expression* ParameterAxes::find_definition(const std::string& name) const {
  const auto found = scope_.names.find(name);
  return found == scope_.names.end() || std::ranges::contains(axes_, name, &Axis::name)
             ? nullptr
             : &found->second;
}

std::set<std::string> ParameterAxes::find_used_names(const Node& node) const {
  std::set<std::string> used_names;
  std::set<std::string> unvisited;
  collect_free_names(node, unvisited);
  while (!unvisited.empty()) {
    const auto [name, is_new] = used_names.insert(unvisited.extract(unvisited.begin()).value());
    if (!is_new) continue;
    if (const Expression* definition = find_definition(*name))
      collect_free_names(**definition, unvisited);
    const auto axis = std::ranges::find(axes_, *name, &Axis::name);
    if (axis == axes_.end()) continue;
    for (const AxisValue& value : axis->values) collect_free_names(*value.expression, unvisited);
  }
  return used_names;
}

std::vector<size_t> ParameterAxes::find_used_axes(const Node& node) const {
  const std::set<std::string> names = find_used_names(node);
  std::vector<size_t> indexes;
  for (size_t index = 0; index < axes_.size(); ++index) {
    if (names.contains(axes_[index].name)) indexes.push_back(index);
  }
  return indexes;
}

Params ParameterAxes::evaluate_params(const Configuration& configuration) const {
  std::optional<Scope> scope;  // made on first use, since most values are constants
  Params params;
  for (const auto& [axis, index] : std::views::zip(axes_, configuration)) {
    if (index == unbound_index) continue;
    const AxisValue& value = axis.values[index];
    if (!value.is_constant && !scope) {
      scope = scope_;
      for (const auto& [other, other_index] : std::views::zip(axes_, configuration)) {
        if (other_index != unbound_index)
          scope->names[other.name] = other.values[other_index].expression;
      }
    }
    params[axis.name] = value.is_constant ? value.value : evaluate_value(axis, value, *scope);
  }
  return params;
}

Scope ParameterAxes::make_scope(const Configuration& configuration) const {
  Scope scope = scope_;
  for (const auto& [name, value] : evaluate_params(configuration))
    scope.names[name] = make_constant(value);
  return scope;
}

void ParameterAxes::evaluate_if_constant(const Axis& axis, AxisValue& value) const {
  if (!find_used_axes(*value.expression).empty()) return;
  value.value = evaluate_value(axis, value, scope_);
  value.is_constant = true;
}

Value ParameterAxes::evaluate_value(const Axis& axis, const AxisValue& value, const Scope& scope) {
  const auto evaluate_expression = [&] { return evaluate(value.expression, scope); };
  return normalize_parameter(axis.is_overridden
                                 ? attach_set_option(axis.name, evaluate_expression)
                                 : value.location.attach_to_errors(evaluate_expression),
                             *value.expression);
}

}  // namespace clbench
