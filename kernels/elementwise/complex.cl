// Complex arithmetic and square root. Infinities, NaNs and signed zeros follow Annex G of C99. Each
// function has a fast path, and rescales by powers of two if any lane could overflow or underflow.
//
// Host macros:
//   IN_COMPONENTS: unless it is 2, this file is empty
//   FLUSHES_SUBNORMALS (optional): see common/real.cl

#if !defined(CLBENCH_ELEMENTWISE_COMPLEX_CL) && IN_COMPONENTS == 2
#define CLBENCH_ELEMENTWISE_COMPLEX_CL

#include "common/lanes.cl"
#include "common/real.cl"
#include "elementwise/double_word.cl"

typedef struct {
  real re, im;
} Complex;

INLINE Complex make_complex(real re, real im) { return (Complex){re, im}; }
INLINE Complex c_select(vint condition, Complex a, Complex b) {
  return make_complex(condition ? a.re : b.re, condition ? a.im : b.im);
}
INLINE Complex c_add(Complex a, Complex b) { return make_complex(a.re + b.re, a.im + b.im); }
INLINE Complex c_neg(Complex a) { return make_complex(-a.re, -a.im); }
INLINE Complex c_conj(Complex a) { return make_complex(a.re, -a.im); }
INLINE Complex c_mul_real(Complex a, real b) { return make_complex(a.re * b, a.im * b); }
INLINE Complex c_mul_i(Complex a) { return make_complex(-a.im, a.re); }
INLINE Complex c_div_i(Complex a) { return make_complex(a.im, -a.re); }

INLINE vint c_is_finite(Complex a) { return vec_isfinite(a.re) & vec_isfinite(a.im); }
INLINE vint c_is_infinite(Complex a) { return vec_isinf(a.re) | vec_isinf(a.im); }
INLINE vint c_is_zero(Complex a) { return (a.re == R(0)) & (a.im == R(0)); }
INLINE real c_norm(Complex a) { return fma(a.re, a.re, a.im * a.im); }
INLINE real c_max_abs(Complex a) { return vec_max(vec_fabs(a.re), vec_fabs(a.im)); }
INLINE vint c_ilogb(Complex a) { return vec_ilogb(c_max_abs(a)); }
INLINE Complex c_ldexp(Complex a, vint exponent) {
  return make_complex(vec_ldexp(a.re, exponent), vec_ldexp(a.im, exponent));
}

// True where squares or products of `a` could overflow or underflow.
INLINE vint c_needs_scaling(Complex a) {
  const real norm = c_norm(a);
  return !((norm > R(0x1p-80f)) & (norm < R(0x1p80f)));
}

INLINE Complex c_mul_unscaled(Complex a, Complex b) {
  return make_complex(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

// Annex G's "boxing": an infinite `a` becomes +-1 in its infinite components and +-0 in the other.
// In any other `a`, NaN components become +-0.
INLINE Complex c_box_infinity(Complex a) {
  const Complex boxed = make_complex(vec_isinf(a.re) ? R(1) : R(0), vec_isinf(a.im) ? R(1) : R(0));
  const Complex without_nan = make_complex(a.re == a.re ? a.re : R(0), a.im == a.im ? a.im : R(0));
  const Complex magnitudes = c_select(c_is_infinite(a), boxed, without_nan);
  return make_complex(vec_copysign(magnitudes.re, a.re), vec_copysign(magnitudes.im, a.im));
}

// Replaces finite nonzero components by +-1: in a product with an infinity, only their signs
// matter.
INLINE Complex c_normalize_finite(Complex a) {
  return make_complex(vec_isfinite(a.re) & (a.re != R(0)) ? vec_copysign(R(1), a.re) : a.re,
                      vec_isfinite(a.im) & (a.im != R(0)) ? vec_copysign(R(1), a.im) : a.im);
}

INLINE Complex c_mul(Complex a, Complex b) {
  const Complex product = c_mul_unscaled(a, b);
  if (!ANY(!c_is_finite(product))) return product;
  const vint ea = c_ilogb(a), eb = c_ilogb(b);
  const Complex rescaled = c_ldexp(c_mul_unscaled(c_ldexp(a, -ea), c_ldexp(b, -eb)), ea + eb);
  const Complex x = c_normalize_finite(a), y = c_normalize_finite(b),
                unscaled = c_mul_unscaled(x, y);
  const Complex recovered =
      c_mul_real(c_mul_unscaled(c_box_infinity(x), c_box_infinity(y)), R(INFINITY));
  const vint needs_recovery = (unscaled.re != unscaled.re) & (unscaled.im != unscaled.im) &
                              (c_is_infinite(a) | c_is_infinite(b));
  const Complex special = c_select(needs_recovery, recovered, unscaled);
  return c_select(c_is_finite(product), product,
                  c_select(c_is_finite(a) & c_is_finite(b), rescaled, special));
}

INLINE Complex c_div_unscaled(Complex a, Complex b) {
  return c_mul_real(c_mul_unscaled(a, c_conj(b)), R(1) / c_norm(b));
}

INLINE Complex c_div(Complex a, Complex b) {
  if (!ANY(c_needs_scaling(a) | c_needs_scaling(b))) return c_div_unscaled(a, b);
  const vint ea = c_ilogb(a), eb = c_ilogb(b);
  Complex q = c_ldexp(c_div_unscaled(c_ldexp(a, -ea), c_ldexp(b, -eb)), ea - eb);
#ifdef FLUSHES_SUBNORMALS  // the components of a tiny `b` may have a subnormal difference
  b = c_select(eb < VINT(0), c_ldexp(b, -eb), b);
#endif
  const Complex direction = c_mul_unscaled(c_box_infinity(a), c_conj(c_box_infinity(b)));
  q = c_select(c_is_infinite(a) & c_is_finite(b), c_mul_real(direction, R(INFINITY)), q);
  q = c_select(c_is_finite(a) & c_is_infinite(b),
               make_complex(vec_copysign(R(0), direction.re), vec_copysign(R(0), direction.im)), q);
  return c_select(c_is_zero(b), c_mul_real(a, vec_copysign(R(INFINITY), b.re)), q);
}

// Returns a*b + c*d + e. Two passes of two_sum accumulate the five exact terms into the last one.
INLINE real compute_compensated_dot(real a, real b, real c, real d, real e) {
  const DoubleWord p = two_product(a, b), q = two_product(c, d);
  real terms[5] = {p.low, q.low, p.high, q.high, e};
  UNROLLED for (int k = 0; k < 8; ++k) {
    const DoubleWord sum = two_sum(terms[k % 4], terms[k % 4 + 1]);
    terms[k % 4] = sum.low;
    terms[k % 4 + 1] = sum.high;
  }
  return terms[0] + terms[1] + terms[2] + terms[3] + terms[4];
}

// Returns a*b + c without rounding the product, because the sum may cancel most of it.
INLINE Complex c_mul_add(Complex a, Complex b, Complex c) {
  const Complex sum = make_complex(compute_compensated_dot(a.re, b.re, -a.im, b.im, c.re),
                                   compute_compensated_dot(a.re, b.im, a.im, b.re, c.im));
  if (!ANY(!c_is_finite(sum))) return sum;
  const vint ea = c_ilogb(a), eb = c_ilogb(b),
             e = ea + eb > VINT(EXPONENT_BIAS - 4) ? ea + eb : VINT(EXPONENT_BIAS - 4);
  const Complex x = c_ldexp(a, -ea), y = c_ldexp(b, ea - e), z = c_ldexp(c, -e);
  const Complex rescaled = c_ldexp(
      make_complex(
          vec_isfinite(c.re) ? compute_compensated_dot(x.re, y.re, -x.im, y.im, z.re) : c.re,
          vec_isfinite(c.im) ? compute_compensated_dot(x.re, y.im, x.im, y.re, z.im) : c.im),
      e);
  const Complex fallback =
      c_select(c_is_finite(a) & c_is_finite(b), rescaled, c_add(c_mul(a, b), c));
  return make_complex(vec_isfinite(sum.re) ? sum.re : fallback.re,
                      vec_isfinite(sum.im) ? sum.im : fallback.im);
}

INLINE real c_abs(Complex a) {
  if (!ANY(c_needs_scaling(a))) return sqrt(c_norm(a));
  const vint e = c_ilogb(a);
  return c_is_infinite(a) ? R(INFINITY) : vec_ldexp(sqrt(c_norm(c_ldexp(a, -e))), e);
}

// The larger component comes from a sum, and the other from a quotient, so nothing cancels.
INLINE Complex c_sqrt(Complex a) {
  real major, minor;
  if (!ANY(c_needs_scaling(a))) {
    major = sqrt(R(0.5f) * (vec_fabs(a.re) + sqrt(c_norm(a))));
    minor = vec_fabs(a.im) / (major + major);
  } else {
    const vint e = c_ilogb(a) >> 1;
    const Complex z = c_ldexp(a, -(e + e));
    major = vec_ldexp(sqrt(R(0.5f) * (vec_fabs(z.re) + sqrt(c_norm(z)))), e);
    major = c_is_infinite(a) ? R(INFINITY) : major;
    minor = vec_isinf(a.im) | c_is_zero(a) ? major : vec_fabs(a.im) / (major + major);
  }
  return make_complex(a.re < R(0) ? minor : major, vec_copysign(a.re < R(0) ? major : minor, a.im));
}

#endif  // CLBENCH_ELEMENTWISE_COMPLEX_CL
