// The operations of a formula on many indexes at once. Each index is a lane. A kernel never throws:
// it marks a lane as unresolved if only the tree evaluator can compute it or report its error.
#pragma once

#include <array>
#include <bitset>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/error_model.hpp"
#include "expression/parser.hpp"

namespace clbench {

constexpr size_t max_lanes = 128;
// A double holds every integer up to this magnitude.
constexpr double max_exact_double = 0x1p53;

enum class LaneType : uint8_t { signed_integer, unsigned_integer, real };

// The value of one node in each lane. An integer has no error, and uses `bits` and `unresolved`. A
// real uses `values` and `errors`, and is unresolved if its error is NaN.
struct Lanes {
  alignas(64) std::array<uint64_t, max_lanes> bits;
  std::array<double, max_lanes> values;
  std::array<double, max_lanes> errors;
  std::bitset<max_lanes> unresolved;
  LaneType type = LaneType::signed_integer;
  bool is_uniform = false;  // all lanes are equal

  [[nodiscard]] bool is_resolved(size_t lane) const {
    return type == LaneType::real ? !std::isnan(errors[lane]) : !unresolved[lane];
  }
  [[nodiscard]] Number get_integer(size_t lane) const {
    return type == LaneType::unsigned_integer ? Number(bits[lane]) : Number(int64_t(bits[lane]));
  }
  [[nodiscard]] BoundedReal get_real(size_t lane) const { return {values[lane], errors[lane]}; }
  // Leaves the lane unresolved unless `value` is an integer that fits `type`.
  void set_integer(size_t lane, Number value);
  void set_real(size_t lane, BoundedReal real) {
    values[lane] = real.value;
    errors[lane] = real.error;
  }
  void set_unresolved(size_t lane);
  // Copies the first lane to the first `count`.
  void broadcast(size_t count);
};

struct LaneArguments {
  const Lanes& a;
  const Lanes& b;  // `a` again for one operand
  Lanes& out;      // its `unresolved` starts as the union of those of `a` and `b`
  size_t count;
  const Node& node;
  const ErrorModel& model;
  const ArrayList& arrays;
};
using LaneKernel = void (*)(const LaneArguments&);

// For the function `name` on integers. Any function that preserves_integers() has one.
[[nodiscard]] LaneKernel select_integer_kernel(std::string_view name, LaneType a, LaneType b);
// These are for real operands, and return null if the function `name` has no such kernel.
[[nodiscard]] LaneKernel find_real_kernel(std::string_view name);
[[nodiscard]] LaneKernel find_real_comparison_kernel(std::string_view name);
// For an element of an array of `scalar`, at the integer indexes `a`.
[[nodiscard]] LaneKernel select_element_kernel(Scalar scalar);
// From an integer type to another type.
[[nodiscard]] LaneKernel select_conversion_kernel(LaneType target);

}  // namespace clbench
