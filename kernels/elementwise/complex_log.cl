// Complex logarithms, pow, and the inverse trigonometric and hyperbolic functions. asin and acos
// use Kahan's formulas, and pow computes its logarithm in double-word arithmetic. Special values
// follow Annex G of C99.
//
// Host macros:
//   IN_COMPONENTS: unless it is 2, this file is empty
//   FLUSHES_SUBNORMALS (optional): see common/real.cl

#if !defined(CLBENCH_ELEMENTWISE_COMPLEX_LOG_CL) && IN_COMPONENTS == 2
#define CLBENCH_ELEMENTWISE_COMPLEX_LOG_CL

#include "common/lanes.cl"
#include "common/real.cl"
#include "elementwise/complex.cl"
#include "elementwise/complex_exp.cl"
#include "elementwise/double_word.cl"
#include "elementwise/functions_cpu.cl"
#include "elementwise/functions_gpu.cl"

// Returns log |a|. It uses log1p(|a|^2 - 1), which is accurate for |a| near 1.
INLINE real c_log_abs(Complex a) {
  real size = c_max_abs(a) * R(0.6875f);
#ifdef FLUSHES_SUBNORMALS
  size = vec_max(size, R(FLT_MIN));
#endif
  const vint e = vec_ilogb(size) + 1;
  const Complex z = c_ldexp(make_complex(vec_fabs(a.re), vec_fabs(a.im)), -e);
  const real major = vec_max(z.re, z.im), minor = vec_min(z.im, z.re);
  const real log = fma(CONVERT(REAL, e), LN2,
                       R(0.5f) * real_log1p(fma(minor, minor, (major - R(1)) * (major + R(1)))));
  return c_is_infinite(a) ? R(INFINITY) : log;
}

INLINE Complex c_log(Complex a) { return make_complex(c_log_abs(a), real_atan2(a.im, a.re)); }
INLINE Complex c_log2(Complex a) { return c_mul_real(c_log(a), BY_PRECISION(M_LOG2E_F, M_LOG2E)); }
INLINE Complex c_log10(Complex a) {
  return c_mul_real(c_log(a), BY_PRECISION(M_LOG10E_F, M_LOG10E));
}

// Kahan's formulas, from sqrt(1 - a) and sqrt(1 + a). The imaginary part is that of asin.
INLINE Complex c_asin_or_acos(Complex a, bool is_asin) {
  const Complex s = c_sqrt(make_complex(R(1) - a.re, -a.im)),
                t = c_sqrt(make_complex(R(1) + a.re, a.im));
  const real re =
      is_asin ? real_atan2(a.re, fma(s.re, t.re, -(s.im * t.im))) : R(2) * real_atan2(s.re, t.re);
  const Complex w = make_complex(re, real_asinh(fma(s.re, t.im, -(s.im * t.re))));
  const vint is_moderate = (vec_fabs(a.re) < LARGE_THRESHOLD) & (vec_fabs(a.im) < LARGE_THRESHOLD);
  if (!ANY(!is_moderate)) return w;
  const real y = (a.re == R(0)) ? R(1) : vec_fabs(a.im);
  const Complex asymptotic = make_complex(is_asin ? real_atan2(a.re, y) : real_atan2(y, a.re),
                                          vec_copysign(c_log_abs(a) + LN2, a.im));
  return c_select(is_moderate, w, asymptotic);
}

INLINE Complex c_asin(Complex a) { return c_asin_or_acos(a, true); }
INLINE Complex c_acos(Complex a) { return c_conj(c_asin_or_acos(a, false)); }
INLINE Complex c_asinh(Complex a) { return c_div_i(c_asin(c_mul_i(a))); }
INLINE Complex c_acosh(Complex a) {
  const Complex w = c_acos(a);
  return make_complex(vec_fabs(w.im), vec_copysign(w.re, a.im));
}

// Returns a / b, within about 0.5 ULP.
INLINE real divide_accurately(real a, real b) {
#if SIMD_WIDTH == 1 && REAL_BYTES == 4  // a GPU's division may be off by 2.5 ULP
  const real inverse = native_recip(b), first = a * inverse;
  return fma(fma(-first, b, a), inverse, first);
#else
  return a / b;
#endif
}

#if REAL_BYTES == 4
// Returns atanh(x + iy) within 4 ULP per component, for 0 <= x, y < LARGE_THRESHOLD and away from
// the pole at 1. The built-in functions are not accurate enough for that, and are far slower on
// PoCL.
INLINE Complex c_atanh_first_quadrant(real x, real y) {
  // The real part is log(1 + 4x/d) / 4. With 2^k near 1 + 4x/d, that equals
  // k * log(2) / 4 + atanh(2h) / 2.
  const real d = fma(R(1) - x, R(1) - x, y * y), four_x = R(4) * x;
  const vint is_small = four_x < d;
  const vint k = (AS(int, d + four_x) - AS(int, d) + (1 << 22)) >> 23;
  const real power = vec_pow2i(k);
  const real h =
      divide_accurately(is_small ? x : fma(R(0.5f) - R(0.5f) * power, d, R(2) * x),
                        is_small ? fma(x, x, fma(y, y, R(1))) : fma(R(1) + power, d, four_x));
  const real z = R(4) * h * h;
  const real p =
      fma(fma(fma(R(0.140395209f), z, R(0.139944375f)), z, R(0.200111359f)), z, R(0.333332032f));
  const real exponent = is_small ? R(0) : CONVERT(float, k);
  const real re =
      fma(exponent, R(0x1.62e4p-3f), fma(h * z, p, fma(exponent, R(0x1.7f7d1cp-22f), h)));

  // The imaginary part is atan2(2y, 1 - x^2 - y^2) / 2.
  const real abscissa = fma(-y, y, fma(-x, x, R(1))), ordinate = y + y;
  const vint is_steep = ordinate > vec_fabs(abscissa);
  const real t = divide_accurately(is_steep ? -abscissa : ordinate, is_steep ? ordinate : abscissa),
             u = t * t;
  real q = fma(fma(R(-0.00179362181f), u, R(0.010914606f)), u, R(-0.0311778467f));
  q = fma(fma(fma(q, u, R(0.0579575934f)), u, R(-0.0840345025f)), u, R(0.109521858f));
  q = fma(fma(fma(q, u, R(-0.142642424f)), u, R(0.199985489f)), u, R(-0.333332986f));
  const real quadrant = is_steep ? R(1) : abscissa < R(0) ? R(2) : R(0);
  return make_complex(re, fma(quadrant, QUARTER_PI,
                              R(0.5f) * fma(t * u, q, fma(quadrant, R(2) * QUARTER_PI_LO, t))));
}
#else
INLINE Complex c_atanh_first_quadrant(real x, real y) {
  return make_complex(R(0.25f) * real_log1p(R(4) * x / fma(R(1) - x, R(1) - x, y * y)),
                      R(0.5f) * real_atan2(y + y, fma(-y, y, fma(-x, x, R(1)))));
}
#endif

INLINE Complex c_atanh(Complex a) {
  const real x = vec_fabs(a.re), y = vec_fabs(a.im);
  Complex w = c_atanh_first_quadrant(x, y);
  const vint is_large = !((x < LARGE_THRESHOLD) & (y < LARGE_THRESHOLD)),
             is_at_pole = (x == R(1)) & (y < R(0x1p-30f));
  if (ANY(is_large | is_at_pole)) {
    const vint e = c_ilogb(a);
    const Complex z = c_ldexp(make_complex(x, y), -e);
    const real inverse =
        c_is_infinite(a) | (x == R(0)) ? R(0) : vec_ldexp(divide_accurately(z.re, c_norm(z)), -e);
    w = c_select(
        is_large,
        make_complex(inverse, vec_isinf(y) | (x + y == x + y) ? R(2) * QUARTER_PI : R(NAN)), w);
    w = c_select(
        is_at_pole,
        make_complex(R(0.5f) * (LN2 - log(y)), y == R(0) ? y : fma(R(0.25f), y, QUARTER_PI)), w);
  }
  return make_complex(vec_copysign(w.re, a.re), vec_copysign(w.im, a.im));
}

INLINE Complex c_atan(Complex a) { return c_div_i(c_atanh(c_mul_i(a))); }

INLINE DoubleWord dd_log_abs(Complex z, vint exponent) {
  // |z|^2 is in [1, 8). Scaling by 2^-halvings brings it near 1.
  const real norm = c_norm(z);
  const real halvings = norm > R(5.65f)   ? R(3)
                        : norm > R(2.83f) ? R(2)
                        : norm > R(1.41f) ? R(1)
                                          : R(0);
  const real scale = vec_pow2i(-CONVERT(REAL_INT, halvings));
  const real major = c_max_abs(z), minor = vec_min(vec_fabs(z.re), vec_fabs(z.im));
  const DoubleWord excess = dd_add(dd_add(two_product(major * scale, major), dd_make(R(-1), R(0))),
                                   two_product(minor * scale, minor));
  const DoubleWord ln2 = dd_make(LN2, LN2_LO);
  return dd_add(dd_mul_real(ln2, fma(halvings, R(0.5f), CONVERT(REAL, exponent))),
                dd_atan_or_atanh(dd_div(excess, dd_add(excess, dd_make(R(2), R(0)))), R(1)));
}

INLINE DoubleWord dd_arg(Complex z) {
  const real major = c_max_abs(z), minor = vec_min(vec_fabs(z.re), vec_fabs(z.im));
  const real slope = select_atan_breakpoint(major, minor);
  const DoubleWord ordinate = dd_add(two_product(-slope, major), dd_make(minor, R(0)));
  const DoubleWord abscissa = dd_add(two_product(slope, minor), dd_make(major, R(0)));
  const DoubleWord angle =
      dd_add(get_breakpoint_angle(slope), dd_atan_or_atanh(dd_div(ordinate, abscissa), R(-1)));
  const vint is_steep = vec_fabs(z.im) > vec_fabs(z.re), is_left = z.re < R(0);
  const DoubleWord axis = dd_mul_real(dd_make(QUARTER_PI, QUARTER_PI_LO), is_steep  ? R(2)
                                                                          : is_left ? R(4)
                                                                                    : R(0));
  return dd_mul_real(dd_add(axis, dd_select(is_steep == is_left, angle, dd_neg(angle))),
                     vec_copysign(R(1), z.im));
}

// Returns exp(b * log a). The exponent is a DoubleWord, because its absolute error becomes the
// relative error of the result.
INLINE Complex c_pow(Complex a, Complex b) {
  const vint e = c_ilogb(a);
  const Complex z = c_ldexp(a, -e);
  const DoubleWord magnitude = dd_log_abs(z, e), angle = dd_arg(z);
  const DoubleWord x = dd_add(dd_mul_real(magnitude, b.re), dd_mul_real(angle, -b.im));
  const DoubleWord y = dd_add(dd_mul_real(angle, b.re), dd_mul_real(magnitude, b.im));
  const Complex unit = c_cis(y.high);
  const Complex w =
      c_from_log_polar(x.high, c_add(unit, c_mul_unscaled(unit, make_complex(x.low, y.low))));
  const Complex zero_base_result =
      make_complex(b.re > R(0) ? R(0) : R(NAN), b.re > R(0) ? R(0) : R(NAN));
  return c_select(c_is_zero(b), make_complex(R(1), R(0)),
                  c_select(c_is_zero(a), zero_base_result, w));
}

#endif  // CLBENCH_ELEMENTWISE_COMPLEX_LOG_CL
