// Sorts many short arrays on a CPU with the bitonic network. Several arrays are in registers at a
// time, which hides the latency of each stage.
//
// Host macros:
//   LOG_VECTORS_PER_ARRAY: 0 to 3; without it, this file is empty
//   ARRAY_LENGTH: keys per array

#if !defined(CLBENCH_SORT_SHORT_ARRAYS_CPU_CL) && defined(LOG_VECTORS_PER_ARRAY)
#define CLBENCH_SORT_SHORT_ARRAYS_CPU_CL

#include "common/lanes.cl"
#include "sort/keys.cl"
#include "sort/network_cpu.cl"

#define VECTORS_PER_ARRAY (1 << LOG_VECTORS_PER_ARRAY)
#define ARRAYS_PER_TILE (REGISTER_VECTORS / VECTORS_PER_ARRAY)

// Sorts arrays from index `first`, and returns the index of the first array that it has not sorted.
// Full-vector loads and stores extend into the next array, so it stops before `end`.
INLINE uint sort_short_arrays(global const Key* keys, global Key* sorted_keys, uint first,
                              uint end) {
  for (; (size_t)(first + ARRAYS_PER_TILE) * ARRAY_LENGTH + VECTORS_PER_ARRAY * SIMD_WIDTH <=
         (size_t)end * ARRAY_LENGTH;
       first += ARRAYS_PER_TILE) {
    KeyLanes x[REGISTER_VECTORS];
    FOR_EACH_VECTOR (k, REGISTER_VECTORS) {
      const KeyLanes loaded = vload16(
          k % VECTORS_PER_ARRAY, keys + (size_t)(first + k / VECTORS_PER_ARRAY) * ARRAY_LENGTH);
      x[k] = LANE_IDS + k % VECTORS_PER_ARRAY * SIMD_WIDTH < ARRAY_LENGTH ? TO_BIT_ORDERED(loaded)
                                                                          : ~(KeyLanes)0;
    }
    sort_runs(x, REGISTER_VECTORS, LOG_VECTORS_PER_ARRAY);
    FOR_EACH_VECTOR (k, REGISTER_VECTORS)
      vstore16(FROM_BIT_ORDERED(x[k]), k % VECTORS_PER_ARRAY,
               sorted_keys + (size_t)(first + k / VECTORS_PER_ARRAY) * ARRAY_LENGTH);
  }
  return first;
}

#endif  // CLBENCH_SORT_SHORT_ARRAYS_CPU_CL
