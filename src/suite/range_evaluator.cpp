#include "suite/range_evaluator.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "space/parameter_space.hpp"
#include "suite/parameter_axes.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Bounds the expansion of "let" names, which may be circular or grow exponentially.
constexpr size_t max_term_count = 500;

using OptionalRange = std::optional<NumberRange>;

NumberRange make_exact_range(Number value) { return {value, value, true}; }

// Beyond 2^53, doubles do not order integers exactly. NaN has no order.
bool is_ordered(const NumberRange& range) {
  return std::abs(range.low.to_double()) < 0x1p53 && std::abs(range.high.to_double()) < 0x1p53;
}

OptionalRange unite_ranges(const OptionalRange& first, const OptionalRange& second) {
  if (!first || !second || !is_ordered(*first) || !is_ordered(*second)) return std::nullopt;
  return NumberRange{
      first->low.to_double() < second->low.to_double() ? first->low : second->low,
      first->high.to_double() > second->high.to_double() ? first->high : second->high};
}

}  // namespace

std::optional<bool> NumberRange::get_truth() const {
  if (low.to_double() == 0 && high.to_double() == 0) return false;
  if (low.to_double() <= 0 && high.to_double() >= 0) return std::nullopt;
  return true;
}

RangeEvaluator::RangeEvaluator(const Expression& expression, const ParameterAxes& axes)
    : root_(compile_term(expression, axes)) {}

RangeEvaluator::Term RangeEvaluator::compile_term(const Expression& expression,
                                                  const ParameterAxes& axes) {
  if (++term_count_ > max_term_count) return {};
  const Node& node = *expression;
  const std::vector<size_t> used_axes = axes.find_used_axes(node);
  if (used_axes.size() < 2)
    return make_table(expression, axes,
                      used_axes.empty() ? std::nullopt : std::optional(used_axes[0]));
  if (node.kind == Node::Kind::name) {
    const Expression* definition = axes.find_definition(node.name);
    return definition ? compile_term(*definition, axes) : Term();
  }
  if (node.kind != Node::Kind::call && node.kind != Node::Kind::conditional) return {};
  Term term{.kind = node.kind == Node::Kind::call ? Term::Kind::call : Term::Kind::conditional,
            .function = node.function,
            .rule = get_range_rule(node.name)};
  for (const Expression& operand : node.operands)
    term.operands.push_back(compile_term(operand, axes));
  return term;
}

RangeEvaluator::Term RangeEvaluator::make_table(const Expression& expression,
                                                const ParameterAxes& axes,
                                                std::optional<size_t> axis_index) {
  Term term{.kind = Term::Kind::table, .axis_index = axis_index};
  Configuration configuration(axes.get_axis_count(), unbound_index);
  for (uint32_t index = 0; index < (axis_index ? axes.get_value_count(*axis_index) : 1); ++index) {
    if (axis_index) configuration[*axis_index] = index;
    try {
      term.table.emplace_back(
          make_exact_range(evaluate_as_number(expression, axes.make_scope(configuration))));
    } catch (const InputError&) {
      term.table.emplace_back();
    }
    term.table_range =
        index == 0 ? term.table[0] : unite_ranges(term.table_range, term.table[index]);
  }
  return term;
}

// A function that is monotonic in each operand takes its extremes at the corners of the ranges.
RangeEvaluator::RangeRule RangeEvaluator::get_range_rule(const std::string& function_name) {
  static const StringList monotonic =
      split_whitespace("+ - * neg min max < <= > >= floor ceil round trunc");
  static const StringList monotonic_if_positive =
      split_whitespace("/ ^ pow floor_div ceil_div abs sqrt log2");
  if (contains(monotonic, function_name)) return RangeRule::monotonic;
  if (contains(monotonic_if_positive, function_name)) return RangeRule::monotonic_if_positive;
  if (function_name == "==" || function_name == "!=") return RangeRule::equality;
  return function_name == "!" ? RangeRule::negation : RangeRule::none;
}

OptionalRange RangeEvaluator::evaluate_term(const Term& term, const Configuration& configuration) {
  if (term.kind == Term::Kind::unknown) return std::nullopt;
  if (term.kind == Term::Kind::table) {
    const uint32_t index = term.axis_index ? configuration[*term.axis_index] : unbound_index;
    return index == unbound_index ? term.table_range : term.table[index];
  }
  const OptionalRange first = evaluate_term(term.operands[0], configuration);
  if (!first) return std::nullopt;
  if (term.kind == Term::Kind::conditional) {
    if (const auto truth = first->get_truth())
      return evaluate_term(term.operands[*truth ? 1 : 2], configuration);
    return unite_ranges(evaluate_term(term.operands[1], configuration),
                        evaluate_term(term.operands[2], configuration));
  }
  const OptionalRange second =
      term.operands.size() == 2 ? evaluate_term(term.operands[1], configuration) : first;
  try {
    return second ? evaluate_call(term, *first, *second) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

OptionalRange RangeEvaluator::evaluate_call(const Term& term, const NumberRange& first,
                                            const NumberRange& second) {
  const auto apply = [&](Number left, Number right) {
    return make_exact_range(term.function->apply(left, right));
  };
  if (first.is_exact && second.is_exact) return apply(first.low, second.low);
  if (!is_ordered(first) || !is_ordered(second)) return std::nullopt;
  const NumberRange any_truth{0, 1};
  switch (term.rule) {
    case RangeRule::none: return std::nullopt;
    case RangeRule::negation: return first.get_truth() ? apply(first.low, first.low) : any_truth;
    case RangeRule::equality: {
      const bool are_disjoint = first.high.to_double() < second.low.to_double() ||
                                second.high.to_double() < first.low.to_double();
      return are_disjoint ? apply(first.low, second.low) : any_truth;
    }
    case RangeRule::monotonic_if_positive:
      if (first.low.to_double() <= 0 || second.low.to_double() <= 0) return std::nullopt;
      break;
    case RangeRule::monotonic: break;
  }
  return unite_ranges(unite_ranges(apply(first.low, second.low), apply(first.high, second.high)),
                      unite_ranges(apply(first.low, second.high), apply(first.high, second.low)));
}

}  // namespace clbench
