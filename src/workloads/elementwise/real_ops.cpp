// The limits are those of the OpenCL 1.2 specification, sections 7.4 and 10; 0.5 is correct
// rounding.
#include <cmath>
#include <vector>

#include "workloads/elementwise/op.hpp"

namespace clbench {
namespace {

struct Reals {
  using Sample = float;
  template <class S>
  using Of = S;
  template <class S>
  static constexpr bool has = std::is_floating_point_v<S>;
};

template <class Function>
Op make_real_op(const char* name, const char* expression, Function host_code,
                OpOptions options = {}) {
  return make_op<Reals>(name, expression, host_code, options);
}

constexpr Range positive{0, 4};
constexpr Range unit{-1, 1};
constexpr OpOptions division_options{.ulp = 2.5, .double_ulp = 0, .embedded_ulp = 3};
constexpr OpOptions logarithm_options{.ulp = 3, .a = positive, .embedded_ulp = 4};

// The C library lets a signalling NaN through, and OpenCL ignores it like any other.
template <class T>
T replace_nan(T a, T otherwise) {
  return std::isnan(a) ? otherwise : a;
}

// glibc's powl(-inf, -2^63) is infinite on x86-64, where its pow rightly gives 0.
template <class T>
T compute_real_power(T a, T b) {
  return std::isinf(a) ? T(std::pow(double(a), double(b))) : std::pow(a, b);
}

}  // namespace

const std::vector<Op>& get_real_ops() {
  static const std::vector<Op> ops = append_predicate_ops<Reals>({
      make_real_op("neg", "-a", [](auto a) { return -a; }),
      make_real_op("abs", "vec_fabs(a)", [](auto a) { return std::abs(a); }),
      make_real_op("add", "a + b", [](auto a, auto b) { return a + b; }),
      make_real_op("sub", "a - b", [](auto a, auto b) { return a - b; }),
      make_real_op("mul", "a * b", [](auto a, auto b) { return a * b; }),
      make_real_op(
          "div", "a / b", [](auto a, auto b) { return a / b; }, division_options),
      make_real_op("mod", "exact_fmod(a, b)", [](auto a, auto b) { return std::fmod(a, b); }),
      make_real_op("pow", "real_pow(a, b)", [](auto a, auto b) { return compute_real_power(a, b); },
                   {.ulp = 16, .a = positive}),
      make_real_op(
          "recip", "R(1) / a", [](auto a) { return 1 / a; }, division_options),
      make_real_op("mul_add", "fma(a, b, c)",
                   [](auto a, auto b, auto c) { return std::fma(a, b, c); }),
      make_real_op("min", "a != a ? b : vec_min(a, b)",
                   [](auto a, auto b) { return std::min(replace_nan(a, b), b); },
                   {.ignores_zero_sign = true}),
      make_real_op("max", "a != a ? b : vec_max(a, b)",
                   [](auto a, auto b) { return std::max(replace_nan(a, b), b); },
                   {.ignores_zero_sign = true}),
      make_real_op("floor", "floor(a)", [](auto a) { return std::floor(a); }),
      make_real_op("ceil", "ceil(a)", [](auto a) { return std::ceil(a); }),
      make_real_op("round", "round(a)", [](auto a) { return std::round(a); }),
      make_real_op("atan2", "real_atan2(a, b)", [](auto a, auto b) { return std::atan2(a, b); },
                   {6}),
      make_real_op("sqrt", "sqrt(a)", [](auto a) { return std::sqrt(a); },
                   {.ulp = 3, .double_ulp = 0, .a = positive, .embedded_ulp = 4}),
      make_real_op("exp", "exp(a)", [](auto a) { return std::exp(a); },
                   {.ulp = 3, .embedded_ulp = 4}),
      make_real_op(
          "log", "log(a)", [](auto a) { return std::log(a); }, logarithm_options),
      make_real_op(
          "log2", "real_log2(a)", [](auto a) { return std::log2(a); }, logarithm_options),
      make_real_op(
          "log10", "log10(a)", [](auto a) { return std::log10(a); }, logarithm_options),
      make_real_op("sin", "real_sin(a)", [](auto a) { return std::sin(a); }, {4}),
      make_real_op("cos", "real_cos(a)", [](auto a) { return std::cos(a); }, {4}),
      make_real_op("tan", "real_tan(a)", [](auto a) { return std::tan(a); }, {5}),
      make_real_op("sinh", "real_sinh(a)", [](auto a) { return std::sinh(a); }, {4}),
      make_real_op("cosh", "real_cosh(a)", [](auto a) { return std::cosh(a); }, {4}),
      make_real_op("tanh", "real_tanh(a)", [](auto a) { return std::tanh(a); }, {5}),
      make_real_op("asin", "asin(a)", [](auto a) { return std::asin(a); }, {.ulp = 4, .a = unit}),
      make_real_op("acos", "acos(a)", [](auto a) { return std::acos(a); }, {.ulp = 4, .a = unit}),
      make_real_op("atan", "real_atan(a)", [](auto a) { return std::atan(a); }, {5}),
      make_real_op("asinh", "real_asinh(a)", [](auto a) { return std::asinh(a); }, {4}),
      make_real_op("acosh", "real_acosh(a)", [](auto a) { return std::acosh(a); },
                   {.ulp = 4, .a = Range{1, 5}}),
      make_real_op("atanh", "real_atanh(a)", [](auto a) { return std::atanh(a); },
                   {.ulp = 5, .a = unit}),
  });
  return ops;
}

}  // namespace clbench
