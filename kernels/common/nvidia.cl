// Wrappers for all the inline PTX that the kernels use. Each has a portable definition below, or
// its callers have a portable branch.
//
// Host macros:
//   NVIDIA (optional): the device supports these PTX instructions

#ifndef CLBENCH_COMMON_NVIDIA_CL
#define CLBENCH_COMMON_NVIDIA_CL

#include "common/lanes.cl"

#ifdef NVIDIA
#define WARP_THREADS 32

// Returns `x` of the lane `distance` below the caller, or the caller's `x` if there is no such
// lane.
INLINE uint shuffle_up(uint x, uint distance) {
  asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(x) : "r"(distance));
  return x;
}

// Returns `x` of lane `lane`.
INLINE uint shuffle_index(uint x, uint lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(lane));
  return x;
}

INLINE uint warp_reduce_min(uint x) {
  asm volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(x));
  return x;
}

// Returns 1 / x, within 1 ULP for a normal `x`.
INLINE float approximate_reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// Hexadecimal digit k of `selectors` selects byte k of the result from the eight bytes of `low` and
// `high`.
INLINE uint permute_bytes(uint low, uint high, uint selectors) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(selectors));
  return low;
}

// Returns `x` through an optimization barrier. Values derived from the result are recomputed at
// each use; otherwise the compiler keeps them all in registers, and spills.
INLINE uint force_rematerialization(uint x) {
  asm volatile("" : "+r"(x));
  return x;
}

// Loads four words that another work-group may store concurrently.
INLINE uint4 load_relaxed(global uint* address) {
  uint x, y, z, w;
  asm volatile("ld.relaxed.gpu.global.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "l"(address));
  return (uint4)(x, y, z, w);
}

INLINE void store_relaxed(global uint* address, uint4 words) {
  asm volatile("st.relaxed.gpu.global.v4.u32 [%4], {%0, %1, %2, %3};" ::"r"(words.x), "r"(words.y),
               "r"(words.z), "r"(words.w), "l"(address));
}
#else
INLINE uint permute_bytes(uint low, uint high, uint selectors) {
  uint result = 0;
  for (uint k = 0; k < 4; ++k)
    result |= (uint)(uchar)(upsample(high, low) >> (selectors >> 4 * k) % 8 * 8) << 8 * k;
  return result;
}

INLINE uint force_rematerialization(uint x) { return x; }

INLINE uint4 load_relaxed(global uint* address) {
  return (uint4)(atomic_or(address, 0), atomic_or(address + 1, 0), atomic_or(address + 2, 0),
                 atomic_or(address + 3, 0));
}

INLINE void store_relaxed(global uint* address, uint4 words) {
  atomic_xchg(address, words.x);
  atomic_xchg(address + 1, words.y);
  atomic_xchg(address + 2, words.z);
  atomic_xchg(address + 3, words.w);
}
#endif

#endif  // CLBENCH_COMMON_NVIDIA_CL
