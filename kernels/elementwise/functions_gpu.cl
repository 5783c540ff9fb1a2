// The GPU form of the real functions: the built-in functions, which run at memory bandwidth there.
// functions_cpu.cl and sinh_cosh.cl define the same names for the CPU form.
//
// Host macros:
//   REAL, SIMD_WIDTH: this file is empty without REAL, or unless SIMD_WIDTH is 1
//   FLUSHES_SUBNORMALS (optional): see common/real.cl

#if !defined(CLBENCH_ELEMENTWISE_FUNCTIONS_GPU_CL) && defined(REAL) && SIMD_WIDTH == 1
#define CLBENCH_ELEMENTWISE_FUNCTIONS_GPU_CL

#include "common/lanes.cl"
#include "common/real.cl"

#define real_sin sin
#define real_cos cos
#define real_tan tan
#define real_sincos sincos
#define real_atan atan
#define real_expm1 expm1
#define real_log1p log1p
#define real_log2 log2
#define real_sinh sinh
#define real_cosh cosh
#define real_tanh tanh
#define real_asinh asinh
#define real_acosh acosh
#define real_atanh atanh

INLINE real real_pow(real a, real b) {
#ifdef FLUSHES_SUBNORMALS  // PoCL's pow then takes a subnormal base neither for its value nor for 0
  a = vec_fabs(a) < R(FLT_MIN) ? vec_copysign(R(0), a) : a;
#endif
  return pow(a, b);
}

INLINE real real_atan2(real y, real x) {
#ifdef FLUSHES_SUBNORMALS
  scale_atan2_operands(&y, &x);
  // PoCL's atan2 refines its quotient by a term that is subnormal for a tiny result.
  if (vec_fabs(y) < R(0x1p-30f) * x) return y / x;
#endif
  return atan2(y, x);
}

#endif  // CLBENCH_ELEMENTWISE_FUNCTIONS_GPU_CL
