// Sorts many short arrays on a GPU, with a merge sort by RUNS work-items per array. The keys are
// staged in local memory, so that global loads and stores coalesce.
//
// Host macros:
//   ARRAY_LENGTH: keys per array
//   RUNS: work-items per array, a power of two
//   BLOCK_SORT_THREADS and BLOCK_SORT_ITEMS_PER_THREAD, as in sort/network_gpu.cl

#ifndef CLBENCH_SORT_SHORT_ARRAYS_GPU_CL
#define CLBENCH_SORT_SHORT_ARRAYS_GPU_CL

#include "common/group_scan.cl"
#include "sort/keys.cl"
#include "sort/network_gpu.cl"

#define STAGING_INDEX(i) \
  ((i) + (i) / ARRAY_LENGTH * (BLOCK_SORT_ITEMS_PER_THREAD * RUNS - ARRAY_LENGTH))
#define ARRAYS_PER_TILE (BLOCK_SORT_THREADS / RUNS)

GROUP_KERNEL_OF(BLOCK_SORT_THREADS)
sort_short_arrays(global const Key* keys, global Key* sorted_keys, uint n) {
  local Item staging[BLOCK_SORT_THREADS * BLOCK_SORT_ITEMS_PER_THREAD + 1];
  const uint first = get_group_id(0) * ARRAYS_PER_TILE * ARRAY_LENGTH,
             count = min(n - first, (uint)(ARRAYS_PER_TILE * ARRAY_LENGTH));
  Key loaded[BLOCK_SORT_ITEMS_PER_THREAD];
  FOR_EACH_THREAD_ITEM (k)
    loaded[k] = keys[first + min(k * BLOCK_SORT_THREADS + BLOCK_SORT_ID, count - 1)];
  FOR_EACH_THREAD_ITEM (k) {
    if (BLOCK_SORT_ID % RUNS * BLOCK_SORT_ITEMS_PER_THREAD + k >= ARRAY_LENGTH)
      staging[BLOCK_SORT_ID * BLOCK_SORT_ITEMS_PER_THREAD + k] = MAX_ITEM;
    const uint i = k * BLOCK_SORT_THREADS + BLOCK_SORT_ID;
    if (i < ARRAYS_PER_TILE * ARRAY_LENGTH) staging[STAGING_INDEX(i)] = to_bit_ordered(loaded[k]);
  }
  SYNC_THREADS();
  merge_sort(32 - clz((uint)RUNS), staging);
  FOR_EACH_THREAD_ITEM (k) {
    const uint i = k * BLOCK_SORT_THREADS + BLOCK_SORT_ID;
    if (i < count) sorted_keys[first + i] = from_bit_ordered(staging[STAGING_INDEX(i)]);
  }
}

#endif  // CLBENCH_SORT_SHORT_ARRAYS_GPU_CL
