// A formula as typed instructions, which a BlockEvaluator runs on many indexes at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "data/lazy_array.hpp"
#include "expression/error_model.hpp"
#include "expression/lane_kernels.hpp"
#include "expression/parser.hpp"

namespace clbench {

struct Instruction {
  enum class Kind : uint8_t {
    kernel,
    variable,
    conditional,
    sum,
    subtree,        // the tree evaluator computes `node` for each lane
    index_subtree,  // the same for an array index, which may have an error if it is exact
  };

  Kind kind;
  LaneType type;
  const Node* node;
  std::array<size_t, 3> operands{};  // indexes of instructions; a kernel has two
  LaneKernel kernel = nullptr;
  // A real that the tree evaluator may hold as an exact integer, such as i / 2.
  bool may_be_integer = false;
};

class BlockProgram {
 public:
  // `root` is bound, and its elements refer to `inputs`. Without `model`, no value has an error.
  BlockProgram(Expression root, const std::vector<LazyArray>& inputs,
               const std::optional<ErrorModel>& model);

  [[nodiscard]] const std::vector<Instruction>& get_instructions() const { return instructions_; }
  // Returns the index of the instruction that gives the result, or nothing if it would only call
  // the tree evaluator.
  [[nodiscard]] std::optional<size_t> get_result_index() const { return result_index_; }
  [[nodiscard]] const ErrorModel& get_model() const { return model_; }
  [[nodiscard]] bool has_errors() const { return has_errors_; }

 private:
  Expression root_;  // owns the nodes of the instructions
  ErrorModel model_;
  bool has_errors_;
  std::vector<Instruction> instructions_;
  std::optional<size_t> result_index_;
};

}  // namespace clbench
