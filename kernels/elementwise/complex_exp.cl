// Complex exp and the trigonometric and hyperbolic functions, from the real sincos, sinh and cosh
// of the components. Special values follow Annex G of C99.
//
// Host macros:
//   IN_COMPONENTS: unless it is 2, this file is empty

#if !defined(CLBENCH_ELEMENTWISE_COMPLEX_EXP_CL) && IN_COMPONENTS == 2
#define CLBENCH_ELEMENTWISE_COMPLEX_EXP_CL

#include "common/lanes.cl"
#include "common/real.cl"
#include "elementwise/complex.cl"
#include "elementwise/functions_cpu.cl"
#include "elementwise/functions_gpu.cl"
#include "elementwise/sinh_cosh.cl"

// Returns cos(angle) + i sin(angle).
INLINE Complex c_cis(real angle) {
  Complex unit;
  unit.im = real_sincos(angle, &unit.re);
  return unit;
}

// Returns a * exp(x - EXP_LIMIT) where x > EXP_LIMIT, for an `a` that was computed with `x` clamped
// to EXP_LIMIT.
INLINE Complex c_scale_by_exp_excess(Complex a, real x) {
  if (!ANY(x > EXP_LIMIT)) return a;
  const real excess = x > EXP_LIMIT ? x - EXP_LIMIT : R(0);
  const real first = vec_min(excess, EXP_LIMIT);
  return c_mul_real(c_mul_real(a, exp(first)), exp(vec_min(excess - first, EXP_LIMIT)));
}

// Returns a * b, except that zero times NaN is that zero.
INLINE real multiply_zero_over_nan(real a, real b) {
  return (a == R(0)) & (b != b) ? a : (b == R(0)) & (a != a) ? b : a * b;
}

// Returns exp(x) * unit, for |unit| = 1.
INLINE Complex c_from_log_polar(real x, Complex unit) {
  const real magnitude = exp(vec_min(x, EXP_LIMIT));
  const real im = unit.im == R(0) ? unit.im : magnitude * unit.im;
  return c_scale_by_exp_excess(make_complex(magnitude * unit.re, im), x);
}

INLINE Complex c_exp(Complex a) {
  const Complex limit = c_select(a.re < R(0), make_complex(R(0), R(0)), make_complex(a.re, R(NAN)));
  return c_select(vec_isinf(a.re) & !vec_isfinite(a.im), limit,
                  c_from_log_polar(a.re, c_cis(a.im)));
}

INLINE Complex c_sinh_or_cosh(Complex a, bool is_sinh) {
  const SinhCosh h = compute_clamped_sinh_cosh(a.re, EXP_LIMIT);
  const Complex unit = c_cis(a.im);
  Complex w = make_complex(multiply_zero_over_nan(is_sinh ? h.sinh : h.cosh, unit.re),
                           multiply_zero_over_nan(is_sinh ? h.cosh : h.sinh, unit.im));
  w.re = vec_isinf(a.re) & !vec_isfinite(a.im) ? R(INFINITY) : w.re;
  return c_scale_by_exp_excess(w, vec_fabs(a.re));
}

INLINE Complex c_sinh(Complex a) { return c_sinh_or_cosh(a, true); }
INLINE Complex c_cosh(Complex a) { return c_sinh_or_cosh(a, false); }

INLINE Complex c_tanh(Complex a) {
  const real saturation = BY_PRECISION(16, 32);  // above this, the real part rounds to 1
  const SinhCosh h = compute_clamped_sinh_cosh(a.re, saturation);
  const Complex unit = c_cis(a.im);
  const real inverse = R(1) / fma(h.sinh, h.sinh, unit.re * unit.re);
  Complex w = make_complex(multiply_zero_over_nan(h.sinh * h.cosh, inverse),
                           a.im == R(0) ? a.im : unit.im * unit.re * inverse);
  const real excess = vec_fabs(a.re) - saturation;
  if (!ANY(excess > R(0))) return w;
  const Complex asymptotic =
      make_complex(vec_copysign(R(1), a.re),
                   vec_isinf(a.re) & !vec_isfinite(a.im) ? R(0) : w.im * exp(R(-2) * excess));
  return c_select((excess > R(0)) & (vec_isfinite(a.im) | vec_isinf(a.re)), asymptotic, w);
}

INLINE Complex c_sin(Complex a) { return c_div_i(c_sinh(c_mul_i(a))); }
INLINE Complex c_cos(Complex a) { return c_cosh(c_mul_i(a)); }
INLINE Complex c_tan(Complex a) { return c_div_i(c_tanh(c_mul_i(a))); }

#endif  // CLBENCH_ELEMENTWISE_COMPLEX_EXP_CL
