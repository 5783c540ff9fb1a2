// C's fmod, exactly. If the rounded quotient is below 2^STEP_BITS, it is within 1 of the true
// quotient, and one fma gives the exact remainder. A larger quotient is reduced in steps of
// STEP_BITS bits, with the divisor scaled by a power of two.
//
// Host macros:
//   REAL: without it, this file is empty
//   FLUSHES_SUBNORMALS (optional): see common/real.cl

#if !defined(CLBENCH_ELEMENTWISE_FMOD_CL) && defined(REAL)
#define CLBENCH_ELEMENTWISE_FMOD_CL

#include "common/lanes.cl"
#include "common/real.cl"

#define STEP_BITS (FRACTION_BITS - 4)
// Each step lowers the exponent of x by at least STEP_BITS. The bound ends the loop on a device
// that flushes a subnormal divisor in some operations and not in others.
#define MAX_STEP_COUNT ((2 * EXPONENT_BIAS + FRACTION_BITS) / STEP_BITS + 2)

INLINE real reduce_modulo(real x, real divisor, real ratio) {
  const real remainder = fma(-vec_rint(ratio), divisor, x);
#ifdef FLUSHES_SUBNORMALS  // a negative subnormal `remainder` may have become 0
  const real next_remainder = fma(R(1) - vec_rint(ratio), divisor, x);
  return x < divisor ? x : next_remainder < divisor ? next_remainder : vec_fabs(remainder);
#else
  return x < divisor ? x : remainder < R(0) ? remainder + divisor : remainder;
#endif
}

INLINE real exact_fmod(real a, real b) {
  const real divisor = vec_fabs(b);
  real x = vec_fabs(a);
  const real ratio = x / divisor;
  if (!ANY(!(ratio < R(1L << STEP_BITS)))) return vec_copysign(reduce_modulo(x, divisor, ratio), a);

  const vint is_defined = vec_isfinite(x) & (divisor > R(0));
  const vint divisor_exponent = vec_ilogb(divisor);
  const real significand = vec_ldexp(divisor, -divisor_exponent);
  x = is_defined ? x : R(NAN);
  _Pragma("nounroll") for (int k = 0; k < MAX_STEP_COUNT && ANY(x >= divisor); ++k) {
    const vint exponent = vec_ilogb(x) - STEP_BITS;
    const real step = exponent > divisor_exponent ? vec_ldexp(significand, exponent) : divisor;
    x = reduce_modulo(x, step, x / step);
  }
  return vec_copysign(x, a);
}

#endif  // CLBENCH_ELEMENTWISE_FMOD_CL
