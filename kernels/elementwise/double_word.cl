// Double-word arithmetic (double-double, or float-float): a number is the unevaluated sum of two
// reals, and has about twice their precision. Also the series and the argument reduction of atan
// and atanh.
//
// Host macros:
//   REAL: without it, this file is empty

#if !defined(CLBENCH_ELEMENTWISE_DOUBLE_WORD_CL) && defined(REAL)
#define CLBENCH_ELEMENTWISE_DOUBLE_WORD_CL

#include "common/lanes.cl"
#include "common/real.cl"

typedef struct {
  real high, low;
} DoubleWord;

INLINE DoubleWord dd_make(real high, real low) { return (DoubleWord){high, low}; }
INLINE DoubleWord dd_neg(DoubleWord a) { return dd_make(-a.high, -a.low); }
INLINE DoubleWord dd_select(vint condition, DoubleWord a, DoubleWord b) {
  return dd_make(condition ? a.high : b.high, condition ? a.low : b.low);
}

INLINE DoubleWord two_sum(real a, real b) {
  const real sum = a + b, b_virtual = sum - a;
  return dd_make(sum, (a - (sum - b_virtual)) + (b - b_virtual));
}

// The product is an fma, so that the compiler cannot contract it into a later addition.
INLINE DoubleWord two_product(real a, real b) {
  const real product = fma(a, b, R(0));
  return dd_make(product, fma(a, b, -product));
}

INLINE DoubleWord dd_add(DoubleWord a, DoubleWord b) {
  const DoubleWord sum = two_sum(a.high, b.high);
  return two_sum(sum.high, sum.low + (a.low + b.low));
}

INLINE DoubleWord dd_mul(DoubleWord a, DoubleWord b) {
  const DoubleWord product = two_product(a.high, b.high);
  return dd_make(product.high, fma(a.high, b.low, fma(a.low, b.high, product.low)));
}

INLINE DoubleWord dd_mul_real(DoubleWord a, real b) { return dd_mul(a, dd_make(b, R(0))); }

INLINE DoubleWord dd_div(DoubleWord a, DoubleWord b) {
  const real inverse = R(1) / b.high, first = a.high * inverse;
  return two_sum(first, fma(-first, b.low, fma(-first, b.high, a.high) + a.low) * inverse);
}

// 1/(2 first + 1) + z/(2 first + 3) ... up to the divisor 2 last + 1.
INLINE real eval_odd_reciprocal_series(real z, int first, int last) {
  real sum = 0;
  UNROLLED for (int k = 15; k > 0; --k) {
    if (k >= first && k <= last) sum = fma(sum, z, R((REAL)1 / (2 * k + 1)));
  }
  return sum;
}

// Returns s + sign * s^3/3 + s^5/5 + ...: atanh(s) if `sign` is 1, and atan(s) if it is -1, for |s|
// <= 0.22.
INLINE DoubleWord dd_atan_or_atanh(DoubleWord s, real sign) {
  const DoubleWord z = dd_mul_real(dd_mul(s, s), sign);
  const real tail = eval_odd_reciprocal_series(z.high, 2, REAL_BYTES == 4 ? 8 : 15);
  const DoubleWord third = dd_make(BY_PRECISION(0x1.555556p-2f, 0x1.5555555555555p-2),
                                   BY_PRECISION(-0x1.555556p-27f, 0x1.5555555555555p-56));
  const DoubleWord factor = dd_add(third, two_product(tail, z.high));
  return dd_add(s, dd_mul(dd_mul(s, z), factor));
}

// Returns the slope 0, 13/32 or 1. Rotating (major, minor) back by its angle leaves a slope of at
// most 0.2.
INLINE real select_atan_breakpoint(real major, real minor) {
  return minor > R(0.67f) * major ? R(1) : minor > R(0.2f) * major ? R(0.40625f) : R(0);
}

INLINE DoubleWord get_breakpoint_angle(real slope) {
  const DoubleWord middle_angle = dd_make(BY_PRECISION(0x1.8b24d4p-2f, 0x1.8b24d394a1b25p-2),
                                          BY_PRECISION(-0x1.ad7936p-28f, 0x1.b6d0ba3748fa8p-56));
  return dd_select(slope == R(0.40625f), middle_angle,
                   dd_make(slope * QUARTER_PI, slope * QUARTER_PI_LO));
}

#endif  // CLBENCH_ELEMENTWISE_DOUBLE_WORD_CL
