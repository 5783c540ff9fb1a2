#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "data/comparator.hpp"
#include "workloads/elementwise/complex_limits.hpp"
#include "workloads/elementwise/op.hpp"

namespace clbench {
namespace {

struct Complexes {
  using Sample = std::complex<float>;
  template <class S>
  using Of = std::complex<S>;
  template <class S>
  static constexpr bool has = std::is_floating_point_v<S>;
};

template <class Function>
Op make_complex_op(const char* name, const char* expression, Function host_code,
                   OpOptions options = {}) {
  return make_op<Complexes>(name, expression, host_code, options);
}

double get_component(ComplexDouble z, size_t component) {
  return component == 0 ? z.real() : z.imag();
}
bool is_finite(ComplexDouble z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

// Annex G does not specify the sign of a component whose other component is NaN, or the sign of a
// zero if neither component of the operand is finite.
DontCareMask get_function_mask(const std::array<ComplexDouble, 3>& in, ComplexDouble result,
                               size_t component) {
  const bool has_no_finite_component = !std::isfinite(in[0].real()) && !std::isfinite(in[0].imag());
  const bool is_unspecified = std::isnan(get_component(result, 1 - component)) ||
                              (has_no_finite_component && get_component(result, component) == 0);
  return is_unspecified ? DontCareMask::sign : DontCareMask::none;
}

// Annex G specifies every sign of atanh, except where the operand's component is NaN.
DontCareMask get_atanh_mask(const std::array<ComplexDouble, 3>& in, ComplexDouble /*result*/,
                            size_t component) {
  return std::isnan(get_component(in[0], component)) ? DontCareMask::sign : DontCareMask::none;
}

// A number with one infinite component is an infinity, whatever its other one.
DontCareMask get_arithmetic_mask(const std::array<ComplexDouble, 3>& in, ComplexDouble result,
                                 size_t component) {
  if (std::isfinite(get_component(in[2], component)) && !is_finite(in[2]))
    return DontCareMask::all;  // of mul_add
  const bool is_unspecified = std::isnan(get_component(result, component)) &&
                              std::isinf(get_component(result, 1 - component));
  return is_unspecified ? DontCareMask::all : DontCareMask::none;
}

// Annex G specifies no special values of pow. If |b * log(a)| > 750, the exponent is too inaccurate
// even in the reference.
DontCareMask get_power_mask(const std::array<ComplexDouble, 3>& in, ComplexDouble /*result*/,
                            size_t /*component*/) {
  if (in[1] == 0.0 || (in[0] == 0.0 && in[1].real() > 0)) return DontCareMask::none;
  const bool is_defined =
      is_finite(in[0]) && is_finite(in[1]) && std::abs(in[1] * std::log(in[0])) <= 750;
  return is_defined ? DontCareMask::none : DontCareMask::all;
}

template <class T>
std::complex<T> compute_complex_power(std::complex<T> a, std::complex<T> b) {
  if (b == T(0)) return 1;
  return a == T(0) && b.real() > 0 ? 0 : std::pow(a, b);
}

// Returns a*b + c. If the sum cancels, the rounding errors of the products dominate, so they are
// added back.
template <class T>
std::complex<T> multiply_add(std::complex<T> a, std::complex<T> b, std::complex<T> c) {
  const std::complex<T> sum = a * b + c;
  if (std::is_same_v<T, float>) return sum;
  const auto refine = [](T rounded, T p, T q, T r, T s, T addend) {
    if (!(std::abs(rounded) < (std::abs(addend) + std::abs(p * q)) / 64)) return rounded;
    const T pq = p * q;
    const T rs = r * s;
    const T product_sum = pq + rs;
    const T rounding_error =
        std::abs(pq) > std::abs(rs) ? (pq - product_sum) + rs : (rs - product_sum) + pq;
    return (product_sum + addend) + (rounding_error + std::fma(p, q, -pq) + std::fma(r, s, -rs));
  };
  return {refine(sum.real(), a.real(), b.real(), -a.imag(), b.imag(), c.real()),
          refine(sum.imag(), a.real(), b.imag(), a.imag(), b.real(), c.imag())};
}

template <class T>
std::complex<T> compute_logarithm(std::complex<T> a, T base) {
  return std::log(a) / std::log(base);
}

template <class T>
bool is_true(std::complex<T> a) {
  return a != T(0);
}

constexpr OpOptions make_arithmetic_options(UlpDerivation derive_ulp = nullptr) {
  return {.ulp = 8,
          .ignores_zero_sign = true,
          .dont_care_rule = get_arithmetic_mask,
          .derive_ulp = derive_ulp};
}

constexpr OpOptions make_function_options(UlpDerivation derive_ulp) {
  return {.ulp = 8, .dont_care_rule = get_function_mask, .derive_ulp = derive_ulp};
}

}  // namespace

const std::vector<Op>& get_complex_ops() {
  static const std::vector<Op> ops{
      make_complex_op("neg", "c_neg(a)", [](auto a) { return -a; }),
      make_complex_op("abs", "c_abs(a)", [](auto a) { return std::abs(a); },
                      {.ulp = 4, .derive_ulp = derive_abs_ulp}),
      make_complex_op("add", "c_add(a, b)", [](auto a, auto b) { return a + b; }),
      make_complex_op("sub", "c_add(a, c_neg(b))", [](auto a, auto b) { return a - b; }),
      make_complex_op("mul", "c_mul(a, b)", [](auto a, auto b) { return a * b; },
                      {.ulp = 3, .ignores_zero_sign = true, .dont_care_rule = get_arithmetic_mask}),
      make_complex_op(
          "div", "c_div(a, b)", [](auto a, auto b) { return a / b; },
          make_arithmetic_options(derive_div_ulp)),
      make_complex_op("pow", "c_pow(a, b)",
                      [](auto a, auto b) { return compute_complex_power(a, b); },
                      {.ulp = 8,
                       .ignores_zero_sign = true,
                       .dont_care_rule = get_power_mask,
                       .derive_ulp = derive_pow_ulp}),
      make_complex_op(
          "recip", "c_div(make_complex(R(1), R(0)), a)", [](auto a) { return decltype(a)(1) / a; },
          make_arithmetic_options(derive_recip_ulp)),
      make_complex_op(
          "mul_add", "c_mul_add(a, b, c)",
          [](auto a, auto b, auto c) { return multiply_add(a, b, c); }, make_arithmetic_options()),
      make_complex_op("conj", "c_conj(a)", [](auto a) { return std::conj(a); }),
      make_complex_op("real", "a.re", [](auto a) { return a.real(); }),
      make_complex_op("imag", "a.im", [](auto a) { return a.imag(); }),
      make_complex_op("angle", "real_atan2(a.im, a.re)", [](auto a) { return std::arg(a); }, {6}),
      make_complex_op("eq", "TO_BOOL((a.re == b.re) & (a.im == b.im))",
                      [](auto a, auto b) { return a == b; }),
      make_complex_op("ne", "TO_BOOL((a.re != b.re) | (a.im != b.im))",
                      [](auto a, auto b) { return a != b; }),
      make_complex_op("logical_and", "TO_BOOL(!c_is_zero(a) & !c_is_zero(b))",
                      [](auto a, auto b) { return is_true(a) && is_true(b); }),
      make_complex_op("logical_or", "TO_BOOL(!c_is_zero(a) | !c_is_zero(b))",
                      [](auto a, auto b) { return is_true(a) || is_true(b); }),
      make_complex_op("logical_xor", "TO_BOOL(c_is_zero(a) ^ c_is_zero(b))",
                      [](auto a, auto b) { return is_true(a) != is_true(b); }),
      make_complex_op("logical_not", "TO_BOOL(c_is_zero(a))", [](auto a) { return !is_true(a); }),
      make_complex_op(
          "sqrt", "c_sqrt(a)", [](auto a) { return std::sqrt(a); },
          make_function_options(derive_sqrt_ulp)),
      make_complex_op(
          "exp", "c_exp(a)", [](auto a) { return std::exp(a); },
          make_function_options(derive_exp_ulp)),
      make_complex_op(
          "log", "c_log(a)", [](auto a) { return std::log(a); },
          make_function_options(derive_log_ulp)),
      make_complex_op(
          "log2", "c_log2(a)", [](auto a) { return compute_logarithm(a, decltype(a.real())(2)); },
          make_function_options(derive_scaled_log_ulp)),
      make_complex_op(
          "log10", "c_log10(a)",
          [](auto a) { return compute_logarithm(a, decltype(a.real())(10)); },
          make_function_options(derive_scaled_log_ulp)),
      make_complex_op(
          "sin", "c_sin(a)", [](auto a) { return std::sin(a); },
          make_function_options(derive_sinh_ulp)),
      make_complex_op(
          "cos", "c_cos(a)", [](auto a) { return std::cos(a); },
          make_function_options(derive_sinh_ulp)),
      make_complex_op(
          "tan", "c_tan(a)", [](auto a) { return std::tan(a); },
          make_function_options(derive_tanh_ulp)),
      make_complex_op(
          "sinh", "c_sinh(a)", [](auto a) { return std::sinh(a); },
          make_function_options(derive_sinh_ulp)),
      make_complex_op(
          "cosh", "c_cosh(a)", [](auto a) { return std::cosh(a); },
          make_function_options(derive_sinh_ulp)),
      make_complex_op(
          "tanh", "c_tanh(a)", [](auto a) { return std::tanh(a); },
          make_function_options(derive_tanh_ulp)),
      make_complex_op(
          "asin", "c_asin(a)", [](auto a) { return std::asin(a); },
          make_function_options(derive_asin_ulp)),
      make_complex_op(
          "acos", "c_acos(a)", [](auto a) { return std::acos(a); },
          make_function_options(derive_asin_ulp)),
      make_complex_op(
          "atan", "c_atan(a)", [](auto a) { return std::atan(a); },
          make_function_options(derive_atanh_ulp)),
      make_complex_op(
          "asinh", "c_asinh(a)", [](auto a) { return std::asinh(a); },
          make_function_options(derive_asin_ulp)),
      make_complex_op(
          "acosh", "c_acosh(a)", [](auto a) { return std::acosh(a); },
          make_function_options(derive_asin_ulp)),
      make_complex_op("atanh", "c_atanh(a)", [](auto a) { return std::atanh(a); },
                      {.ulp = 4,
                       .double_ulp = 8,
                       .is_componentwise = true,
                       .dont_care_rule = get_atanh_mask,
                       .derive_ulp = derive_atanh_ulp}),
  };
  return ops;
}

}  // namespace clbench
