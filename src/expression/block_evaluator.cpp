#include "expression/block_evaluator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "expression/block_program.hpp"
#include "expression/error_model.hpp"
#include "expression/lane_kernels.hpp"
#include "expression/parser.hpp"
#include "expression/tree_evaluator.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

using LaneMask = std::bitset<max_lanes>;

// Leaves unresolved the reals that an exact integer would give differently.
void reject_inexact_integers(Lanes& lanes, size_t count) {
  for (size_t lane = 0; lane < count; ++lane) {
    const double value = lanes.values[lane];
    if (std::abs(value) >= max_exact_double || (value == 0 && std::signbit(value)))
      lanes.errors[lane] = unknown_error;
  }
}

void copy_lane(const Lanes& source, size_t lane, Lanes& out) {
  if (out.type == LaneType::real) {
    out.set_real(lane, source.get_real(lane));
  } else {
    out.bits[lane] = source.bits[lane];
    if (source.unresolved[lane]) out.unresolved.set(lane);
  }
}

}  // namespace

// The running total of a sum in each lane.
class BlockEvaluator::LaneSums {
 public:
  LaneSums(const ErrorModel& model, const Node& node, size_t count, Lanes& out)
      : model_(model), wraps_(node.has_only_integers), count_(count), out_(out) {
    std::fill_n(out.bits.begin(), count, 0);
  }

  // Adds `terms` in the lanes that are not `finished`.
  void add(const Lanes& terms, const LaneMask& finished) {
    if (out_.type == LaneType::real && finished.none()) {
      const ErrorModel model = model_;  // a copy, which the stores below cannot alias
      for (size_t lane = 0; lane < count_; ++lane)
        model.add_term(states_[lane], terms.get_real(lane));
      return;
    }
    if (out_.type != LaneType::real) out_.unresolved |= terms.unresolved & ~finished;
    for (size_t lane = 0; lane < count_; ++lane) {
      if (finished[lane]) continue;
      if (out_.type == LaneType::real) {
        model_.add_term(states_[lane], terms.get_real(lane));
      } else {
        out_.bits[lane] += terms.bits[lane];
        states_[lane].magnitude += std::abs(double(int64_t(terms.bits[lane])));
      }
    }
  }

  [[nodiscard]] bool is_resolved(size_t lane) const {
    return !out_.unresolved[lane] && !std::isnan(states_[lane].error);
  }

  void store_totals() {
    constexpr double max_safe_magnitude = 0x1p62;
    for (size_t lane = 0; lane < count_; ++lane) {
      const SumState& state = states_[lane];
      if (!is_resolved(lane)) {
        out_.set_unresolved(lane);
      } else if (out_.type == LaneType::real) {
        out_.set_real(lane, {state.total, model_.bound_sum(state, state.total, false).error});
      } else if (!wraps_ && (state.magnitude > max_safe_magnitude ||
                             !model_.is_integer_sum_exact(state.magnitude))) {
        out_.unresolved.set(lane);
      }
    }
  }

 private:
  const ErrorModel& model_;
  bool wraps_;
  size_t count_;
  Lanes& out_;
  std::array<SumState, max_lanes> states_;
};

BlockEvaluator::BlockEvaluator(const BlockProgram& program, const ArrayList& arrays,
                               size_t lane_count)
    : program_(program),
      arrays_(arrays),
      lane_count_(lane_count),
      registers_(std::make_unique_for_overwrite<Lanes[]>(program.get_instructions().size())),
      register_versions_(program.get_instructions().size()),
      variables_(std::make_unique_for_overwrite<Lanes[]>(max_variables)) {}

void BlockEvaluator::evaluate(std::span<const uint64_t> indexes) {
  if (!program_.get_result_index()) return;
  lane_count_ = indexes.size();
  std::ranges::copy(indexes, variables_[0].bits.begin());
  mark_variable_changed(0);
  result_ = &compute(*program_.get_result_index());
}

const Lanes& BlockEvaluator::compute(size_t index) {
  using enum Instruction::Kind;
  const Instruction& instruction = program_.get_instructions()[index];
  if (instruction.kind == variable) return variables_[instruction.node->slot];
  Lanes& out = registers_[index];
  // An inner variable gets new versions whenever an outer one does, so the innermost one decides.
  const uint64_t version = variable_versions_[std::bit_width(instruction.node->variable_mask)];
  if (register_versions_[index] == version) return out;
  register_versions_[index] = version;

  out.type = instruction.type;
  out.unresolved.reset();
  switch (instruction.kind) {
    case kernel: run_kernel(instruction, out); break;
    case conditional: run_conditional(instruction, out); break;
    case sum: run_sum(instruction, out); break;
    case subtree:
    case index_subtree: run_subtree(instruction, out); break;
    case variable: break;
  }
  if (out.type == LaneType::real) {
    const size_t count = get_lane_count(out);
    if (out.unresolved.any()) {
      for (size_t lane = 0; lane < count; ++lane) {
        if (out.unresolved[lane]) out.errors[lane] = unknown_error;
      }
      out.unresolved.reset();
    }
    if (instruction.may_be_integer) reject_inexact_integers(out, count);
  }
  if (out.is_uniform) out.broadcast(lane_count_);
  return out;
}

void BlockEvaluator::run_kernel(const Instruction& instruction, Lanes& out) {
  const Lanes& a = compute(instruction.operands[0]);
  const Lanes& b = compute(instruction.operands[1]);
  out.is_uniform = a.is_uniform && b.is_uniform;
  out.unresolved = a.unresolved | b.unresolved;
  instruction.kernel(
      {a, b, out, get_lane_count(out), *instruction.node, program_.get_model(), arrays_});
}

void BlockEvaluator::run_conditional(const Instruction& instruction, Lanes& out) {
  const Lanes& condition = compute(instruction.operands[0]);
  out.is_uniform = condition.is_uniform;
  // A branch that no lane takes is not computed.
  std::array<const Lanes*, 2> branches{};
  for (size_t lane = 0; lane < lane_count_; ++lane) {
    if (condition.unresolved[lane]) {
      out.set_unresolved(lane);
      continue;
    }
    const size_t branch = condition.bits[lane] != 0 ? 0 : 1;
    if (!branches[branch]) {
      branches[branch] = &compute(instruction.operands[1 + branch]);
      out.is_uniform = out.is_uniform && branches[branch]->is_uniform;
    }
    copy_lane(*branches[branch], lane, out);
  }
}

void BlockEvaluator::run_sum(const Instruction& instruction, Lanes& out) {
  const Lanes& low = compute(instruction.operands[0]);
  const Lanes& high = compute(instruction.operands[1]);
  const bool has_uniform_bounds = low.is_uniform && high.is_uniform;
  out.is_uniform = false;
  out.unresolved = low.unresolved | high.unresolved;
  std::array<uint64_t, max_lanes> term_counts{};
  for (size_t lane = 0; lane < lane_count_; ++lane) {
    const Int128 term_count = Int128(int64_t(high.bits[lane])) - int64_t(low.bits[lane]);
    if (term_count > max_sum_terms) out.unresolved.set(lane);
    if (term_count > 0 && !out.unresolved[lane]) term_counts[lane] = uint64_t(term_count);
  }

  LaneSums sums(program_.get_model(), *instruction.node, lane_count_, out);
  Lanes& variable = variables_[instruction.node->slot];
  LaneMask finished;
  uint64_t next_update = 0;
  for (uint64_t offset = 0;; ++offset) {
    if (offset == next_update) {
      constexpr uint64_t max_update_interval = 64;
      next_update = offset + max_update_interval;
      for (size_t lane = 0; lane < lane_count_; ++lane) {
        finished[lane] = offset >= term_counts[lane] || !sums.is_resolved(lane);
        if (!finished[lane]) next_update = std::min(next_update, term_counts[lane]);
      }
      const size_t active_count = lane_count_ - finished.count();
      // For so few lanes, the tree evaluator is faster.
      if (active_count * 32 < lane_count_) break;
      variable.is_uniform = has_uniform_bounds;
      variable.unresolved = has_uniform_bounds ? LaneMask() : finished;
    }
    const uint64_t* first_values = low.bits.data();
    uint64_t* values = variable.bits.data();
    const size_t count = lane_count_;
#pragma omp simd
    for (size_t lane = 0; lane < count; ++lane) values[lane] = first_values[lane] + offset;
    mark_variable_changed(instruction.node->slot);
    sums.add(compute(instruction.operands[2]), finished);
  }
  out.unresolved |= ~finished;
  sums.store_totals();
}

void BlockEvaluator::run_subtree(const Instruction& instruction, Lanes& out) {
  out.is_uniform = true;
  for (size_t slot = 0; slot < max_variables; ++slot) {
    if ((instruction.node->variable_mask >> slot & 1U) == 0) continue;
    out.is_uniform = out.is_uniform && variables_[slot].is_uniform;
    out.unresolved |= variables_[slot].unresolved;
  }
  for (size_t lane = 0; lane < get_lane_count(out); ++lane) {
    try {
      if (!out.unresolved[lane]) run_subtree_lane(instruction, lane, out);
    } catch (const InputError&) {
      out.unresolved.set(lane);
    }
    if (out.unresolved[lane]) out.set_unresolved(lane);
  }
}

void BlockEvaluator::run_subtree_lane(const Instruction& instruction, size_t lane,
                                      Lanes& out) const {
  const Node& node = *instruction.node;
  Variables variables;
  for (size_t slot = 0; slot < max_variables; ++slot) {
    if ((node.variable_mask >> slot & 1U) != 0)
      variables[slot] = variables_[slot].get_integer(lane);
  }
  const ErrorModel& model = program_.get_model();
  const BoundedNumber result = program_.has_errors()
                                   ? evaluate_bounded_tree(node, model, arrays_, variables)
                                   : BoundedNumber{evaluate_tree(node, arrays_, variables)};
  if (out.type == LaneType::real) {
    out.set_real(lane, model.to_real(result));
  } else if (instruction.kind == Instruction::Kind::index_subtree) {
    const auto index = result.value.try_to_integer();
    out.set_integer(lane, index && result.is_exact ? Number::from_integer(*index) : Number(NAN));
  } else {
    out.set_integer(lane, result.error == 0 && result.is_exact ? result.value : Number(NAN));
  }
}

}  // namespace clbench
