// Evaluates expressions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/error_model.hpp"
#include "expression/parser.hpp"
#include "expression/tree_evaluator.hpp"
#include "support/text.hpp"

namespace clbench {

// The definitions of names. A name stands for an expression, which may use other names.
struct Scope {
  std::map<std::string, Expression, std::less<>> names;
  // Both take a buffer's name, throw an InputError, and are empty where there are no buffers.
  std::function<size_t(const std::string&)> get_length;
  std::function<LazyArray(const std::string&)> get_initial_values;
  // Answers BUFFER[INDEX] outside a formula. It is not called in a branch that is not taken.
  ElementReader read_element;
  std::map<std::string, Scalar> buffer_scalars;  // by name; empty where there are no buffers
};

// These throw an InputError.
[[nodiscard]] Value evaluate(const Expression& expression, const Scope& scope);
[[nodiscard]] Number evaluate_as_number(const Expression& expression, const Scope& scope);

// An expression whose names are resolved once, for many evaluations. It does not refer to its
// Scope.
class ScalarExpression {
 public:
  // `parameter_names` hide the same names of `scope`, also inside the definitions of other names.
  // Throws an InputError.
  ScalarExpression(const Expression& expression, const Scope& scope,
                   const StringList& parameter_names = {});

  // `parameters` has a value for each of `parameter_names`. Allocates no memory, and is
  // thread-safe. Throws an InputError.
  [[nodiscard]] Number evaluate(std::span<const Number> parameters = {},
                                const ElementReader& read_element = {}) const {
    return evaluate_scalar_tree(*root_, parameters, read_element);
  }
  // The indexes in `parameter_names` of the parameters that evaluate() may read.
  [[nodiscard]] const std::set<size_t>& get_used_parameters() const { return used_parameters_; }
  // The buffers whose elements evaluate() may read.
  [[nodiscard]] const std::set<std::string>& get_read_buffers() const { return read_buffers_; }
  [[nodiscard]] bool has_read_backs() const { return !read_buffers_.empty(); }

 private:
  Expression root_;
  std::set<size_t> used_parameters_;
  std::set<std::string> read_buffers_;
};

// Adds to `names` the names that `expression` uses, directly or through the definitions in `scope`,
// in any branch.
void collect_used_names(const Expression& expression, const Scope& scope,
                        std::set<std::string>& names);

struct FormulaOptions {
  // A constant that equals a key is replaced by its value; see KernelArithmetic.
  std::map<double, double> rounded_arguments;
  std::optional<ErrorModel> error_model;  // without it, each error bound is 0
  bool allows_outputs = false;            // output(BUFFER, INDEX), as in a predicate
};

struct FormulaResult {
  Number value;
  double error_bound = 0;  // ErrorModel::get_output_bound()
};

class BlockProgram;

// An expression over the index `i` and the contents of buffers.
class Formula {
 public:
  Formula(const Expression& expression, const Scope& scope, const FormulaOptions& options = {});

  // The arrays that the evaluations take, in order.
  [[nodiscard]] const std::vector<LazyArray>& get_inputs() const { return inputs_; }
  // The buffer of each output(BUFFER, INDEX), by its index in get_inputs(). The array there is
  // empty, and the caller replaces it.
  [[nodiscard]] const std::map<size_t, std::string>& get_outputs() const { return outputs_; }
  // Equal keys and inputs give equal values.
  [[nodiscard]] const std::string& get_cache_key() const { return cache_key_; }

  using BlockConsumer =
      std::function<void(size_t first_position, std::span<const FormulaResult> results)>;
  // Evaluates the positions in [begin, end), and passes the results to `consume` in order. `i` is
  // indexes[position], or the position if `indexes` is empty. Throws an InputError that names `i`.
  void evaluate_range(size_t begin, size_t end, std::span<const uint64_t> indexes,
                      const ArrayList& arrays, const BlockConsumer& consume) const;
  // Evaluates one index by walking the tree, which is many times slower. Throws an InputError.
  Number evaluate_at(uint64_t index, const ArrayList& arrays,
                     const ReadObserver* observer = nullptr) const;
  [[nodiscard]] FormulaResult evaluate_with_bound(uint64_t index, const ArrayList& arrays) const;

 private:
  std::vector<LazyArray> inputs_;
  std::map<size_t, std::string> outputs_;
  std::string cache_key_;
  Expression root_;
  std::optional<ErrorModel> error_model_;
  std::shared_ptr<const BlockProgram> program_;
};

}  // namespace clbench
