#include "suite/parameter_sweep.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "space/parameter_space.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/spec.hpp"
#include "suite/where_condition.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::vector<WhereCondition> select_conditions(const std::vector<ValueSpec>& where,
                                              const ParameterAxes& axes,
                                              const StringList& deferred_names) {
  std::vector<WhereCondition> conditions = split_conditions(where, axes);
  std::erase_if(conditions, [&](const WhereCondition& condition) {
    std::set<std::string> names = axes.find_used_names(*condition.expression);
    if (condition.is_template) {
      for (const Expression& part : condition.expression->operands)
        collect_identifiers(part->name, names);
    }
    return std::ranges::any_of(deferred_names,
                               [&](const std::string& name) { return names.contains(name); });
  });
  return conditions;
}

void exclude_repeated_values(const std::vector<Dimension>& dimensions,
                             std::vector<Constraint>& constraints) {
  for (size_t index = 0; index < dimensions.size(); ++index) {
    std::set<std::string> texts;
    std::vector<bool> is_first;
    for (const Value& value : dimensions[index].values)
      is_first.push_back(texts.insert(format_value(value)).second);
    if (texts.size() == is_first.size()) continue;
    constraints.push_back({{index}, [index, is_first](const Configuration& configuration) -> bool {
                             return is_first[configuration[index]];
                           }});
  }
}

ParameterSpace make_space(const std::shared_ptr<const ParameterAxes>& axes,
                          const std::vector<WhereCondition>& conditions,
                          bool skips_repeated_values) {
  std::vector<Dimension> dimensions = axes->make_dimensions();
  std::vector<Constraint> constraints;
  for (const WhereCondition& condition : conditions)
    constraints.push_back(make_constraint(condition, axes));
  if (skips_repeated_values) exclude_repeated_values(dimensions, constraints);
  return {std::move(dimensions), std::move(constraints)};
}

}  // namespace

ParameterSweep::ParameterSweep(ParameterAxes axes, const std::vector<ValueSpec>& where,
                               const Options& options)
    : axes_(std::make_shared<const ParameterAxes>(std::move(axes))),
      conditions_(select_conditions(where, *axes_, options.deferred_names)),
      space_(make_space(axes_, conditions_, options.skips_repeated_values)) {}

void ParameterSweep::check_conditions(const Configuration& configuration) const {
  if (conditions_.empty()) return;
  const Scope scope = axes_->make_scope(configuration);
  for (const WhereCondition& condition : conditions_) {
    if (!condition.evaluate_in(scope)) return;
  }
}

}  // namespace clbench
