// sinh and cosh from a single expm1, for the real and the complex functions.
//
// Host macros:
//   REAL: without it, this file is empty

#if !defined(CLBENCH_ELEMENTWISE_SINH_COSH_CL) && defined(REAL)
#define CLBENCH_ELEMENTWISE_SINH_COSH_CL

#include "common/lanes.cl"
#include "common/real.cl"
#include "elementwise/functions_cpu.cl"
#include "elementwise/functions_gpu.cl"

typedef struct {
  real sinh, cosh;
} SinhCosh;

// Returns sinh and cosh of `x`, with |x| clamped to `limit`.
INLINE SinhCosh compute_clamped_sinh_cosh(real x, real limit) {
  const real u = real_expm1(vec_min(vec_fabs(x), limit));
  const real inverse = R(1) / (u + R(1)),
             one_minus_inverse = u > R(1) ? R(1) - inverse : u * inverse;
  return (SinhCosh){vec_copysign(R(0.5f) * (u + one_minus_inverse), x),
                    R(0.5f) * ((u + R(1)) + inverse)};
}

#if SIMD_WIDTH > 1  // the GPU form uses the built-in sinh and cosh
INLINE SinhCosh compute_sinh_cosh(real x) {
  const SinhCosh h = compute_clamped_sinh_cosh(x, EXP_LIMIT);
  const real excess = vec_fabs(x) - EXP_LIMIT;
  if (!ANY(excess > R(0))) return h;
  const real scale = excess > R(0) ? exp(excess) : R(1);
  return (SinhCosh){h.sinh * scale, h.cosh * scale};
}

INLINE real real_sinh(real x) { return compute_sinh_cosh(x).sinh; }
INLINE real real_cosh(real x) { return compute_sinh_cosh(x).cosh; }
#endif

#endif  // CLBENCH_ELEMENTWISE_SINH_COSH_CL
