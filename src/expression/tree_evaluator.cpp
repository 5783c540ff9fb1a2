#include "expression/tree_evaluator.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <utility>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "expression/error_model.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

class Evaluator {
 public:
  Evaluator(const ArrayList& arrays, const Variables& variables,
            const ReadObserver* observer = nullptr)
      : arrays_(arrays), observer_(observer), variables_(variables) {}
  Evaluator(const ArrayList& arrays, std::span<const Number> parameters,
            const ElementReader& read_element)
      : arrays_(arrays),
        parameters_(parameters),
        read_element_(&read_element),
        remaining_operations_(uint64_t{1} << 28U) {}

  Number operator()(const Node& node) {
    if (node.kind == Node::Kind::number) return node.number;
    if (node.kind == Node::Kind::parameter) return parameters_[node.slot];
    return node.kind == Node::Kind::variable ? variables_[node.slot] : evaluate_compound(node);
  }

  Number evaluate_element(const Node& node, Number index) const {
    const Array& array = *arrays_[node.slot];
    const auto integer = index.try_to_integer();
    if (!integer || *integer < 0 || *integer >= array.size())
      throw_index_error(node, index, array.size());
    if (observer_) (*observer_)(node.slot, size_t(*integer));
    return array.at(size_t(*integer));
  }

  // Calls add_term() for each value of the variable of the sum `node`.
  template <class AddTerm>
  void for_each_term(const Node& node, Number lower_bound, AddTerm add_term) {
    const auto low = lower_bound.try_to_integer();
    const auto high = (*this)(*node.operands[1]).try_to_integer();
    if (!low || !high) throw_input_error("the bounds of a sum must be integers");
    if (*high - *low > max_sum_terms)
      throw_input_error("a sum has more than the limit of 2^32 terms");
    for (Int128 k = *low; k < *high; ++k) {
      variables_[node.slot] = Number::from_integer(k);
      count_operation();
      add_term();
    }
  }

 private:
  void count_operation() {
    if (remaining_operations_-- == 0)
      throw_input_error("the expression needs more than the limit of 2^28 operations");
  }

  Number evaluate_compound(const Node& node) {
    count_operation();
    const Number first = (*this)(*node.operands[0]);
    switch (node.kind) {
      case Node::Kind::call:
        return node.function->apply(first,
                                    node.function->arity == 2 ? (*this)(*node.operands[1]) : first);
      case Node::Kind::conditional: return (*this)(*node.operands[is_true(first) ? 1 : 2]);
      case Node::Kind::element: return evaluate_element(node, first);
      case Node::Kind::read_back: return evaluate_read_back(node, first);
      case Node::Kind::sum:
        if (!node.invariant_sum) return evaluate_sum(node, first);
        std::call_once(node.invariant_sum->once,
                       [&] { node.invariant_sum->total = evaluate_sum(node, first); });
        return node.invariant_sum->total;
      // Handled by the caller, or removed by Binder.
      case Node::Kind::number:
      case Node::Kind::variable:
      case Node::Kind::parameter:
      case Node::Kind::text:
      case Node::Kind::name:
      case Node::Kind::length:
      case Node::Kind::cast:
      case Node::Kind::concatenation: break;
    }
    std::unreachable();
  }

  [[nodiscard]] Number evaluate_read_back(const Node& node, Number index) const {
    const auto integer = index.try_to_integer();
    if (!integer) throw_index_error(node, index, 0);
    if (*integer < 0) throw_input_error("the index of {}[{}] is negative", node.name, *integer);
    if (!read_element_ || !*read_element_)
      throw_input_error("{}[...] is not known before the run", node.name);
    return (*read_element_)(node.name, size_t(*integer));
  }

  [[noreturn]] static void throw_index_error(const Node& node, Number index, size_t size) {
    if (!index.try_to_integer())
      throw_input_error("the index of {}[{}] is not an integer; use floor()", node.name,
                        index.to_string());
    throw_input_error("{0}[{1}] is out of range: {0} has {2}", node.name, index.to_string(),
                      format_count(size, "value"));
  }

  Number evaluate_sum(const Node& node, Number lower_bound) {
    Number total;
    for_each_term(node, lower_bound,
                  [&] { total = node.function->apply(total, (*this)(*node.operands[2])); });
    return total;
  }

  const ArrayList& arrays_;
  std::span<const Number> parameters_;
  const ElementReader* read_element_ = nullptr;
  const ReadObserver* observer_ = nullptr;
  uint64_t remaining_operations_ = UINT64_MAX;
  Variables variables_;
};

class BoundedEvaluator {
 public:
  BoundedEvaluator(const ErrorModel& model, const ArrayList& arrays, const Variables& variables)
      : model_(model), arrays_(arrays), plain_(arrays, variables) {}

  BoundedNumber operator()(const Node& node) {
    if (node.has_only_integers) return {plain_(node)};
    switch (node.kind) {
      case Node::Kind::number: return {node.number, node.error, node.is_exact};
      case Node::Kind::call: return evaluate_call(node);
      case Node::Kind::conditional: return evaluate_conditional(node);
      case Node::Kind::element: return evaluate_element(node);
      case Node::Kind::sum:
        if (!node.invariant_sum) return evaluate_sum(node);
        std::call_once(node.invariant_sum->bounded_once,
                       [&] { node.invariant_sum->bounded_total = evaluate_sum(node); });
        return node.invariant_sum->bounded_total;
      // A variable is an integer, and no bound formula has the others.
      case Node::Kind::parameter:
      case Node::Kind::read_back:
      case Node::Kind::variable:
      case Node::Kind::text:
      case Node::Kind::name:
      case Node::Kind::length:
      case Node::Kind::cast:
      case Node::Kind::concatenation: break;
    }
    std::unreachable();
  }

 private:
  BoundedNumber evaluate_call(const Node& node) {
    const BoundedNumber first = (*this)(*node.operands[0]);
    if (node.function->arity == 1)
      return model_.apply(*node.function, *node.error_rule, first, first);
    return model_.apply(*node.function, *node.error_rule, first, (*this)(*node.operands[1]));
  }

  BoundedNumber evaluate_conditional(const Node& node) {
    const BoundedNumber condition = (*this)(*node.operands[0]);
    const bool takes_first = is_true(condition.value);
    const BoundedNumber result = (*this)(*node.operands[takes_first ? 1 : 2]);
    if (!ErrorModel::is_ambiguous(condition)) return result;
    try {
      return ErrorModel::include_alternative(result, (*this)(*node.operands[takes_first ? 2 : 1]));
    } catch (const InputError&) {
      return result;  // the other branch is undefined here, so a correct kernel does not take it
    }
  }

  BoundedNumber evaluate_element(const Node& node) {
    const Node& index_node = *node.operands[0];
    if (index_node.has_only_integers)
      return model_.bound_input(plain_.evaluate_element(node, plain_(index_node)));
    const BoundedNumber index = (*this)(index_node);
    BoundedNumber result = model_.bound_input(plain_.evaluate_element(node, index.value));
    if (index.is_exact) return result;
    // The kernel may have rounded the index to a neighbor.
    const Array& array = *arrays_[node.slot];
    const double center = index.value.to_double();
    const auto first = size_t(std::ceil(std::max(center - index.error, 0.0)));
    const auto last = size_t(std::min(center + index.error, double(array.size() - 1)));
    for (size_t neighbor = first; neighbor <= last; ++neighbor)
      result = ErrorModel::include_alternative(result, model_.bound_input(array.at(neighbor)));
    return result;
  }

  BoundedNumber evaluate_sum(const Node& node) {
    ErrorModel::Sum sum(model_);
    plain_.for_each_term(node, plain_(*node.operands[0]),
                         [&] { sum.add((*this)(*node.operands[2])); });
    return sum.get_total();
  }

  const ErrorModel& model_;
  const ArrayList& arrays_;
  Evaluator plain_;  // holds the variables
};

}  // namespace

Number evaluate_scalar_tree(const Node& root, std::span<const Number> parameters,
                            const ElementReader& read_element) {
  return Evaluator({}, parameters, read_element)(root);
}

Number evaluate_tree(const Node& root, const ArrayList& arrays, const Variables& variables,
                     const ReadObserver* observer) {
  return Evaluator(arrays, variables, observer)(root);
}

BoundedNumber evaluate_bounded_tree(const Node& root, const ErrorModel& model,
                                    const ArrayList& arrays, const Variables& variables) {
  return BoundedEvaluator(model, arrays, variables)(root);
}

}  // namespace clbench
