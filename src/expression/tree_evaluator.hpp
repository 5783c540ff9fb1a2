// Evaluates a tree whose names have been bound.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <mutex>
#include <span>
#include <string>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "expression/error_model.hpp"
#include "expression/parser.hpp"

namespace clbench {

// The index `i` and the indexes of nested sums.
constexpr size_t max_variables = 6;
constexpr Int128 max_sum_terms = Int128{1} << 32U;

// Each total is computed on first use, and then shared by all indexes and threads.
struct LoopInvariantSum {
  std::once_flag once;
  Number total;
  std::once_flag bounded_once;
  BoundedNumber bounded_total;
};

// Returns the scalar at `index` of the buffer `buffer_name`. Throws an InputError if `index` is out
// of range.
using ElementReader = std::function<Number(const std::string& buffer_name, size_t index)>;

// Evaluates a tree that is not a formula. Throws an InputError, also after 2^28 operations, because
// no timeout applies.
[[nodiscard]] Number evaluate_scalar_tree(const Node& root, std::span<const Number> parameters,
                                          const ElementReader& read_element);

// The values of a formula's variables, by slot. The first is the index `i`.
using Variables = std::array<Number, max_variables>;
// Receives the slot and the index of each array element that is read.
using ReadObserver = std::function<void(size_t slot, size_t index)>;

// These give the same value, and throw an InputError.
[[nodiscard]] Number evaluate_tree(const Node& root, const ArrayList& arrays = {},
                                   const Variables& variables = {},
                                   const ReadObserver* observer = nullptr);
[[nodiscard]] BoundedNumber evaluate_bounded_tree(const Node& root, const ErrorModel& model,
                                                  const ArrayList& arrays = {},
                                                  const Variables& variables = {});

}  // namespace clbench
