// Worst-case errors in ULP of the complex functions in kernels/elementwise/, to first order, if
// each built-in operation is at its limit.
//
// Relative errors are in units of the machine epsilon. An error of k ULP is a relative error of at
// most k, a rounding adds 0.5, and a relative error of r is at most 2r ULP. So each limit is twice
// the relative error before the last operation, plus the limit of that operation.
#pragma once

#include <algorithm>

#include "workloads/elementwise/op.hpp"

namespace clbench {

// c_norm has the relative error 1, which the square root halves.
constexpr double derive_abs_ulp(const BuiltinLimits& limits) { return 1 + limits.sqrt; }

// a * conj(b) has the error 1.25 relative to its larger component, and is multiplied by 1 / c_norm.
constexpr double derive_div_ulp(const BuiltinLimits& limits) {
  return 2 * (1.25 + 1 + limits.divide) + 0.5;
}
constexpr double derive_recip_ulp(const BuiltinLimits& limits) {
  return 2 * (1 + limits.divide) + 0.5;
}

// The relative error of the larger component of c_sqrt, sqrt((|re| + sqrt(norm)) / 2). The smaller
// component is a quotient with that divisor.
constexpr double get_sqrt_major_error(const BuiltinLimits& limits) {
  return (limits.sqrt + 1) / 2 + limits.sqrt;
}
constexpr double derive_sqrt_ulp(const BuiltinLimits& limits) {
  return 2 * get_sqrt_major_error(limits) + limits.divide;
}

// exp(re) * sincos(im), where exp(re) is a product of two factors if re is over EXP_LIMIT.
constexpr double derive_exp_ulp(const BuiltinLimits& limits) {
  return 2 * (2 * limits.exp + limits.sincos + 0.5) + 0.5;
}
// The double-word exponent and the correction by its low words add a relative error of 2.
constexpr double derive_pow_ulp(const BuiltinLimits& limits) { return derive_exp_ulp(limits) + 4; }

// The relative error of compute_clamped_sinh_cosh. The reciprocal is at most half of each sum.
constexpr double get_sinh_cosh_error(const BuiltinLimits& limits) {
  return limits.exp + limits.divide / 2 + 1;
}
// Also of cosh, sin and cos: sinh(re) * sincos(im), times exp(re - EXP_LIMIT) for a large re.
constexpr double derive_sinh_ulp(const BuiltinLimits& limits) {
  return 2 * (get_sinh_cosh_error(limits) + limits.sincos + limits.exp + 0.5) + 0.5;
}
// Also of tan: sinh * cosh or sin * cos, times 1 / (sinh^2 + cos^2). The errors of sinh and cosh
// count at most twice in total, and so do those of sin and cos.
constexpr double derive_tanh_ulp(const BuiltinLimits& limits) {
  return 2 * (2 * get_sinh_cosh_error(limits) + 2 * limits.sincos + 1.5 + limits.divide) + 0.5;
}

// The relative error of c_log_abs: 2 from the argument of log1p, and 1 from adding e * log(2).
constexpr double get_log_abs_error(const BuiltinLimits& limits) { return limits.log1p + 3; }
constexpr double derive_log_ulp(const BuiltinLimits& limits) {
  return std::max(limits.atan2, 2 * get_log_abs_error(limits));
}
// Of log2 and log10: c_log times a rounded constant.
constexpr double derive_scaled_log_ulp(const BuiltinLimits& limits) {
  return 2 * (std::max(limits.atan2, get_log_abs_error(limits)) + 0.5) + 0.5;
}

// Also of acos, asinh and acosh: atan2 or the more accurate asinh, whose condition numbers are at
// most 1, of a sum without cancellation of products of two components of square roots.
constexpr double derive_asin_ulp(const BuiltinLimits& limits) {
  return 2 * (2 * (get_sqrt_major_error(limits) + limits.divide) + 1) + limits.atan2;
}

// Also of atan. For float, the only built-in function is log near the pole, followed by a
// subtraction. For double, the real part is log1p of a quotient whose divisor has the error 2.
constexpr double derive_atanh_ulp(const BuiltinLimits& limits) {
  return limits.is_double ? 2 * (2 + limits.divide) + limits.log1p : limits.log + 1;
}

}  // namespace clbench
