#include "expression/evaluator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <numbers>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/cache_key.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/block_evaluator.hpp"
#include "expression/block_program.hpp"
#include "expression/error_model.hpp"
#include "expression/functions.hpp"
#include "expression/lane_kernels.hpp"
#include "expression/parser.hpp"
#include "expression/tree_evaluator.hpp"
#include "expression/wrapping.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

namespace {

using Kind = Node::Kind;
constexpr size_t max_depth = 1024;
constexpr size_t max_bound_nodes = size_t{1} << 18U;
constexpr size_t max_text_bytes = size_t{1} << 20U;

// Replaces names by their definitions, and folds constants.
class Binder {
 public:
  // `inputs` receives the arrays of a formula, and is null for other expressions.
  Binder(const Scope& scope, std::vector<LazyArray>* inputs, FormulaOptions options = {})
      : scope_(scope), inputs_(inputs), options_(std::move(options)) {
    if (inputs) variables_.emplace_back("i");
  }

  // For a ScalarExpression.
  Binder(const Scope& scope, StringList parameter_names)
      : scope_(scope), parameter_names_(std::move(parameter_names)), allows_read_backs_(true) {}

  std::set<size_t> used_parameters;
  std::set<std::string> read_buffers;
  std::map<size_t, std::string> outputs;

  Expression operator()(const Expression& expression) {
    if (++depth_ > max_depth) throw_input_error("names are nested deeper than {}", max_depth);
    if (++node_count_ > max_bound_nodes)
      throw_input_error("the expression is too large once its names are expanded");
    Expression result = bind_node(expression);
    --depth_;
    return result;
  }

  Expression bind_number(const Expression& expression) {
    Expression result = (*this)(expression);
    if (result->kind == Kind::text)
      throw_input_error("'{}' is text, not a number", truncate_text(result->name));
    return result;
  }

  [[nodiscard]] Value to_value(const Expression& bound) const {
    if (bound->kind == Kind::text) return bound->name;
    if (bound->has_parameters)
      throw_input_error(
          "${{...}} cannot depend on a value that varies here; write it without ${{}}");
    return evaluate_scalar_tree(*bound, {}, scope_.read_element);
  }

 private:
  Expression bind_node(const Expression& expression) {
    const Node& node = *expression;
    switch (node.kind) {
      case Kind::number: return bind_constant(node.number);
      case Kind::text:
      case Kind::parameter:
      case Kind::read_back:
      case Kind::variable: return expression;
      case Kind::name: return bind_name(node.name);
      case Kind::length:
        if (!scope_.get_length) throw_input_error("len({}) is not known here", node.name);
        return bind_constant(scope_.get_length(node.name));
      case Kind::concatenation: return bind_concatenation(node);
      case Kind::call: return bind_call(node);
      case Kind::cast: return bind_cast(node);
      case Kind::conditional: return bind_conditional(node);
      case Kind::sum: return bind_sum(node);
      case Kind::element: return bind_element(node);
    }
    std::unreachable();
  }

  [[nodiscard]] Expression bind_constant(Number number) const {
    return make_number(options_.error_model ? options_.error_model->bound_constant(number)
                                            : BoundedNumber{number});
  }

  [[nodiscard]] Expression make_number(BoundedNumber number,
                                       IntegerRank min_rank = IntegerRank::int32) const {
    if (number.value.is_integer() && number.is_exact) number.error = 0;
    const auto& arguments = options_.rounded_arguments;
    const double real = number.value.to_double();
    if (inputs_ && !number.value.is_integer() && std::isfinite(real) && arguments.contains(real)) {
      const Number rounded = arguments.at(real);
      number = options_.error_model ? options_.error_model->bound_input(rounded)
                                    : BoundedNumber{rounded};
    }
    return make_node({.number = number.value,
                      .rank = get_higher_rank(min_rank, get_constant_rank(number.value)),
                      .error = number.error,
                      .is_exact = number.is_exact,
                      .has_only_integers = number.value.is_integer() && number.error == 0,
                      .is_real = !number.value.is_integer()});
  }

  [[nodiscard]] Expression fold_call(const Node& node) const {
    return make_number(options_.error_model ? evaluate_bounded_tree(node, *options_.error_model)
                                            : BoundedNumber{evaluate_tree(node)},
                       node.rank);
  }

  static bool have_only_integers(const std::vector<Expression>& operands) {
    return std::ranges::all_of(operands, &Node::has_only_integers);
  }

  Expression bind_name(const std::string& name) {
    const auto variable = std::ranges::find(variables_ | std::views::reverse, name);
    if (variable != variables_.rend()) {
      const auto slot = size_t(variables_.rend() - variable - 1);
      return make_node({.kind = Kind::variable,
                        .slot = slot,
                        .variable_mask = 1U << slot,
                        .has_only_integers = true});
    }
    if (const auto parameter = std::ranges::find(parameter_names_, name);
        parameter != parameter_names_.end()) {
      const auto slot = size_t(parameter - parameter_names_.begin());
      used_parameters.insert(slot);
      return make_node({.kind = Kind::parameter, .slot = slot, .has_parameters = true});
    }
    const auto definition = scope_.names.find(name);
    if (definition == scope_.names.end()) {
      if (name == "pi") return bind_constant(std::numbers::pi);
      StringList known_names = variables_;
      known_names.insert(known_names.end(), parameter_names_.begin(), parameter_names_.end());
      for (const auto& entry : scope_.names) known_names.push_back(entry.first);
      throw_unknown_choice(name, known_names, "name");
    }
    const std::string key = make_cache_key(variables_, name, cast_rank_, inputs_ != nullptr);
    const auto [entry, is_new] = bound_names_.try_emplace(key);
    if (is_new) entry->second = (*this)(definition->second);
    if (!entry->second) throw_input_error("'{}' is defined in terms of itself", name);
    return entry->second;
  }

  Expression bind_concatenation(const Node& node) {
    std::string text;
    for (const Expression& part : node.operands) {
      text += format_value(to_value(bind_without_variables(part)));
      if (text.size() > max_text_bytes)
        throw_input_error("the text is longer than the limit of 1 MiB");
    }
    return make_constant(text);
  }

  // The parts of a string cannot depend on a variable.
  Expression bind_without_variables(const Expression& part) {
    const StringList variables = std::exchange(variables_, {});
    auto* const inputs = std::exchange(inputs_, nullptr);
    const auto cast_rank = std::exchange(cast_rank_, std::nullopt);
    Expression result = (*this)(part);
    cast_rank_ = cast_rank;
    variables_ = variables;
    inputs_ = inputs;
    return result;
  }

  Expression bind_call(Node node) {
    for (Expression& operand : node.operands) operand = (*this)(operand);
    const auto are_all_operands = [&](Kind kind) {
      return std::ranges::all_of(node.operands,
                                 [&](const Expression& operand) { return operand->kind == kind; });
    };
    if ((node.name == "==" || node.name == "!=") && are_all_operands(Kind::text)) {
      return bind_constant(
          int((node.operands[0]->name == node.operands[1]->name) == (node.name == "==")));
    }
    for (const Expression& operand : node.operands) {
      if (operand->kind == Kind::text) bind_number(operand);
    }
    if (!cast_rank_) return make_bound_call(node.name, std::move(node.operands));
    return make_wrapping_call(node.name, std::move(node.operands), *cast_rank_, get_call_factory());
  }

  Expression bind_cast(const Node& node) {
    const auto outer_rank = std::exchange(cast_rank_, node.rank);
    const Expression operand = bind_number(node.operands[0]);
    cast_rank_ = outer_rank;
    return make_cast(operand, node.rank, get_call_factory());
  }

  [[nodiscard]] CallFactory get_call_factory() const {
    return [this](const std::string& name, std::vector<Expression> operands, IntegerRank rank) {
      return make_bound_call(name, std::move(operands), rank);
    };
  }

  // Returns a constant if all `operands`, which are bound, are constants.
  [[nodiscard]] Expression make_bound_call(const std::string& name,
                                           std::vector<Expression> operands,
                                           IntegerRank rank = IntegerRank::int32) const {
    const bool is_constant = std::ranges::all_of(
        operands, [](const Expression& operand) { return operand->kind == Kind::number; });
    Node node{.kind = Kind::call,
              .name = name,
              .operands = std::move(operands),
              .function = find_function(name),
              .rank = rank};
    node.error_rule = &get_error_rule(node.name);
    node.has_only_integers =
        preserves_integers(*node.error_rule) && have_only_integers(node.operands);
    node.is_real =
        is_real_arithmetic(*node.error_rule) && std::ranges::any_of(node.operands, &Node::is_real);
    try {
      if (is_constant) return fold_call(node);
    } catch (const InputError&) {
      // The call may be in a branch that is never taken. If it is taken, evaluation fails again.
      return make_node(std::move(node));
    }
    return make_node(std::move(node));
  }

  Expression bind_conditional(Node node) {
    node.operands[0] = bind_number(node.operands[0]);
    if (node.operands[0]->kind == Kind::number) {
      return (*this)(node.operands[is_true(node.operands[0]->number) ? 1 : 2]);
    }
    for (const size_t branch : {1, 2}) node.operands[branch] = bind_number(node.operands[branch]);
    node.rank = get_higher_rank(node.operands[1]->rank, node.operands[2]->rank);
    node.has_only_integers = have_only_integers(node.operands);
    return make_node(std::move(node));
  }

  Expression bind_sum(Node node) {
    // The bounds do not wrap, so that a sum inside uint() can start below 0.
    const auto cast_rank = std::exchange(cast_rank_, std::nullopt);
    for (const size_t bound : {0, 1}) node.operands[bound] = bind_number(node.operands[bound]);
    cast_rank_ = cast_rank;
    node.slot = variables_.size();
    if (node.slot == max_variables) throw_input_error("sums are nested too deeply");
    variables_.push_back(node.name);
    node.operands[2] = bind_number(node.operands[2]);
    variables_.pop_back();
    const auto is_invariant = [&](const Expression& operand) {
      return operand->variable_mask % (1U << node.slot) == 0;
    };
    if (inputs_ && std::ranges::all_of(node.operands, is_invariant))
      node.invariant_sum = std::make_shared<LoopInvariantSum>();
    node.function = find_function(cast_rank ? "#+" : "+");
    if (!cast_rank) return make_node(std::move(node));
    const IntegerRank rank = get_higher_rank(*cast_rank, node.operands[2]->rank);
    node.has_only_integers = have_only_integers(node.operands);
    return make_wrap(make_node(std::move(node)), rank, get_call_factory());
  }

  Expression bind_element(Node node) {
    if (node.is_output && (!inputs_ || !options_.allows_outputs))
      throw_input_error(R"(output({}, ...) is only allowed in a "predicate")", node.name);
    if (inputs_ ? !scope_.get_initial_values : !allows_read_backs_ && !scope_.read_element) {
      throw_input_error(
          "{}[...] is only allowed in a formula, and in a step's args, global, repeat or if",
          node.name);
    }
    node.operands[0] = bind_number(node.operands[0]);
    if (!inputs_) {
      read_buffers.insert(node.name);
      node.kind = Kind::read_back;
      return make_node(std::move(node));
    }
    node.slot = inputs_->size();
    inputs_->push_back(node.is_output ? make_output_placeholder(node.name)
                                      : scope_.get_initial_values(node.name));
    node.rank = get_scalar_rank(inputs_->back().scalar);
    node.is_real = is_floating(inputs_->back().scalar);
    node.has_only_integers =
        !is_floating(inputs_->back().scalar) && have_only_integers(node.operands);
    return make_node(std::move(node));
  }

  LazyArray make_output_placeholder(const std::string& name) {
    const auto found = scope_.buffer_scalars.find(name);
    if (found == scope_.buffer_scalars.end()) {
      const auto names = scope_.buffer_scalars | std::views::keys;
      throw_unknown_choice(name, StringList(names.begin(), names.end()), "buffer");
    }
    outputs[inputs_->size()] = name;
    return make_constant_array(found->second, 0, 0);
  }

  const Scope& scope_;
  std::vector<LazyArray>* inputs_ = nullptr;
  FormulaOptions options_;
  StringList parameter_names_;
  bool allows_read_backs_ = false;
  StringList variables_;
  std::map<std::string, Expression> bound_names_;
  std::optional<IntegerRank> cast_rank_;  // of the innermost cast around the current node
  size_t depth_ = 0;
  size_t node_count_ = 0;
};

// Writes a shared subtree once, and then its index in `visited`.
void append_cache_key(const Node& node, std::map<const Node*, size_t>& visited, std::string& text) {
  const auto [entry, is_new] = visited.emplace(&node, visited.size());
  text += fmt::format("({} ", entry->second);
  if (is_new) {
    text += make_cache_key(node.kind, node.name, node.slot, node.number, node.error, node.is_exact,
                           node.is_output, node.function == find_function("#+"));
    for (const Expression& operand : node.operands) append_cache_key(*operand, visited, text);
  }
  text += ')';
}

}  // namespace

Value evaluate(const Expression& expression, const Scope& scope) {
  Binder binder(scope, nullptr);
  return binder.to_value(binder(expression));
}

Number evaluate_as_number(const Expression& expression, const Scope& scope) {
  return evaluate_scalar_tree(*Binder(scope, nullptr).bind_number(expression), {},
                              scope.read_element);
}

ScalarExpression::ScalarExpression(const Expression& expression, const Scope& scope,
                                   const StringList& parameter_names) {
  Binder binder(scope, parameter_names);
  root_ = binder.bind_number(expression);
  used_parameters_ = std::move(binder.used_parameters);
  read_buffers_ = std::move(binder.read_buffers);
}

void collect_used_names(const Expression& expression, const Scope& scope,
                        std::set<std::string>& names) {
  std::set<std::string> visited;
  for (std::vector pending{expression}; !pending.empty();) {
    std::set<std::string> free_names;
    collect_free_names(*pending.back(), free_names);
    pending.pop_back();
    for (const std::string& name : free_names) {
      const auto definition = scope.names.find(name);
      if (visited.insert(name).second && definition != scope.names.end())
        pending.push_back(definition->second);
    }
  }
  names.merge(visited);
}

Formula::Formula(const Expression& expression, const Scope& scope, const FormulaOptions& options)
    : error_model_(options.error_model) {
  Binder binder(scope, &inputs_, options);
  root_ = binder.bind_number(expression);
  outputs_ = std::move(binder.outputs);
  std::string text = make_cache_key(options.error_model);
  std::map<const Node*, size_t> visited;
  append_cache_key(*root_, visited, text);
  cache_key_ = compute_digest(text);
  program_ = std::make_shared<const BlockProgram>(root_, inputs_, error_model_);
}

void Formula::evaluate_range(size_t begin, size_t end, std::span<const uint64_t> indexes,
                             const ArrayList& arrays, const BlockConsumer& consume) const {
  BlockEvaluator evaluator(*program_, arrays, std::min(max_lanes, end - begin));
  std::array<uint64_t, max_lanes> block_indexes{};
  std::array<FormulaResult, max_lanes> results;
  for (size_t first = begin; first < end; first += max_lanes) {
    const size_t count = std::min(max_lanes, end - first);
    for (size_t lane = 0; lane < count; ++lane)
      block_indexes[lane] = indexes.empty() ? first + lane : indexes[first + lane];
    evaluator.evaluate(std::span(block_indexes).first(count));
    for (size_t lane = 0; lane < count; ++lane) {
      if (const std::optional<BoundedNumber> result = evaluator.get_result(lane)) {
        results[lane] = {result->value, error_model_ ? error_model_->get_output_bound(*result) : 0};
        continue;
      }
      try {
        results[lane] = evaluate_with_bound(block_indexes[lane], arrays);
      } catch (const InputError& error) {
        throw_input_error("at i = {}: {}", block_indexes[lane], error.what());
      }
    }
    consume(first, std::span(results).first(count));
  }
}

Number Formula::evaluate_at(uint64_t index, const ArrayList& arrays,
                            const ReadObserver* observer) const {
  return evaluate_tree(*root_, arrays, {index}, observer);
}

FormulaResult Formula::evaluate_with_bound(uint64_t index, const ArrayList& arrays) const {
  if (!error_model_) return {evaluate_at(index, arrays)};
  const BoundedNumber result = evaluate_bounded_tree(*root_, *error_model_, arrays, {index});
  return {result.value, error_model_->get_output_bound(result)};
}

}  // namespace clbench
