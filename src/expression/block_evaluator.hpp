// Runs a BlockProgram. An instruction runs again only if a variable that it uses has changed, so
// the parts of a sum's term that do not use the sum's index are computed once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "data/lazy_array.hpp"
#include "expression/block_program.hpp"
#include "expression/error_model.hpp"
#include "expression/lane_kernels.hpp"
#include "expression/tree_evaluator.hpp"

namespace clbench {

class BlockEvaluator {
 public:
  // `program` and `arrays` must outlive the object. `lane_count` is at most max_lanes.
  BlockEvaluator(const BlockProgram& program, const ArrayList& arrays, size_t lane_count);

  // `indexes` are the values of `i`, at most `lane_count`.
  void evaluate(std::span<const uint64_t> indexes);
  // Returns nothing if only the tree evaluator can compute the lane. The `is_exact` of a real may
  // be false although it is exact.
  [[nodiscard]] std::optional<BoundedNumber> get_result(size_t lane) const {
    if (!result_ || !result_->is_resolved(lane)) return std::nullopt;
    if (result_->type != LaneType::real) return BoundedNumber{result_->get_integer(lane)};
    return BoundedNumber{result_->values[lane], result_->errors[lane], false};
  }

 private:
  class LaneSums;

  const Lanes& compute(size_t index);
  // These set out.is_uniform. If it is true, they need to compute only the first lane.
  void run_kernel(const Instruction& instruction, Lanes& out);
  void run_conditional(const Instruction& instruction, Lanes& out);
  void run_sum(const Instruction& instruction, Lanes& out);
  void run_subtree(const Instruction& instruction, Lanes& out);

  void run_subtree_lane(const Instruction& instruction, size_t lane, Lanes& out) const;
  [[nodiscard]] size_t get_lane_count(const Lanes& lanes) const {
    return lanes.is_uniform ? 1 : lane_count_;
  }
  void mark_variable_changed(size_t slot) { variable_versions_[slot + 1] = ++latest_version_; }

  const BlockProgram& program_;
  const ArrayList& arrays_;
  size_t lane_count_;
  std::unique_ptr<Lanes[]> registers_;  // one for each instruction
  std::vector<uint64_t> register_versions_;
  std::unique_ptr<Lanes[]> variables_;  // by slot
  // The first is that of constants, and the others follow by slot.
  std::array<uint64_t, max_variables + 1> variable_versions_{1};
  uint64_t latest_version_ = 1;
  const Lanes* result_ = nullptr;
};

}  // namespace clbench
