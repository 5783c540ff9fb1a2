// The CPU form of the real functions that PoCL computes slowly, or incorrectly if another lane has
// an extreme value. Each uses argument reduction and a Taylor series. Operands outside the range of
// the reduction go to the built-in function.
//
// Host macros:
//   REAL, SIMD_WIDTH: this file is empty without REAL, or if SIMD_WIDTH is 1
//   FLUSHES_SUBNORMALS (optional): see common/real.cl

#if !defined(CLBENCH_ELEMENTWISE_FUNCTIONS_CPU_CL) && defined(REAL) && SIMD_WIDTH > 1
#define CLBENCH_ELEMENTWISE_FUNCTIONS_CPU_CL

#include "common/lanes.cl"
#include "common/real.cl"
#include "elementwise/double_word.cl"

// Defines name(x) = 1/first! + x/(first + step)! + x^2/(first + 2 step)! + ..., up to the divisor
// last!. It is a macro so that the loops unroll and the factorials fold into constants.
#define DEFINE_TAYLOR_SERIES(name, first, step, last)                               \
  INLINE real name(real x) {                                                        \
    REAL factorials[last + 1] = {1};                                                \
    UNROLLED for (int k = 1; k <= last; ++k) factorials[k] = factorials[k - 1] * k; \
    real sum = R(1 / factorials[last]);                                             \
    UNROLLED for (int k = last - step; k >= first; k -= step) sum =                 \
        fma(sum, x, R(1 / factorials[k]));                                          \
    return sum;                                                                     \
  }
DEFINE_TAYLOR_SERIES(eval_exp_series, 2, 1, (REAL_BYTES == 4 ? 7 : 13))
DEFINE_TAYLOR_SERIES(eval_sin_series, 3, 2, (REAL_BYTES == 4 ? 9 : 17))
DEFINE_TAYLOR_SERIES(eval_cos_series, 2, 2, (REAL_BYTES == 4 ? 10 : 16))

// 1/3 + z/5 + z^2/7 ..., for |z| up to 0.04.
INLINE real eval_atanh_series(real z) {
  return eval_odd_reciprocal_series(z, 1, REAL_BYTES == 4 ? 4 : 10);
}

// exp(x + low) is 2^exponent * (1 + the result).
INLINE real compute_reduced_expm1(real x, real low, vint* exponent) {
  const real shifted = fma(x, BY_PRECISION(M_LOG2E_F, M_LOG2E), ROUNDING_MAGIC),
             k = shifted - ROUNDING_MAGIC;
  const real r = fma(-k, LN2, x) + fma(-k, LN2_LO, low);
  *exponent = AS(REAL_INT, shifted) - AS(REAL_INT, ROUNDING_MAGIC);
  return fma(r * r, eval_exp_series(r), r);
}

// Returns exp(x) - 1, for 0 <= x <= EXP_LIMIT.
INLINE real real_expm1(real x) {
  vint exponent;
  const real excess = compute_reduced_expm1(x, R(0), &exponent), scale = vec_pow2i(exponent);
  return fma(scale, excess, scale - R(1));
}

INLINE real real_tanh(real x) {
  const real u = real_expm1(R(2) * vec_min(vec_fabs(x), R(32)));
  return vec_copysign(u / (u + R(2)), x);
}

// Returns the k for which x / 2^k is between sqrt(1/2) and sqrt(2), for a normal `x`.
INLINE vint get_log_exponent(real x) {
  return (AS(REAL_INT, x) - AS(REAL_INT, R(0.70710678f))) >> FRACTION_BITS;
}

// Returns log(1 + f) = 2 atanh(s), in a form that is insensitive to the rounding error of s.
INLINE real compute_reduced_log1p(real f) {
  const real s = f / (f + R(2)), z = s * s;
  return fma(s, fma(z + z, eval_atanh_series(z), -f), f);
}

INLINE vint is_safely_normal(real x) {
  return (x > vec_pow2i(VINT(-EXPONENT_BIAS + 2))) & (x < vec_pow2i(VINT(EXPONENT_BIAS - 2)));
}

INLINE real real_log1p(real x) {
  const real sum = x + R(1);
  const vint exponent = get_log_exponent(sum);
  const real scale = vec_pow2i(-exponent), k = vint_to_real(exponent);
  const real result =
      fma(k, LN2, fma(k, LN2_LO, compute_reduced_log1p(fma(x, scale, scale - R(1)))));
  if (!ANY(!is_safely_normal(sum))) return result;
  return is_safely_normal(sum) ? result : log(sum);
}

INLINE real real_log2(real x) {
  if (ANY(!is_safely_normal(x))) return log2(x);
  const vint exponent = get_log_exponent(x);
  return fma(compute_reduced_log1p(fma(x, vec_pow2i(-exponent), R(-1))),
             BY_PRECISION(M_LOG2E_F, M_LOG2E), vint_to_real(exponent));
}

// Returns log(2x) where x^2 could overflow in asinh or acosh, and `result` elsewhere.
INLINE real select_asymptotic_log(real x, real result) {
  if (!ANY(x > LARGE_THRESHOLD)) return result;
  return x > LARGE_THRESHOLD ? log(x) + LN2 : result;
}

INLINE real real_asinh(real x) {
  const real a = vec_fabs(x);
  return vec_copysign(
      select_asymptotic_log(a, real_log1p(fma(a, a / (R(1) + sqrt(fma(a, a, R(1)))), a))), x);
}

INLINE real real_acosh(real x) {
  const real t = x < R(1) ? R(NAN) : x - R(1);
  return select_asymptotic_log(x, real_log1p(t + sqrt(fma(t, t, t + t))));
}

INLINE real real_atanh(real x) {
  const real a = vec_fabs(x);
  return vec_copysign(R(0.5f) * real_log1p((a + a) / (R(1) - a)), x);
}

// PoCL 3.1's vector sin and cos are incorrect if any lane has a huge angle, so this calls the
// scalar sincos for each lane.
static real compute_scalar_sincos(real angle, real* cosine_out) {
  union {
    real lanes;
    REAL scalars[SIMD_WIDTH];
  } sines = {angle}, cosines;
  PARTIAL_VECTOR_LOOP for (int k = 0; k < SIMD_WIDTH; ++k) sines.scalars[k] =
      sincos(sines.scalars[k], &cosines.scalars[k]);
  *cosine_out = cosines.lanes;
  return sines.lanes;
}

INLINE real real_sincos(real angle, real* cosine_out) {
  const real a = vec_fabs(angle);
  if (ANY((a > BY_PRECISION(0x1p20f, 0x1p40)) & vec_isfinite(a))) {
    real cosines;
    const real sines = compute_scalar_sincos(angle, &cosines);
    *cosine_out = cosines;
    return sines;
  }
  const real shifted = fma(a, BY_PRECISION(M_2_PI_F, M_2_PI), ROUNDING_MAGIC),
             k = ROUNDING_MAGIC - shifted;
  const real r = fma(k, BY_PRECISION(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110),
                     fma(k, R(2) * QUARTER_PI_LO, fma(k, R(2) * QUARTER_PI, a)));
  const real z = -r * r, s = fma(r * z, eval_sin_series(z), r),
             c = fma(z, eval_cos_series(z), R(1));
  // The low two bits of `shifted` are the quadrant.
  const vint quadrant = AS(REAL_INT, shifted), is_odd = (quadrant & 1) != 0;
  const real cos_value = is_odd ? -s : c, sin_value = is_odd ? c : s;
  const vint sign_flip = (quadrant & 2) << (8 * REAL_BYTES - 2);
  *cosine_out = AS(REAL, AS(REAL_INT, cos_value) ^ sign_flip);
  return AS(REAL, AS(REAL_INT, sin_value) ^ sign_flip ^ vec_signbit(angle));
}

INLINE real real_sin(real x) {
  real unused;
  return real_sincos(x, &unused);
}

INLINE real real_cos(real x) {
  real cos_value;
  real_sincos(x, &cos_value);
  return cos_value;
}

INLINE real real_tan(real x) {
  real cos_value;
  const real sin_value = real_sincos(x, &cos_value);
  return sin_value / cos_value;
}

INLINE real real_atan2(real y, real x) {
#ifdef FLUSHES_SUBNORMALS
  scale_atan2_operands(&y, &x);
#endif
  const real major = vec_max(vec_fabs(x), vec_fabs(y)), minor = vec_min(vec_fabs(y), vec_fabs(x));
  if (ANY(!is_safely_normal(major))) return atan2(y, x);
  const real slope = select_atan_breakpoint(major, minor);
  const real t = fma(-slope, major, minor) / fma(slope, minor, major), z = -t * t;
  const DoubleWord base_angle = get_breakpoint_angle(slope);
  real angle = base_angle.high + (fma(t * z, eval_atanh_series(z), base_angle.low) + t);
  angle = vec_fabs(y) > vec_fabs(x) ? R(2) * QUARTER_PI - angle : angle;
  return vec_copysign(x < R(0) ? R(4) * QUARTER_PI - angle : angle, y);
}

INLINE real real_atan(real x) { return real_atan2(x, R(1)); }

// Returns exp(b * log a). The exponent is a DoubleWord, because its absolute error becomes the
// relative error of the result.
INLINE real real_pow(real a, real b) {
  const real magnitude = vec_fabs(a);
  const vint base_exponent = vec_ilogb(magnitude);
  const real significand = vec_ldexp(magnitude, -base_exponent),
             is_high_half = significand > R(1.41f) ? R(1) : R(0);
  const real m = significand * fma(is_high_half, R(-0.5f), R(1));
  const DoubleWord half_log =
      dd_atan_or_atanh(dd_div(dd_make(m - R(1), R(0)), two_sum(m, R(1))), R(1));
  const DoubleWord logarithm =
      dd_add(dd_mul_real(dd_make(LN2, LN2_LO), vint_to_real(base_exponent) + is_high_half),
             dd_make(R(2) * half_log.high, R(2) * half_log.low));
  const DoubleWord y = dd_mul_real(logarithm, b);
  vint exponent;
  const real excess = compute_reduced_expm1(y.high, y.low, &exponent);
  real result = vec_ldexp(excess + R(1), exponent);
  const vint is_in_range = (vec_fabs(y.high) < R(1.5f) * EXP_LIMIT) & (magnitude > R(0));
  if (!ANY(!(is_in_range & (a > R(0))))) return result;

  result = is_in_range ? result : (magnitude > R(1)) == (b > R(0)) ? R(INFINITY) : R(0);
  result = magnitude == R(1) ? R(1) : result;
  const vint is_integer = trunc(b) == b, is_odd = is_integer & (trunc(R(0.5f) * b) != R(0.5f) * b);
  result = vec_copysign(result, is_odd ? a : R(1));
  result = (a != a) | (b != b) | ((a < R(0)) & vec_isfinite(a) & !is_integer) ? R(NAN) : result;
  return (a == R(1)) | (b == R(0)) ? R(1) : result;
}

#endif  // CLBENCH_ELEMENTWISE_FUNCTIONS_CPU_CL
