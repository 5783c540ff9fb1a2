#include "expression/block_program.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "expression/error_model.hpp"
#include "expression/functions.hpp"
#include "expression/lane_kernels.hpp"
#include "expression/parser.hpp"

namespace clbench {
namespace {

// Each member function returns the index of an instruction.
class BlockCompiler {
 public:
  BlockCompiler(const std::vector<LazyArray>& inputs, std::vector<Instruction>& instructions)
      : inputs_(inputs), instructions_(instructions) {}

  // A node that several others share is compiled once.
  size_t compile(const Node& node) {
    const auto found = compiled_.find(&node);
    if (found != compiled_.end()) return found->second;
    const size_t index = compile_node(node);
    compiled_.emplace(&node, index);
    return index;
  }

 private:
  using enum LaneType;
  using Operation = Instruction::Kind;

  size_t append(const Instruction& instruction) {
    instructions_.push_back(instruction);
    return instructions_.size() - 1;
  }
  size_t append_subtree(const Node& node, LaneType type) {
    return append(
        {.kind = Operation::subtree, .type = type, .node = &node, .may_be_integer = !node.is_real});
  }
  [[nodiscard]] LaneType get_type(size_t index) const { return instructions_[index].type; }
  [[nodiscard]] bool is_surely_real(size_t index) const {
    return get_type(index) == real && !instructions_[index].may_be_integer;
  }
  [[nodiscard]] LaneType get_common_type(size_t a, size_t b) const {
    if (get_type(a) == real || get_type(b) == real) return real;
    return get_type(a) == get_type(b) ? get_type(a) : unsigned_integer;
  }

  size_t convert(size_t index, LaneType type) {
    if (get_type(index) == type) return index;
    const Node& node = *instructions_[index].node;
    if (get_type(index) == real) return append_subtree(node, type);
    return append(
        {Operation::kernel, type, &node, {index, index}, select_conversion_kernel(type), true});
  }
  size_t compile_integer(const Node& node) {
    const size_t index = compile(node);
    return get_type(index) == real ? convert(index, signed_integer) : index;
  }

  size_t compile_node(const Node& node) {
    if (node.kind == Node::Kind::variable)
      return append({Operation::variable, signed_integer, &node});
    if (node.kind == Node::Kind::call) return compile_call(node);
    if (node.kind == Node::Kind::element) return compile_element(node);
    if (node.kind == Node::Kind::conditional) return compile_conditional(node);
    if (node.kind == Node::Kind::sum) return compile_sum(node);
    if (!node.has_only_integers) return append_subtree(node, real);
    const bool is_large = node.number.get_integer() > std::numeric_limits<int64_t>::max();
    return append_subtree(node, is_large ? unsigned_integer : signed_integer);
  }

  size_t compile_call(const Node& node) {
    const size_t a = compile(*node.operands.front());
    const size_t b = compile(*node.operands.back());
    if (get_common_type(a, b) != real && preserves_integers(*node.error_rule))
      return append_integer_call(node, a, b);
    const auto append_real_call = [&](LaneType type, LaneKernel kernel, bool may_be_integer) {
      const size_t real_a = convert(a, real);
      return append({Operation::kernel,
                     type,
                     &node,
                     {real_a, a == b ? real_a : convert(b, real)},
                     kernel,
                     may_be_integer});
    };
    if (const LaneKernel kernel = find_real_comparison_kernel(node.name))
      return append_real_call(signed_integer, kernel, true);

    const bool has_real_operand = is_surely_real(a) || is_surely_real(b);
    const bool is_power = node.name == "^" || node.name == "pow";
    const LaneKernel kernel = find_real_kernel(node.name);
    // A power of integers is exact.
    if (!kernel || (is_power && !has_real_operand))
      return append_subtree(node, gives_integers(*node.error_rule) ? signed_integer : real);
    if (!is_real_arithmetic(*node.error_rule))  // min or max
      return append_real_call(real, kernel, !is_surely_real(a) || !is_surely_real(b));
    const bool is_function = is_continuous(*node.error_rule) && node.name != "/";
    return append_real_call(real, kernel, !has_real_operand && !is_function);
  }

  size_t append_integer_call(const Node& node, size_t a, size_t b) {
    LaneType type = node.name == ">>" || node.name == "%" ? get_type(a) : get_common_type(a, b);
    if (node.name.starts_with('#') && node.name != "#trunc")
      type = node.name == "#ulong" ? unsigned_integer : signed_integer;
    return append({Operation::kernel,
                   type,
                   &node,
                   {a, b},
                   select_integer_kernel(node.name, get_type(a), get_type(b))});
  }

  size_t compile_element(const Node& node) {
    const Node& index_node = *node.operands[0];
    size_t index = compile(index_node);
    if (get_type(index) == real)
      index = append({Operation::index_subtree, signed_integer, &index_node});
    const Scalar scalar = inputs_[node.slot].scalar;
    const LaneType integer_type = scalar == Scalar::u64 ? unsigned_integer : signed_integer;
    return append({Operation::kernel,
                   is_floating(scalar) ? real : integer_type,
                   &node,
                   {index, index},
                   select_element_kernel(scalar)});
  }

  size_t compile_conditional(const Node& node) {
    const size_t condition = compile_integer(*node.operands[0]);
    const size_t a = compile(*node.operands[1]);
    const size_t b = compile(*node.operands[2]);
    const LaneType type = get_common_type(a, b);
    return append({.kind = Operation::conditional,
                   .type = type,
                   .node = &node,
                   .operands = {condition, convert(a, type), convert(b, type)},
                   .may_be_integer = !is_surely_real(a) || !is_surely_real(b)});
  }

  size_t compile_sum(const Node& node) {
    size_t term = compile(*node.operands[2]);
    const bool wraps = node.function == find_function("#+");
    const LaneType type = get_type(term) == real ? real : signed_integer;
    const bool may_be_integer = !is_surely_real(term);
    if (node.invariant_sum || (wraps && !node.has_only_integers)) {
      return append({.kind = Operation::subtree,
                     .type = type,
                     .node = &node,
                     .may_be_integer = may_be_integer});
    }
    if (!wraps) term = convert(term, type);
    const size_t low = convert(compile(*node.operands[0]), signed_integer);
    const size_t high = convert(compile(*node.operands[1]), signed_integer);
    return append({.kind = Operation::sum,
                   .type = type,
                   .node = &node,
                   .operands = {low, high, term},
                   .may_be_integer = may_be_integer});
  }

  const std::vector<LazyArray>& inputs_;
  std::vector<Instruction>& instructions_;
  std::map<const Node*, size_t> compiled_;
};

}  // namespace

BlockProgram::BlockProgram(Expression root, const std::vector<LazyArray>& inputs,
                           const std::optional<ErrorModel>& model)
    : root_(std::move(root)),
      model_(model.value_or(ErrorModel(
          {.output = Scalar::i64, .arithmetic = Scalar::f64, .includes_rounding = false}))),
      has_errors_(model.has_value()) {
  // Each instruction needs about 3 KiB in each thread.
  constexpr size_t max_instructions = 8192;
  const size_t index = BlockCompiler(inputs, instructions_).compile(*root_);
  const Instruction& result = instructions_[index];
  // The bound of an integer output depends on whether a real is exact, which lanes do not record.
  const bool needs_exactness =
      has_errors_ && !model_.has_floating_output() && result.type == LaneType::real;
  const bool is_subtree = result.kind == Instruction::Kind::subtree && root_->variable_mask != 0;
  if (needs_exactness || is_subtree || instructions_.size() > max_instructions) {
    instructions_.clear();
  } else {
    result_index_ = index;
  }
}

}  // namespace clbench
