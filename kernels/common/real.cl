// Floating-point lanes, constants, and bit-level versions of basic math functions.
//
// Host macros:
//   REAL: float or double; without it, this file is empty
//   REAL_BYTES: sizeof(REAL)
//   FLUSHES_SUBNORMALS (optional): any operation may replace a subnormal REAL by 0

#if !defined(CLBENCH_COMMON_REAL_CL) && defined(REAL)
#define CLBENCH_COMMON_REAL_CL

#include "common/lanes.cl"

typedef LANES(REAL) real;
#define R(x) ((real)(REAL)(x))

#if REAL_BYTES == 4
#define REAL_INT int
#define FRACTION_BITS 23
#define EXPONENT_BIAS 127
#define BY_PRECISION(for_float, for_double) R(for_float)
#else
#define REAL_INT long
#define FRACTION_BITS 52
#define EXPONENT_BIAS 1023
#define BY_PRECISION(for_float, for_double) R(for_double)
#endif

// Integer lanes of the same size as `real`, for comparison masks and exponents.
typedef LANES(REAL_INT) vint;
#define VINT(x) ((vint)(x))

#define LN2 BY_PRECISION(0x1.62e43p-1f, 0x1.62e42fefa39efp-1)
#define QUARTER_PI BY_PRECISION(0x1.921fb6p-1f, 0x1.921fb54442d18p-1)
// The rounding errors of LN2 and QUARTER_PI.
#define LN2_LO BY_PRECISION(-0x1.05c61p-29f, 0x1.abc9e3b39803fp-56)
#define QUARTER_PI_LO BY_PRECISION(-0x1.777a5cp-26f, 0x1.1a62633145c07p-55)
// exp overflows just above this.
#define EXP_LIMIT BY_PRECISION(88, 709)
// Above this magnitude, x^2 + 1 rounds to x^2.
#define LARGE_THRESHOLD BY_PRECISION(0x1p30f, 0x1p60)

// PoCL computes the built-in forms of several of these lane by lane.
INLINE vint vec_signbit(real x) { return AS(REAL_INT, x) & AS(REAL_INT, R(-0.0f)); }
INLINE real vec_fabs(real x) { return AS(REAL, AS(REAL_INT, x) & ~AS(REAL_INT, R(-0.0f))); }
INLINE real vec_copysign(real x, real sign) {
  return AS(REAL, AS(REAL_INT, vec_fabs(x)) | vec_signbit(sign));
}
INLINE vint vec_isfinite(real x) { return vec_fabs(x) < R(INFINITY); }
INLINE vint vec_isinf(real x) { return vec_fabs(x) == R(INFINITY); }
// These return `a` if either operand is NaN.
INLINE real vec_max(real a, real b) { return b > a ? b : a; }
INLINE real vec_min(real a, real b) { return b < a ? b : a; }

// x + ROUNDING_MAGIC has the integer nearest to x in its low bits, for |x| < 2^(FRACTION_BITS - 1).
#define ROUNDING_MAGIC R(3L << (FRACTION_BITS - 1))
INLINE real vec_rint(real x) { return (x + ROUNDING_MAGIC) - ROUNDING_MAGIC; }
INLINE real vint_to_real(vint x) {
  return AS(REAL, x + AS(REAL_INT, ROUNDING_MAGIC)) - ROUNDING_MAGIC;
}

INLINE real vec_pow2i(vint exponent) {
  return AS(REAL, (exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

// Returns floor(log2(x)) for x >= 0, and 0 for zero, infinity and NaN.
INLINE vint vec_ilogb(real x) {
  const vint is_tiny = x < R(1);
  const vint field = AS(REAL_INT, is_tiny ? x * vec_pow2i(VINT(64)) : x) >> FRACTION_BITS;
  return (x > R(0)) & (x < R(INFINITY))
             ? field - (is_tiny ? VINT(EXPONENT_BIAS + 64) : VINT(EXPONENT_BIAS))
             : VINT(0);
}

// x * 2^exponent
INLINE real vec_ldexp(real x, vint exponent) {
  exponent = exponent > VINT(2 * EXPONENT_BIAS) ? VINT(2 * EXPONENT_BIAS) : exponent;
  exponent = exponent < VINT(2 - 2 * EXPONENT_BIAS) ? VINT(2 - 2 * EXPONENT_BIAS) : exponent;
  return x * vec_pow2i(exponent >> 1) * vec_pow2i(exponent - (exponent >> 1));
}

#ifdef FLUSHES_SUBNORMALS
// Scales `y` and `x` alike, so that the larger is about 2^60. Otherwise atan2 can have subnormal
// intermediate values: the residual of a tiny operand, or the reciprocal of a huge one.
INLINE void scale_atan2_operands(real* y, real* x) {
  const real size = vec_max(vec_fabs(*x), vec_fabs(*y));
  const vint exponent = vec_isfinite(size) ? VINT(60) - vec_ilogb(size) : VINT(0);
  *y = vec_copysign(vec_ldexp(*y, exponent), *y);
  *x = vec_copysign(vec_ldexp(*x, exponent), *x);
}
#endif

#endif  // CLBENCH_COMMON_REAL_CL
