// The random number generators, on SIMD lanes: a 32-bit linear congruential generator (LCG) with
// skip-ahead, and Philox4x32-10.
//
// Host macros: none of its own.

#ifndef CLBENCH_COMMON_GENERATORS_CL
#define CLBENCH_COMMON_GENERATORS_CL

#include "common/lanes.cl"

typedef LANES(uint) UintLanes;
typedef union {
  UintLanes lanes;
  uint scalars[SIMD_WIDTH];
} UintLaneArray;

// Returns x * 2^-32, which is in [0, 1]: the largest words round up to 1.
INLINE LANES(float) to_unit_float(UintLanes x) { return CONVERT(float, x) * 0x1p-32f; }

// Skip-ahead: any number of LCG steps equals one multiplication and one addition.
typedef struct {
  uint multiplier, increment;
} LcgJump;

INLINE LcgJump compute_lcg_jump(uint steps) {
  LcgJump jump = {1, 0};
  for (LcgJump power = {1664525, 1013904223}; steps > 0; steps /= 2) {
    if (steps % 2 == 1)
      jump = (LcgJump){jump.multiplier * power.multiplier,
                       jump.increment * power.multiplier + power.increment};
    power = (LcgJump){power.multiplier * power.multiplier,
                      power.increment * power.multiplier + power.increment};
  }
  return jump;
}

#define APPLY_JUMP(x, jump) ((x) * (jump).multiplier + (jump).increment)

// A CPU's widening multiplication takes the low halves of 64-bit lanes, so the state is kept in
// 64-bit lanes there.
#if SIMD_WIDTH == 1
#define PHILOX_WORD uint
#else
#define PHILOX_WORD ulong
#endif

// Philox4x32-10 (Salmon and others, 2011) of the counter (low, high, 0, 0) under the key (key, 0).
INLINE void compute_philox(UintLanes low, UintLanes high, UintLanes key, UintLanes* out) {
  LANES(PHILOX_WORD) a = CONVERT(PHILOX_WORD, low), b = CONVERT(PHILOX_WORD, high), c = 0, d = 0;
  UNROLLED for (uint round = 0; round < 10; ++round) {
    const LANES(ulong) p = (CONVERT(ulong, a) & 0xFFFFFFFFul) * 0xD2511F53ul,
                       q = (CONVERT(ulong, c) & 0xFFFFFFFFul) * 0xCD9E8D57ul;
    a = CONVERT(PHILOX_WORD, q >> 32) ^ b ^ (CONVERT(PHILOX_WORD, key) + round * 0x9E3779B9u);
    b = CONVERT(PHILOX_WORD, q);
    c = CONVERT(PHILOX_WORD, p >> 32) ^ d ^ round * 0xBB67AE85u;
    d = CONVERT(PHILOX_WORD, p);
  }
  out[0] = CONVERT(uint, a);
  out[1] = CONVERT(uint, b);
  out[2] = CONVERT(uint, c);
  out[3] = CONVERT(uint, d);
}

#endif  // CLBENCH_COMMON_GENERATORS_CL
