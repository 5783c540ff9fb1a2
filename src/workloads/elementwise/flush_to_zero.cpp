#include "workloads/elementwise/flush_to_zero.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "support/parallel.hpp"
#include "workloads/elementwise/op.hpp"

namespace clbench {
namespace {

using FloatLimits = std::numeric_limits<float>;
constexpr double min_normal_float = FloatLimits::min();
// The flushed intermediate values of a complex op change a component by less than this.
constexpr double max_intermediate_flush_error = 4 * min_normal_float;

bool is_subnormal_float(double value) { return value != 0 && std::abs(value) < min_normal_float; }

// Computes the error bounds of one element at a time.
class FlushBoundCalculator {
 public:
  using Components = std::array<double, 2>;   // the second is 0 for a real
  using Element = std::array<Components, 3>;  // the operands

  FlushBoundCalculator(Op op, Type type, double ulp)
      : op_(std::move(op)),
        type_(type),
        result_type_(op_.get_result_type(type)),
        relative_limit_(ulp * FloatLimits::epsilon()) {
    op_.target.scalar = Scalar::f64;  // a conversion then shows its result before rounding
  }

  Components compute_bounds(const Element& operands, const Components& expected) const {
    Components bounds{};
    if (type_.scalar == Scalar::f32) cover_flushed_operands(operands, 0, expected, bounds);
    if (result_type_.scalar != Scalar::f32) return bounds;
    const bool is_inexact = relative_limit_ > 0;
    const Components unrounded = is_inexact ? expected : evaluate(operands);
    for (size_t k = 0; k < result_type_.width; ++k) {
      const double magnitude = std::abs(unrounded.at(k));
      if (magnitude == 0 && !op_.options.ignores_zero_sign) continue;
      if (is_inexact && result_type_.is_complex) {
        bounds.at(k) += max_intermediate_flush_error;
      } else if (magnitude > 0 && magnitude < min_normal_float * (1 + relative_limit_)) {
        bounds.at(k) += std::max(magnitude, min_normal_float);
      }
    }
    return bounds;
  }

 private:
  Components evaluate(const Element& operands) const {
    const Type wide{Scalar::f64, type_.width, type_.is_complex};
    const Operands in{operands[0].data(), operands[1].data(), operands[2].data()};
    Components result{};
    if (op_.result == Op::Result::flag) {
      bool flag = false;
      op_.apply(wide, in, &flag, 1);
      return {flag ? 1.0 : 0.0};
    }
    op_.apply(wide, in, result.data(), 1);
    return result;
  }

  // Raises `bounds` for each way to flush one or more of the subnormal scalars of `operands`, from
  // the scalar `first_index` on.
  void cover_flushed_operands(const Element& operands, size_t first_index,
                              const Components& expected, Components& bounds) const {
    for (size_t index = first_index; index < 2 * op_.arity; ++index) {
      if (!is_subnormal_float(operands.at(index / 2).at(index % 2))) continue;
      for (const double zero : {0.0, -0.0}) {
        Element flushed = operands;
        flushed.at(index / 2).at(index % 2) = zero;
        cover_result(flushed, expected, bounds);
        cover_flushed_operands(flushed, index + 1, expected, bounds);
      }
    }
  }

  // Raises `bounds` so that they cover the result of the op on `operands`.
  void cover_result(const Element& operands, const Components& expected, Components& bounds) const {
    const Components result = evaluate(operands);
    const auto to_complex = [](const Components& z) { return ComplexDouble(z[0], z[1]); };
    const double larger_magnitude = std::fmax(std::abs(result[0]), std::abs(result[1]));
    for (size_t k = 0; k < result_type_.width; ++k) {
      const DontCareMask mask =
          op_.options.dont_care_rule
              ? op_.options.dont_care_rule(
                    {to_complex(operands[0]), to_complex(operands[1]), to_complex(operands[2])},
                    to_complex(result), k)
              : DontCareMask::none;
      const double size = op_.options.is_componentwise ? std::abs(result.at(k)) : larger_magnitude;
      double distance = compute_distance(result.at(k), expected.at(k), size);
      if (mask == DontCareMask::sign)
        distance = std::max(distance, compute_distance(-result.at(k), expected.at(k), size));
      if (mask == DontCareMask::all) distance = INFINITY;
      // An op such as min may compare a subnormal as 0, and still return it.
      bounds.at(k) = std::max(bounds.at(k), distance + min_normal_float);
    }
  }

  // Returns how far from `expected` a value can be that passes for `result`. The ULP limit is
  // relative to `size`.
  double compute_distance(double result, double expected, double size) const {
    const bool is_rounded = relative_limit_ == 0 && result_type_.scalar == Scalar::f32;
    if (is_rounded) result = float(result);
    if (result == expected || (std::isnan(result) && std::isnan(expected))) return 0;
    const double distance = std::abs(result - expected) + (is_rounded ? 0 : relative_limit_ * size);
    return std::isfinite(distance) ? distance : INFINITY;
  }

  Op op_;
  Type type_;
  Type result_type_;
  double relative_limit_;
};

// `inputs` are the operands, followed by the expected values.
void generate_flush_bounds(Array& out, const ArrayList& inputs, const Op& op, Type type,
                           double ulp) {
  const FlushBoundCalculator calculator(op, type, ulp);
  const size_t result_width = op.get_result_type(type).width;
  const auto read_element = [](const Array& array, size_t i, size_t width) {
    return FlushBoundCalculator::Components{array.at(i * width).to_double(),
                                            width == 2 ? array.at(2 * i + 1).to_double() : 0};
  };
  parallel_for_each(out.size() / result_width, [&](size_t i) {
    FlushBoundCalculator::Element operands{};
    for (size_t k = 0; k < op.arity; ++k) operands.at(k) = read_element(*inputs[k], i, type.width);
    const auto bounds =
        calculator.compute_bounds(operands, read_element(*inputs.back(), i, result_width));
    std::ranges::copy(std::span(bounds).first(result_width), &out.as<double>()[i * result_width]);
  });
}

// `inputs` are the expected values, their bounds, and the op's own masks if it has any.
void generate_flush_masks(Array& out, const ArrayList& inputs) {
  parallel_for_each(out.size(), [&](size_t i) {
    const DontCareMask mask =
        inputs.size() > 2 ? inputs[2]->as<DontCareMask>()[i] : DontCareMask::none;
    const bool may_be_flushed_zero =
        inputs[1]->as<double>()[i] > 0 && inputs[0]->at(i).to_double() == 0;
    out.as<DontCareMask>()[i] =
        mask == DontCareMask::none && may_be_flushed_zero ? DontCareMask::sign : mask;
  });
}

}  // namespace

void allow_flush_to_zero(const Op& op, Type type, const std::vector<LazyArray>& operands,
                         ExpectedOutputSpec& expected) {
  const Scalar result = op.get_result_type(type).scalar;
  if (!is_floating(type.scalar) || (type.scalar != Scalar::f32 && result != Scalar::f32)) return;
  // A subnormal converts to the same integer as 0 does.
  if (op.result == Op::Result::conversion && !is_floating(result)) return;
  const LazyArray values = expected.values.value();
  std::vector<LazyArray> inputs = operands;
  inputs.push_back(values);
  const LazyArray bounds = make_lazy_array("flush-to-zero bounds", Scalar::f64, values.size, inputs,
                                           generate_flush_bounds, op, type, expected.tolerance.ulp);
  inputs = {values, bounds};
  if (expected.dont_care_masks) inputs.push_back(*expected.dont_care_masks);
  expected.absolute_error_bounds = bounds;
  expected.dont_care_masks =
      make_lazy_array("flush-to-zero masks", Scalar::u8, values.size, inputs, generate_flush_masks);
}

LazyArray normalize_subnormals(const LazyArray& values) {
  const auto generate = [](Array& out, const ArrayList& inputs) {
    std::ranges::transform(inputs[0]->as<float>(), out.as<float>().begin(), [](float value) {
      return is_subnormal_float(value) ? value * 0x1p23F : value;
    });
  };
  return make_lazy_array("normalized subnormals", Scalar::f32, values.size, {values}, generate);
}

}  // namespace clbench
