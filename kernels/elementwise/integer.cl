// Integer arithmetic on lanes. Signed overflow is undefined in OpenCL C, so operations that may
// wrap use the unsigned type. Division uses floating point where that is exact and faster.
//
// Host macros:
//   UNSIGNED_IN: the unsigned type of the size of IN; without it, this file is empty
//   IN, IN_BYTES: the integer type, and its size
//   PACKED_EXPRESSION (optional): enables divide_packed_bytes

#if !defined(CLBENCH_ELEMENTWISE_INTEGER_CL) && defined(UNSIGNED_IN)
#define CLBENCH_ELEMENTWISE_INTEGER_CL

#include "common/lanes.cl"
#include "common/nvidia.cl"

typedef LANES(IN) integer;
#define I(x) ((integer)(x))
#define IS_SIGNED ((IN) - 1 < 0)

#if SIMD_WIDTH == 1
#define WRAPPING_OP(a, op, b) I(1u * (UNSIGNED_IN)(a)op(UNSIGNED_IN)(b))
#else
#define WRAPPING_OP(a, op, b) AS(IN, AS(UNSIGNED_IN, a) op AS(UNSIGNED_IN, b))
#endif

INLINE integer integer_neg(integer a) { return WRAPPING_OP(I(0), -, a); }
INLINE integer integer_abs(integer a) { return a < I(0) ? integer_neg(a) : a; }

// integer_divide defines x / 0 as 0, and the minimum value / -1 as the minimum value. A float
// quotient is accurate enough for 8-bit and 16-bit operands.
#if IN_BYTES <= 2
typedef LANES(float) Floats;

// Conversion instructions are slow on a GPU, so integers are converted through the low significand
// bits of 1.5 * 2^23.
INLINE Floats to_float(integer x) { return AS(float, CONVERT(int, x) + 0x4B400000) - 0x1.8p23f; }
INLINE Floats copysign_half(Floats x) {
  return IS_SIGNED ? AS(float, (AS(int, x) & INT_MIN) | as_int(0.5f)) : (Floats)0.5f;
}

// Returns a word whose low bits are a / b, truncated. Adding 0.5 to |a| keeps the quotient away
// from integers, so its rounding error has no effect. For b = 0 the low bits are 0.
INLINE LANES(int) compute_quotient_bits(Floats a, Floats b) {
  const Floats x = a + copysign_half(a);
#ifdef NVIDIA
  const Floats q = x * approximate_reciprocal(b);
#else
  const Floats q = x / b;
#endif
  return AS(int, (q - copysign_half(q)) + 0x1.8p23f);
}

INLINE integer integer_divide(integer a, integer b) {
  return CONVERT(IN, compute_quotient_bits(to_float(a), to_float(b)));
}

#ifdef PACKED_EXPRESSION
// Divides the four bytes of `a` by those of `b`. permute_bytes builds each float directly, because
// unpacking would cost a GPU more than the division. Signed bytes are biased by 128.
INLINE uint divide_packed_bytes(uint a, uint b, bool returns_remainder) {
  const uint offsets = IS_SIGNED ? 0x80808080 : 0;
  const float zero = 0x1.8p23f + (uchar)offsets;
  uint results[4];
  UNROLLED for (uint k = 0; k < 4; ++k) {
    const uint x = permute_bytes(a ^ offsets, 0x4B400000, 0x7650 + k),
               y = permute_bytes(b ^ offsets, 0x4B400000, 0x7650 + k);
    const uint q = compute_quotient_bits(as_float(x) - zero, as_float(y) - zero);
    results[k] = returns_remainder ? x + q * (offsets - y) : q;
  }
  const uint bytes = permute_bytes(permute_bytes(results[0], results[1], 0x40),
                                   permute_bytes(results[2], results[3], 0x40), 0x5410);
  return returns_remainder ? bytes ^ offsets : bytes;
}
#endif
#else
#if IN_BYTES == 8 && SIMD_WIDTH > 1 && defined(cl_khr_fp64)
// Two underestimates in double, of the quotient and then of the remainder's quotient, sum to within
// 1 of the result.
INLINE integer divide_long(integer a, integer b) {
  const LANES(ulong) x = AS(ulong, integer_abs(a)), y = AS(ulong, integer_abs(b));
  const LANES(double) inverse = (1 - 0x1p-50) / CONVERT(double, y);
  LANES(ulong) q = CONVERT(ulong, CONVERT(double, x) * inverse);
  q += CONVERT(ulong, CONVERT(double, x - q * y) * inverse);
  const integer magnitude = AS(IN, x - q * y >= y ? q + 1 : q);
  return (a ^ b) < I(0) ? integer_neg(magnitude) : magnitude;
}
#endif

INLINE integer integer_divide(integer a, integer b) {
  const integer minus_one = IS_SIGNED ? I(-1) : I(0);
  const integer divisor = (b == I(0)) | (b == minus_one) ? I(1) : b;
#if IN_BYTES == 4 && SIMD_WIDTH > 1 && defined(cl_khr_fp64)
  const integer q = CONVERT(IN, CONVERT(double, a) / CONVERT(double, divisor));
#elif IN_BYTES == 8 && SIMD_WIDTH > 1 && defined(cl_khr_fp64)
  const integer q = divide_long(a, divisor);
#else
  const integer q = a / divisor;
#endif
  return b == I(0) ? I(0) : b == minus_one ? integer_neg(a) : q;
}
#endif

INLINE integer integer_remainder(integer a, integer b) {
  return WRAPPING_OP(a, -, WRAPPING_OP(integer_divide(a, b), *, b));
}

// A negative exponent gives 1 / a^-b, truncated.
INLINE integer integer_pow(integer a, integer b) {
  integer result = 1;
  integer base = b < I(0) ? (integer_abs(a) == I(1) ? a : I(0)) : a;
  for (integer exponent = b < I(0) ? (b & I(1)) + I(2) : b; ANY(exponent != I(0));
       exponent >>= I(1)) {
    result = (exponent & I(1)) != I(0) ? WRAPPING_OP(result, *, base) : result;
    base = WRAPPING_OP(base, *, base);
  }
  return result;
}

#endif  // CLBENCH_ELEMENTWISE_INTEGER_CL
