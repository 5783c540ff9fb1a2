#include "expression/lane_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "data/array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/error_model.hpp"
#include "expression/functions.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

using KernelTable = std::map<std::string_view, LaneKernel>;

LaneKernel find_lane_kernel(const KernelTable& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

// For an `Operator` on the bits of two integers that cannot fail.
template <class Operator, class Operand = uint64_t>
void run_total_operator(const LaneArguments& args) {
  const uint64_t* a = args.a.bits.data();
  const uint64_t* b = args.b.bits.data();
  uint64_t* out = args.out.bits.data();
  const size_t count = args.count;
#pragma omp simd
  for (size_t lane = 0; lane < count; ++lane)
    out[lane] = uint64_t(Operator()(Operand(a[lane]), Operand(b[lane])));
}

template <class T>
struct ConvertFirst {
  T operator()(uint64_t value, uint64_t /*unused*/) const { return T(value); }
};
struct SelectMinimum {
  int64_t operator()(int64_t a, int64_t b) const { return std::min(a, b); }
};
struct SelectMaximum {
  int64_t operator()(int64_t a, int64_t b) const { return std::max(a, b); }
};

// The result of an integer operation. The sign bit of `failure` marks it as unresolved.
struct CheckedInteger {
  uint64_t bits;
  uint64_t failure;
};
constexpr CheckedInteger failed_integer{0, ~uint64_t{0}};

CheckedInteger add_checked(uint64_t a, uint64_t b) {
  return {a + b, (a ^ (a + b)) & (b ^ (a + b))};
}
CheckedInteger subtract_checked(uint64_t a, uint64_t b) { return {a - b, (a ^ b) & (a ^ (a - b))}; }
CheckedInteger multiply_checked(uint64_t a, uint64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(int64_t(a), int64_t(b), &product)) return failed_integer;
  return {uint64_t(product), 0};
}
// Between long and ulong.
CheckedInteger convert_checked(uint64_t a, uint64_t /*unused*/) { return {a, a}; }
// These round toward minus infinity, and resolve only a positive divisor.
template <class T>
CheckedInteger compute_modulo_checked(uint64_t a, uint64_t b) {
  if (int64_t(b) <= 0) return failed_integer;
  if ((b & (b - 1)) == 0) return {a & (b - 1), 0};
  const auto remainder = int64_t(T(a) % T(b));
  return {uint64_t(remainder) + (remainder < 0 ? b : 0), 0};
}
CheckedInteger divide_checked(uint64_t a, uint64_t b) {
  if (int64_t(b) <= 0) return failed_integer;
  return {uint64_t(int64_t(a) / int64_t(b) - (int64_t(a) % int64_t(b) < 0 ? 1 : 0)), 0};
}
template <class T>
CheckedInteger shift_right_checked(uint64_t a, uint64_t b) {
  return b > 63 ? failed_integer : CheckedInteger{uint64_t(T(a) >> b), 0};
}

template <CheckedInteger (*operation)(uint64_t, uint64_t)>
void run_checked_operator(const LaneArguments& args) {
  const uint64_t* a = args.a.bits.data();
  const uint64_t* b = args.b.bits.data();
  uint64_t* out = args.out.bits.data();
  const size_t count = args.count;
  uint64_t failures = 0;
#pragma omp simd reduction(| : failures)
  for (size_t lane = 0; lane < count; ++lane) {
    out[lane] = operation(a[lane], b[lane]).bits;
    failures |= operation(a[lane], b[lane]).failure;
  }
  if (int64_t(failures) >= 0) return;
  for (size_t lane = 0; lane < count; ++lane) {
    if (int64_t(operation(a[lane], b[lane]).failure) < 0) args.out.unresolved.set(lane);
  }
}

void run_integer_function(const LaneArguments& args) {
  for (size_t lane = 0; lane < args.count; ++lane) {
    args.out.bits[lane] = 0;
    if (args.out.unresolved[lane]) continue;
    try {
      args.out.set_integer(
          lane, args.node.function->apply(args.a.get_integer(lane), args.b.get_integer(lane)));
    } catch (const InputError&) {
      args.out.unresolved.set(lane);
    }
  }
}

BoundedReal add_lane(const ErrorModel& model, BoundedReal a, BoundedReal b) {
  return model.add_reals(a, b);
}
BoundedReal subtract_lane(const ErrorModel& model, BoundedReal a, BoundedReal b) {
  return model.add_reals(a, {-b.value, b.error});
}
BoundedReal multiply_lane(const ErrorModel& model, BoundedReal a, BoundedReal b) {
  return model.multiply_reals(a, b);
}
BoundedReal negate_lane(const ErrorModel& /*model*/, BoundedReal a, BoundedReal /*unused*/) {
  return {-a.value, a.error};
}
BoundedReal compute_abs_lane(const ErrorModel& /*model*/, BoundedReal a, BoundedReal /*unused*/) {
  return {std::abs(a.value), a.error};
}
// min() and fmin() differ in their results for NaN and for zeros of both signs.
template <class Comparison>
BoundedReal select_lane(const ErrorModel& /*model*/, BoundedReal a, BoundedReal b) {
  const BoundedReal selected = Comparison()(b.value, a.value) ? b : a;
  if (ErrorModel::are_distinct(a, b)) return selected;
  const bool is_special = std::isnan(a.value - b.value) || std::isnan(a.error + b.error) ||
                          (a.value == b.value && std::signbit(a.value) != std::signbit(b.value));
  return {selected.value, is_special ? unknown_error : std::max(a.error, b.error)};
}

template <BoundedReal (*operation)(const ErrorModel&, BoundedReal, BoundedReal)>
void run_real_operator(const LaneArguments& args) {
  const ErrorModel model = args.model;  // a copy, which the stores below cannot alias
  const double* a_values = args.a.values.data();
  const double* a_errors = args.a.errors.data();
  const double* b_values = args.b.values.data();
  const double* b_errors = args.b.errors.data();
  double* values = args.out.values.data();
  double* errors = args.out.errors.data();
  const size_t count = args.count;
#pragma omp simd
  for (size_t lane = 0; lane < count; ++lane) {
    const auto [value, error] =
        operation(model, {a_values[lane], a_errors[lane]}, {b_values[lane], b_errors[lane]});
    values[lane] = value;
    errors[lane] = error;
  }
}

void run_continuous_function(const LaneArguments& args) {
  for (size_t lane = 0; lane < args.count; ++lane) {
    args.out.set_real(lane, args.model.apply_real(*args.node.function, *args.node.error_rule,
                                                  args.a.get_real(lane), args.b.get_real(lane)));
  }
}

template <class Comparison>
void run_real_comparison(const LaneArguments& args) {
  for (size_t lane = 0; lane < args.count; ++lane) {
    const BoundedReal a = args.a.get_real(lane);
    const BoundedReal b = args.b.get_real(lane);
    args.out.bits[lane] = Comparison()(a.value, b.value) ? 1 : 0;
    if (a.error + b.error != 0 && !ErrorModel::are_distinct(a, b)) args.out.unresolved.set(lane);
  }
}

template <class T>
void load_elements(const LaneArguments& args) {
  const std::span<const T> elements = args.arrays[args.node.slot]->as<T>();
  const ErrorModel model = args.model;
  Lanes& out = args.out;
  const size_t count = args.count;
  const uint64_t* indexes = args.a.bits.data();
  for (size_t lane = 0; lane < count; ++lane) {
    if (indexes[lane] >= elements.size()) [[unlikely]] {
      out.set_unresolved(lane);
    } else if constexpr (is_real<T>) {
      out.values[lane] = double(elements[indexes[lane]]);
    } else {
      out.bits[lane] = uint64_t(Int128(elements[indexes[lane]]));
    }
  }
  if constexpr (is_real<T>) {
    const double* values = out.values.data();
    double* errors = out.errors.data();
#pragma omp simd
    for (size_t lane = 0; lane < count; ++lane) errors[lane] = model.get_input_error(values[lane]);
  }
}

void convert_to_real(const LaneArguments& args) {
  for (size_t lane = 0; lane < args.count; ++lane) {
    const BoundedReal real = args.model.to_real({args.a.get_integer(lane)});
    args.out.set_real(lane, real);
    if (std::abs(real.value) >= max_exact_double) args.out.unresolved.set(lane);
  }
}

}  // namespace

void Lanes::set_integer(size_t lane, Number value) {
  bits[lane] = value.is_integer() ? uint64_t(value.get_integer()) : 0;
  unresolved[lane] = !value.is_integer() || get_integer(lane).get_integer() != value.get_integer();
}

void Lanes::set_unresolved(size_t lane) {
  bits[lane] = 0;
  set_real(lane, {0, unknown_error});
  unresolved.set(lane);
}

void Lanes::broadcast(size_t count) {
  const auto fill = [count](auto* lanes) {
    const auto first = lanes[0];
#pragma omp simd
    for (size_t lane = 0; lane < count; ++lane) lanes[lane] = first;
  };
  if (type == LaneType::real) {
    fill(values.data());
    fill(errors.data());
  } else {
    fill(bits.data());
    if (unresolved[0]) {
      unresolved.set();
    } else {
      unresolved.reset();
    }
  }
}

LaneKernel select_integer_kernel(std::string_view name, LaneType a, LaneType b) {
  static const KernelTable wrapping_kernels{{"#+", run_total_operator<std::plus<>>},
                                            {"#-", run_total_operator<std::minus<>>},
                                            {"#*", run_total_operator<std::multiplies<>>},
                                            {"#&", run_total_operator<std::bit_and<>>},
                                            {"#|", run_total_operator<std::bit_or<>>},
                                            {"#xor", run_total_operator<std::bit_xor<>>},
                                            {"#<<", run_total_operator<MaskedShiftLeft>},
                                            {"#int", run_total_operator<ConvertFirst<int32_t>>},
                                            {"#uint", run_total_operator<ConvertFirst<uint32_t>>},
                                            {"#long", run_total_operator<ConvertFirst<int64_t>>},
                                            {"#ulong", run_total_operator<ConvertFirst<uint64_t>>}};
  static const KernelTable unsigned_kernels{
      {"%", run_checked_operator<compute_modulo_checked<uint64_t>>},
      {">>", run_checked_operator<shift_right_checked<uint64_t>>}};
  static const KernelTable signed_kernels{
      {"+", run_checked_operator<add_checked>},
      {"-", run_checked_operator<subtract_checked>},
      {"*", run_checked_operator<multiply_checked>},
      {"%", run_checked_operator<compute_modulo_checked<int64_t>>},
      {"floor_div", run_checked_operator<divide_checked>},
      {">>", run_checked_operator<shift_right_checked<int64_t>>},
      {"bit_and", run_total_operator<std::bit_and<>>},
      {"bit_or", run_total_operator<std::bit_or<>>},
      {"bit_xor", run_total_operator<std::bit_xor<>>},
      {"xor", run_total_operator<std::bit_xor<>>},
      {"min", run_total_operator<SelectMinimum, int64_t>},
      {"max", run_total_operator<SelectMaximum, int64_t>},
      {"==", run_total_operator<std::equal_to<>, int64_t>},
      {"!=", run_total_operator<std::not_equal_to<>, int64_t>},
      {"<", run_total_operator<std::less<>, int64_t>},
      {"<=", run_total_operator<std::less_equal<>, int64_t>},
      {">", run_total_operator<std::greater<>, int64_t>},
      {">=", run_total_operator<std::greater_equal<>, int64_t>}};
  LaneKernel kernel = find_lane_kernel(wrapping_kernels, name);
  if (!kernel && a == LaneType::unsigned_integer) kernel = find_lane_kernel(unsigned_kernels, name);
  if (!kernel && a == LaneType::signed_integer && b == a)
    kernel = find_lane_kernel(signed_kernels, name);
  return kernel ? kernel : run_integer_function;
}

LaneKernel find_real_kernel(std::string_view name) {
  static const KernelTable kernels{{"+", run_real_operator<add_lane>},
                                   {"-", run_real_operator<subtract_lane>},
                                   {"*", run_real_operator<multiply_lane>},
                                   {"neg", run_real_operator<negate_lane>},
                                   {"abs", run_real_operator<compute_abs_lane>},
                                   {"fabs", run_real_operator<compute_abs_lane>},
                                   {"min", run_real_operator<select_lane<std::less<>>>},
                                   {"fmin", run_real_operator<select_lane<std::less<>>>},
                                   {"max", run_real_operator<select_lane<std::greater<>>>},
                                   {"fmax", run_real_operator<select_lane<std::greater<>>>}};
  return is_continuous(get_error_rule(name)) ? run_continuous_function
                                             : find_lane_kernel(kernels, name);
}

LaneKernel find_real_comparison_kernel(std::string_view name) {
  static const KernelTable kernels{{"==", run_real_comparison<std::equal_to<>>},
                                   {"!=", run_real_comparison<std::not_equal_to<>>},
                                   {"<", run_real_comparison<std::less<>>},
                                   {"<=", run_real_comparison<std::less_equal<>>},
                                   {">", run_real_comparison<std::greater<>>},
                                   {">=", run_real_comparison<std::greater_equal<>>}};
  return find_lane_kernel(kernels, name);
}

LaneKernel select_element_kernel(Scalar scalar) {
  return visit_scalar_type(scalar, []<class T>(T) -> LaneKernel { return load_elements<T>; });
}

LaneKernel select_conversion_kernel(LaneType target) {
  return target == LaneType::real ? convert_to_real : run_checked_operator<convert_checked>;
}

}  // namespace clbench
