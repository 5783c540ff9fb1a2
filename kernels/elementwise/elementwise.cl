// out[i] = EXPRESSION of a[i], b[i] and c[i]. Each work-item processes `vectors_per_thread`
// vectors. EXPRESSION may call the functions of the files below, each of which is empty unless it
// applies to the operand type.
//
// Host macros:
//   IN, IN_WORD, OUT, OUT_WORD: the scalar types, and the types of their loads and stores
//   IN_COMPONENTS, OUT_COMPONENTS: 2 for complex elements, else 1
//   VECTOR_LENGTH: elements per vector
//   ARITY: the number of operands, 1 to 3
//   EXPRESSION: the result, from the lanes `a`, `b` and `c`
//   MASK: the signed integer type of the size of IN
//   IS_CONVERSION (optional): a complex EXPRESSION is a list of two components
//   PACKED_EXPRESSION (optional): replaces EXPRESSION, on words `a` and `b` of four bytes

#ifndef CLBENCH_ELEMENTWISE_ELEMENTWISE_CL
#define CLBENCH_ELEMENTWISE_ELEMENTWISE_CL

#include "common/lanes.cl"
#include "common/real.cl"
#include "elementwise/complex.cl"
#include "elementwise/complex_exp.cl"
#include "elementwise/complex_log.cl"
#include "elementwise/fmod.cl"
#include "elementwise/functions_cpu.cl"
#include "elementwise/functions_gpu.cl"
#include "elementwise/integer.cl"
#include "elementwise/sinh_cosh.cl"

DECLARE_VECTOR(Inputs, IN, IN_WORD, VECTOR_LENGTH* IN_COMPONENTS)
DECLARE_VECTOR(Outputs, OUT, OUT_WORD, VECTOR_LENGTH* OUT_COMPONENTS)

#if IN_COMPONENTS == 1
typedef LANES(IN) Operand;
INLINE Operand get_operand(const Inputs* vector, int k) { return vector->lanes[k]; }
#else
typedef Complex Operand;
INLINE Operand get_operand(const Inputs* vector, int k) {
  const real x = vector->lanes[2 * k], y = vector->lanes[2 * k + 1];
#if SIMD_WIDTH == 1
  return make_complex(x, y);
#else
  return make_complex((real)(x.even, y.even), (real)(x.odd, y.odd));
#endif
}
#endif

// 1 in the lanes where `condition` is true, else 0.
#define TO_BOOL(condition) CONVERT(uchar, (condition) & (MASK)1)

INLINE void apply_to_lanes(Operand a, Operand b, Operand c, Outputs* vector, int k) {
#if OUT_COMPONENTS == 1
  vector->lanes[k] = EXPRESSION;
#else
#if IN_COMPONENTS == 2 && !defined(IS_CONVERSION)
  const Complex z = EXPRESSION;
#else
  const struct {
    LANES(OUT) re, im;
  } z = {EXPRESSION};
#endif
#if SIMD_WIDTH == 1
  vector->lanes[2 * k] = z.re;
  vector->lanes[2 * k + 1] = z.im;
#else
  vector->lanes[0].even = z.re.lo;
  vector->lanes[0].odd = z.im.lo;
  vector->lanes[1].even = z.re.hi;
  vector->lanes[1].odd = z.im.hi;
#endif
#endif
}

#ifdef PACKED_EXPRESSION
// Applies PACKED_EXPRESSION to four one-byte elements at a time.
INLINE Outputs apply_to_vector(Inputs x, Inputs y, Inputs z) {
  union {
    Inputs vector;
    uint words[VECTOR_LENGTH / 4];
  } left = {x}, right = {y};
  union {
    Outputs vector;
    uint words[VECTOR_LENGTH / 4];
  } results;
  UNROLLED for (int k = 0; k < VECTOR_LENGTH / 4; ++k) {
    const uint a = left.words[k], b = right.words[k];
    results.words[k] = PACKED_EXPRESSION;
  }
  return results.vector;
}
#else
INLINE Outputs apply_to_vector(Inputs x, Inputs y, Inputs z) {
  Outputs results;
  UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k) {
    apply_to_lanes(get_operand(&x, k), get_operand(&y, k), get_operand(&z, k), &results, k);
  }
  return results;
}
#endif

kernel void elementwise(global const IN* restrict a,
#if ARITY > 1
                        global const IN* restrict b,
#endif
#if ARITY > 2
                        global const IN* restrict c,
#endif
                        global OUT* restrict out, ulong n, ulong vectors_per_thread) {
#if SIMD_WIDTH == 1
  vectors_per_thread = 1;
#endif
  const size_t first = get_global_id(0) * vectors_per_thread;
  for (size_t i = first; i < first + vectors_per_thread && i * VECTOR_LENGTH < n; ++i) {
    Inputs x = load_Inputs(a, i, n * IN_COMPONENTS, 1), y = x, z = x;
#if ARITY > 1
    y = load_Inputs(b, i, n * IN_COMPONENTS, 1);
#endif
#if ARITY > 2
    z = load_Inputs(c, i, n * IN_COMPONENTS, 1);
#endif
    store_Outputs(apply_to_vector(x, y, z), out, i, n * OUT_COMPONENTS);
  }
}

#endif  // CLBENCH_ELEMENTWISE_ELEMENTWISE_CL
