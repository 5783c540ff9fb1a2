#include "suite/where_condition.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "space/parameter_space.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/range_evaluator.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

constexpr double max_cached_results = 1 << 18;

bool is_zero_constant(const Node& node) {
  return node.kind == Node::Kind::number && !is_true(node.number);
}

// The parser writes `a && b` as `a ? b != 0 : 0`.
void collect_conjuncts(const Expression& expression, const ParameterAxes& axes,
                       std::set<std::string>& expanded_names, std::vector<Expression>& conjuncts) {
  const Node& node = *expression;
  const auto collect = [&](const Expression& part) {
    collect_conjuncts(part, axes, expanded_names, conjuncts);
  };
  const Expression* definition =
      node.kind == Node::Kind::name ? axes.find_definition(node.name) : nullptr;
  if (definition && expanded_names.insert(node.name).second) {
    collect(*definition);
  } else if (node.kind == Node::Kind::conditional && is_zero_constant(*node.operands[2])) {
    collect(node.operands[0]);
    collect(node.operands[1]);
  } else if (node.kind == Node::Kind::call && node.name == "!=" &&
             is_zero_constant(*node.operands[1])) {
    collect(node.operands[0]);
  } else {
    conjuncts.push_back(expression);
  }
}

// Decides a condition for complete and partial configurations, and caches the results.
class ConditionChecker {
 public:
  ConditionChecker(WhereCondition condition, std::shared_ptr<const ParameterAxes> axes)
      : condition_(std::move(condition)),
        axes_(std::move(axes)),
        axis_indexes_(axes_->find_used_axes(*condition_.expression)) {
    if (condition_.is_template) {
      // The text of the condition may name any axis.
      axis_indexes_.resize(axes_->get_axis_count());
      std::ranges::iota(axis_indexes_, size_t{0});
    } else {
      ranges_.emplace(condition_.expression, *axes_);
    }
    double result_count = 1;
    for (const size_t index : axis_indexes_)
      result_count *= double(axes_->get_value_count(index) + 1);
    if (result_count <= max_cached_results) results_.resize(size_t(result_count));
  }

  [[nodiscard]] const std::vector<size_t>& get_axis_indexes() const { return axis_indexes_; }

  bool may_hold(const Configuration& configuration) {
    if (results_.empty()) return decide(configuration);
    size_t key = 0;
    for (const size_t index : axis_indexes_) {
      const uint32_t entry = configuration[index];
      key = key * (axes_->get_value_count(index) + 1) + (entry == unbound_index ? 0 : entry + 1);
    }
    if (!results_[key]) results_[key] = decide(configuration);
    return *results_[key];
  }

 private:
  [[nodiscard]] bool decide(const Configuration& configuration) const {
    const auto range = ranges_ ? ranges_->evaluate_range(configuration) : std::nullopt;
    if (const auto truth = range ? range->get_truth() : std::nullopt) return *truth;
    for (const size_t index : axis_indexes_) {
      if (configuration[index] == unbound_index) return true;
    }
    Configuration used_entries(configuration.size(), unbound_index);
    for (const size_t index : axis_indexes_) used_entries[index] = configuration[index];
    try {
      return condition_.evaluate_in(axes_->make_scope(used_entries));
    } catch (const InputError&) {
      return true;
    }
  }

  WhereCondition condition_;
  std::shared_ptr<const ParameterAxes> axes_;
  std::vector<size_t> axis_indexes_;
  std::optional<RangeEvaluator> ranges_;
  std::vector<std::optional<bool>> results_;  // empty if there are too many
};

}  // namespace

bool WhereCondition::evaluate_in(const Scope& scope) const {
  return location.attach_to_errors([&] {
    return is_true(evaluate_as_number(
        is_template ? parse_expression(format_value(evaluate(expression, scope))) : expression,
        scope));
  });
}

std::vector<WhereCondition> split_conditions(const std::vector<ValueSpec>& where,
                                             const ParameterAxes& axes) {
  std::vector<WhereCondition> conditions;
  for (const ValueSpec& spec : where) {
    const auto* text = std::get_if<std::string>(&spec.value);
    const bool is_template = text && text->contains("${");
    const Expression expression = spec.location.attach_to_errors([&] {
      if (!text) return make_constant(spec.value);
      return is_template ? parse_template(*text) : parse_expression(*text);
    });
    std::set<std::string> expanded_names;
    std::vector<Expression> conjuncts;
    collect_conjuncts(expression, axes, expanded_names, conjuncts);
    for (const Expression& conjunct : conjuncts)
      conditions.push_back({conjunct, is_template, spec.location});
  }
  return conditions;
}

Constraint make_constraint(const WhereCondition& condition,
                           const std::shared_ptr<const ParameterAxes>& axes) {
  const auto checker = std::make_shared<ConditionChecker>(condition, axes);
  const auto may_hold = [checker](const Configuration& configuration) {
    return checker->may_hold(configuration);
  };
  return {checker->get_axis_indexes(), may_hold, may_hold};
}

}  // namespace clbench
