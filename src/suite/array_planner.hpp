// Evaluates the "init", "expect", "tolerance" and "save" of a buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/array_file.hpp"
#include "data/data_file.hpp"
#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/files.hpp"

namespace clbench {

// Each member function throws a LocatedError. A `buffer` argument must have its name, type and
// count. The arrays own their data, so they may outlive the planner and the suite.
class ArrayPlanner {
 public:
  // `suite` and `scope` must outlive the planner.
  ArrayPlanner(const Suite& suite, const Scope& scope, uint64_t seed, KernelArithmetic arithmetic)
      : suite_(suite), scope_(scope), seed_(seed), arithmetic_(std::move(arithmetic)) {}

  // Returns the number of elements in a list or a file, and nothing for the other forms. `buffer`
  // needs no count.
  [[nodiscard]] std::optional<size_t> find_element_count(const std::optional<InitSpec>& spec,
                                                         const Buffer& buffer);
  [[nodiscard]] std::optional<size_t> find_element_count(const std::optional<ExpectSpec>& spec,
                                                         const Buffer& buffer);

  [[nodiscard]] LazyArray plan_initial_values(const InitSpec& spec, const Buffer& buffer);
  [[nodiscard]] ExpectedOutputSpec plan_expected_output(
      const ExpectSpec& spec, const std::optional<ToleranceSpec>& tolerance, const Buffer& buffer);
  // Call it after the buffer's values are planned: a picture that they come from gives its shape.
  [[nodiscard]] SaveTarget plan_save_target(const DataFileSpec& spec, const Buffer& buffer) const;

  // The data files that the calls so far have read.
  [[nodiscard]] const std::vector<Path>& get_input_files() const { return input_files_; }

  [[nodiscard]] const KernelArithmetic& get_arithmetic() const { return arithmetic_; }

 private:
  std::optional<size_t> count_elements(const ScalarListSpec* list, const DataFileSpec* file,
                                       const Buffer& buffer);
  LazyArray load_file(const DataFileSpec& spec, const Buffer& buffer);
  [[nodiscard]] Extent get_default_shape(const Buffer& buffer, FileFormat format) const;

  LazyArray plan_values(const ValueSpec& spec, const Buffer& buffer) const;
  LazyArray plan_values(const ScalarListSpec& spec, const Buffer& buffer) const;
  LazyArray plan_values(const DataFileSpec& spec, const Buffer& buffer);
  LazyArray plan_values(const FormulaSpec& spec, const Buffer& buffer) const;
  LazyArray plan_values(const UniformSpec& spec, const Buffer& buffer) const;
  LazyArray plan_values(const NormalSpec& spec, const Buffer& buffer) const;
  LazyArray plan_values(const PermutationSpec& spec, const Buffer& buffer) const;
  static LazyArray plan_values(const GeneratorOutputSpec& spec, const Buffer& buffer);

  ExpectedOutputSpec plan_expected(const ValueSpec& spec, const Buffer& buffer) const;
  ExpectedOutputSpec plan_expected(const ScalarListSpec& spec, const Buffer& buffer) const;
  ExpectedOutputSpec plan_expected(const DataFileSpec& spec, const Buffer& buffer);
  static ExpectedOutputSpec plan_expected(const ReferenceOutputSpec& spec, const Buffer& buffer);
  // Returns the values of a list or a file, and nothing for the other forms.
  std::optional<LazyArray> plan_unordered_values(const AnyOrderSpec& spec, Buffer buffer);
  // Returns the indexes to check, or nothing for all.
  std::optional<LazyArray> plan_sample(const FormulaSpec& spec, const Buffer& buffer) const;

  const Suite& suite_;
  const Scope& scope_;
  uint64_t seed_;
  KernelArithmetic arithmetic_;
  std::vector<Path> input_files_;
  std::map<std::string, DataFile> input_pictures_;  // by buffer name
};

}  // namespace clbench
