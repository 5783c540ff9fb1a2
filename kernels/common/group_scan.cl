// Exclusive scan over a work-group: a warp-shuffle scan on NVIDIA, and a two-level raking scan in
// local memory elsewhere.
//
// Host macros:
//   THREADS: the largest work-group size that scans; 1, or a multiple of 32
//   ACCUMULATOR: the type of the values, of 4 or 8 bytes
//   SCAN_OP, SCAN_IDENTITY: the binary operator (+ or *) and its identity

#ifndef CLBENCH_COMMON_GROUP_SCAN_CL
#define CLBENCH_COMMON_GROUP_SCAN_CL

#include "common/lanes.cl"
#include "common/nvidia.cl"

// Declares a kernel for work-groups of `threads`. NVIDIA's compiler ignores -cl-nv-maxrregcount if
// the kernel has a required work-group size.
#ifdef NVIDIA
#define GROUP_KERNEL_OF(threads) kernel void
#else
#define GROUP_KERNEL_OF(threads) SIZED_KERNEL(threads)
#endif
#define GROUP_KERNEL GROUP_KERNEL_OF(THREADS)

// get_local_id(0) in a work-group of `threads`. The modulo tells the compiler its range.
#define LOCAL_ID_OF(threads) (force_rematerialization(get_local_id(0)) % (threads))
#if THREADS == 1
#define LOCAL_ID 0u
#define SYNC_THREADS()
#else
#define LOCAL_ID LOCAL_ID_OF(THREADS)
#define SYNC_THREADS() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// Returns the exclusive prefix of `x` over a work-group of THREADS, and stores the aggregate in
// `*total`. Two calls with the same `temp_storage` need a barrier between them. A kernel with a
// smaller work-group calls compute_exclusive_prefix with its own size.
#define group_exclusive_scan(x, temp_storage, total) \
  compute_exclusive_prefix(THREADS, x, temp_storage, total)

typedef ACCUMULATOR Accumulator;
typedef union {
  Accumulator value;
  uint words[2];
} AccumulatorWords;

#ifdef NVIDIA
typedef struct {
  Accumulator warps[THREADS / WARP_THREADS];
} ScanTempStorage;

INLINE Accumulator shuffle_accumulator(Accumulator x, uint lane, bool is_up) {
  AccumulatorWords bits = {x};
  UNROLLED for (int k = 0; k < sizeof(Accumulator) / 4; ++k) {
    bits.words[k] = is_up ? shuffle_up(bits.words[k], lane) : shuffle_index(bits.words[k], lane);
  }
  return bits.value;
}

INLINE Accumulator warp_inclusive_scan(Accumulator x, uint lanes) {
  UNROLLED for (uint distance = 1; distance < lanes; distance *= 2) {
    const Accumulator previous = shuffle_accumulator(x, distance, true);
    if (LOCAL_ID % WARP_THREADS >= distance) x = previous SCAN_OP x;
  }
  return x;
}

INLINE Accumulator compute_exclusive_prefix(uint threads, Accumulator x,
                                            local ScanTempStorage* temp_storage,
                                            Accumulator* total) {
  const uint lane = LOCAL_ID % WARP_THREADS, warp = LOCAL_ID / WARP_THREADS;
  x = warp_inclusive_scan(x, WARP_THREADS);
  if (lane == WARP_THREADS - 1) temp_storage->warps[warp] = x;
  SYNC_THREADS();
  const Accumulator warps =
      warp_inclusive_scan(lane < threads / WARP_THREADS ? temp_storage->warps[lane] : SCAN_IDENTITY,
                          threads / WARP_THREADS);
  *total = shuffle_accumulator(warps, threads / WARP_THREADS - 1, false);
  const Accumulator warp_prefix = shuffle_accumulator(warps, warp - 1, false),
                    previous = shuffle_accumulator(x, 1, true);
  return (warp > 0 ? warp_prefix : SCAN_IDENTITY) SCAN_OP(lane > 0 ? previous : SCAN_IDENTITY);
}
#else
#define RAKING_LENGTH (THREADS < 16 ? THREADS : 16)
typedef struct {
  Accumulator items[THREADS];
  Accumulator segment_totals[THREADS / RAKING_LENGTH];
} ScanTempStorage;

INLINE Accumulator reduce_range(local const Accumulator* values, uint begin, uint end) {
  Accumulator total = SCAN_IDENTITY;
  for (uint k = begin; k < end; ++k) total = total SCAN_OP values[k];
  return total;
}

INLINE Accumulator compute_exclusive_prefix(uint threads, Accumulator x,
                                            local ScanTempStorage* temp_storage,
                                            Accumulator* total) {
  temp_storage->items[LOCAL_ID] = x;
  SYNC_THREADS();
  const Accumulator previous =
      reduce_range(temp_storage->items, LOCAL_ID / RAKING_LENGTH * RAKING_LENGTH, LOCAL_ID);
  if (LOCAL_ID % RAKING_LENGTH == RAKING_LENGTH - 1)
    temp_storage->segment_totals[LOCAL_ID / RAKING_LENGTH] = previous SCAN_OP x;
  SYNC_THREADS();
  *total = reduce_range(temp_storage->segment_totals, 0, threads / RAKING_LENGTH);
  return reduce_range(temp_storage->segment_totals, 0, LOCAL_ID / RAKING_LENGTH) SCAN_OP previous;
}
#endif

#endif  // CLBENCH_COMMON_GROUP_SCAN_CL
