// sort_segment in a GPU's local memory. One counting pass scatters the keys to bins of about one
// key each, and per-thread sorting networks order the keys within the bins. If a bin is too large
// for the networks, a merge sort completes the segment.
//
// Host macros:
//   SIMD_WIDTH: this file is empty unless it is 1
//   BLOCK_SORT_THREADS: the work-group size
//   BLOCK_SORT_ITEMS_PER_THREAD: at most 17; odd, which avoids bank conflicts

#if !defined(CLBENCH_SORT_BLOCK_SORT_GPU_CL) && SIMD_WIDTH == 1
#define CLBENCH_SORT_BLOCK_SORT_GPU_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "common/nvidia.cl"
#include "sort/keys.cl"
#include "sort/network_gpu.cl"

#define TILE_ITEMS (BLOCK_SORT_THREADS * BLOCK_SORT_ITEMS_PER_THREAD)
#define BIN_QUADS 3
#define BINS (BLOCK_SORT_THREADS * BIN_QUADS * 4)
#define MIDDLE (BLOCK_SORT_ITEMS_PER_THREAD / 2)
#define FOR_EACH_STRIPED_ITEM(k, i)                                 \
  UNROLLED for (uint k = 0, local_id = BLOCK_SORT_ID, i = local_id; \
                k < BLOCK_SORT_ITEMS_PER_THREAD; ++k, i += BLOCK_SORT_THREADS)
// Out-of-bounds items become MAX_ITEM and go to the last 32 bins, which is faster than branching.
#define KEY_BINS (BINS - 32)

#ifdef NVIDIA
#define RANGE_PARTIALS (BLOCK_SORT_THREADS / WARP_THREADS)
#define AVOID_BARRIER_BRANCHES 0
#else
#define RANGE_PARTIALS BLOCK_SORT_THREADS
#define AVOID_BARRIER_BRANCHES 1  // PoCL miscompiles a condition that spans a barrier
#endif

typedef struct {
  union {
    uint counts[BINS];
    uint4 quads[BINS / 4];
  } bins;
  union {
    Item items[TILE_ITEMS + BLOCK_SORT_ITEMS_PER_THREAD];
    Key keys[TILE_ITEMS];
    WITH_VALUES(Value values[TILE_ITEMS];)
  } staging;
  Key lowest[RANGE_PARTIALS], highest[RANGE_PARTIALS];
  ScanTempStorage scan;
  uint is_unsorted;
} BlockSortTempStorage;

#ifdef NVIDIA
INLINE Key warp_reduce_min_key(Key x) {
  if (KEY_BITS == 32) return warp_reduce_min(x);
  const uint high = warp_reduce_min((ulong)x >> 32);
  return upsample(high, warp_reduce_min((ulong)x >> 32 == high ? (uint)x : ~0u));
}

INLINE void reduce_key_range(Key* low, Key* high, local BlockSortTempStorage* temp_storage) {
  temp_storage->lowest[BLOCK_SORT_ID / WARP_THREADS] = warp_reduce_min_key(*low);
  temp_storage->highest[BLOCK_SORT_ID / WARP_THREADS] = warp_reduce_min_key(~*high);
  SYNC_THREADS();
  *low = warp_reduce_min_key(temp_storage->lowest[BLOCK_SORT_ID % WARP_THREADS % RANGE_PARTIALS]);
  *high =
      ~warp_reduce_min_key(temp_storage->highest[BLOCK_SORT_ID % WARP_THREADS % RANGE_PARTIALS]);
}
#else
INLINE void extend_range(Key* low, Key* high, local BlockSortTempStorage* temp_storage, uint first,
                         uint step, uint end) {
  for (uint k = first; k < end; k += step) {
    *low = min(*low, temp_storage->lowest[k]);
    *high = max(*high, temp_storage->highest[k]);
  }
}

INLINE void reduce_key_range(Key* low, Key* high, local BlockSortTempStorage* temp_storage) {
  temp_storage->lowest[BLOCK_SORT_ID] = *low;
  temp_storage->highest[BLOCK_SORT_ID] = *high;
  SYNC_THREADS();
  if (BLOCK_SORT_ID < RAKING_LENGTH) {
    extend_range(low, high, temp_storage, BLOCK_SORT_ID, RAKING_LENGTH, BLOCK_SORT_THREADS);
    temp_storage->lowest[BLOCK_SORT_ID] = *low;
    temp_storage->highest[BLOCK_SORT_ID] = *high;
  }
  SYNC_THREADS();
  extend_range(low, high, temp_storage, 0, 1, RAKING_LENGTH);
}
#endif

// Maps the items from `low` to `high` linearly to bins. Reals that span several binades are mapped
// by value instead. sort_within_bins verifies the order, so rounding errors here affect only speed.
typedef struct {
  Item low;
  uint shift, scale;
  float origin, slope;
} Binning;

#if defined(REAL_KEY) && !STABLE
#define BINS_BY_VALUE
INLINE float to_float_value(Key ordered_key) {
  return (float)CONCAT(as_, REAL_KEY)(from_bit_ordered(ordered_key));
}
#endif

INLINE Binning make_binning(Item low, Item high) {
  const uint shift = clz((high - low) | 1);
  const uint range = (high - low) << shift >> (ITEM_BITS - 32) | 1u << 31;
  Binning binning = {low, shift, (uint)(KEY_BINS * 0x1p32f / (float)range) - 1, 0, 0};
#ifdef BINS_BY_VALUE
  binning.origin = to_float_value(low);
  const float slope = (KEY_BINS - 1) / (to_float_value(high) - binning.origin);
  if (shift < (KEY_BITS == 32 ? 8 : 11) && slope > 0 && slope < INFINITY) binning.slope = slope;
#endif
  return binning;
}

INLINE uint get_bin(Item item, Binning binning) {
#ifdef BINS_BY_VALUE
  if (binning.slope > 0)
    return min((uint)((to_float_value(item) - binning.origin) * binning.slope), KEY_BINS - 1u);
#endif
  return mul_hi((uint)((item - binning.low) << binning.shift >> (ITEM_BITS - 32)), binning.scale);
}

INLINE void scan_bins(local BlockSortTempStorage* temp_storage) {
  uint4 quads[BIN_QUADS];
  uint sum = 0, total;
  UNROLLED for (uint k = 0; k < BIN_QUADS; ++k) {
    quads[k] = temp_storage->bins.quads[BLOCK_SORT_ID * BIN_QUADS + k];
    sum += quads[k].x + quads[k].y + quads[k].z + quads[k].w;
  }
  sum = compute_exclusive_prefix(BLOCK_SORT_THREADS, sum, &temp_storage->scan, &total);
  UNROLLED for (uint k = 0; k < BIN_QUADS; ++k) {
    const uint4 q = quads[k];
    temp_storage->bins.quads[BLOCK_SORT_ID * BIN_QUADS + k] =
        (uint4)(sum, sum + q.x, sum + q.x + q.y, sum + q.x + q.y + q.z);
    sum += q.x + q.y + q.z + q.w;
  }
}

INLINE void clear_bins(local BlockSortTempStorage* temp_storage) {
  UNROLLED for (uint k = 0; k < BIN_QUADS; ++k)
      temp_storage->bins.quads[k * BLOCK_SORT_THREADS + BLOCK_SORT_ID] = 0;
  if (BLOCK_SORT_ID < BLOCK_SORT_ITEMS_PER_THREAD)
    temp_storage->staging.items[TILE_ITEMS + BLOCK_SORT_ID] = MAX_ITEM;
  if (BLOCK_SORT_ID == 0) temp_storage->is_unsorted = 0;
}

INLINE void scatter_to_bins(const Item* items, uint count, Binning binning,
                            local BlockSortTempStorage* temp_storage) {
  uint bins[BLOCK_SORT_ITEMS_PER_THREAD];
  FOR_EACH_STRIPED_ITEM (k, i) {
    bins[k] = IS_VALID_ITEM(BLOCK_SORT_THREADS, local_id, k, count) ? get_bin(items[k], binning)
                                                                    : KEY_BINS + local_id % 32;
    atomic_inc(&temp_storage->bins.counts[bins[k]]);
  }
  SYNC_THREADS();
  scan_bins(temp_storage);
  SYNC_THREADS();
  FOR_EACH_STRIPED_ITEM (k, i) bins[k] = atomic_inc(&temp_storage->bins.counts[bins[k]]);
  FOR_EACH_STRIPED_ITEM (k, i)
    temp_storage->staging.items[bins[k]] =
        IS_VALID_ITEM(BLOCK_SORT_THREADS, local_id, k, count) ? items[k] : MAX_ITEM;
  SYNC_THREADS();
}

// Sorts each work-item's items, then merges the upper half of each with the lower half of the next.
// That sorts every bin of up to MIDDLE + 1 keys. Sets `is_unsorted` if the items are still out of
// order.
INLINE void sort_within_bins(uint count, local BlockSortTempStorage* temp_storage) {
  local Item* thread_items =
      temp_storage->staging.items + BLOCK_SORT_ID * BLOCK_SORT_ITEMS_PER_THREAD;
  const bool has_keys =
      AVOID_BARRIER_BRANCHES || BLOCK_SORT_ID * BLOCK_SORT_ITEMS_PER_THREAD < count;
  Item items[BLOCK_SORT_ITEMS_PER_THREAD + MIDDLE];
  if (has_keys) {
    FOR_EACH_THREAD_ITEM (k) items[k] = thread_items[k];
    sort_thread_items(items);
    UNROLLED for (uint k = 0; k <= MIDDLE; ++k) thread_items[k] = items[k];
  }
  SYNC_THREADS();
  if (has_keys) {
    UNROLLED for (uint k = BLOCK_SORT_ITEMS_PER_THREAD; k < BLOCK_SORT_ITEMS_PER_THREAD + MIDDLE;
                  ++k) items[k] = thread_items[k];
    merge_runs(items + MIDDLE + 1, 16 - MIDDLE, 2 * MIDDLE, 4);
    UNROLLED for (uint k = MIDDLE + 1; k < BLOCK_SORT_ITEMS_PER_THREAD + MIDDLE; ++k)
        thread_items[k] = items[k];
    if (items[MIDDLE + 1] < items[MIDDLE] || thread_items[BLOCK_SORT_ITEMS_PER_THREAD + MIDDLE] <
                                                 items[BLOCK_SORT_ITEMS_PER_THREAD + MIDDLE - 1]) {
      atomic_or(&temp_storage->is_unsorted, 1);
    }
  }
  SYNC_THREADS();
}

INLINE void sort_items(const Item* items, uint count, Item low, Item high,
                       local BlockSortTempStorage* temp_storage) {
  scatter_to_bins(items, count, make_binning(low, high), temp_storage);
  sort_within_bins(count, temp_storage);
  merge_sort(temp_storage->is_unsorted ? 32 - clz((uint)BLOCK_SORT_THREADS) : 0,
             temp_storage->staging.items);
}

// Loads the keys in a striped arrangement, and finds their range. Clears the bins while the loads
// are in flight.
INLINE void load_ordered_keys(global const Key* keys, uint count, Key* ordered_keys, Key* low,
                              Key* high, local BlockSortTempStorage* temp_storage) {
  const Key first = keys[0];
  FOR_EACH_STRIPED_ITEM (k, i)
    ordered_keys[k] = IS_VALID_ITEM(BLOCK_SORT_THREADS, local_id, k, count)
                          ? (keys + local_id)[k * BLOCK_SORT_THREADS]
                          : first;
  clear_bins(temp_storage);
  *low = *high = to_bit_ordered(first);
  FOR_EACH_STRIPED_ITEM (k, i) {
    ordered_keys[k] = to_bit_ordered(ordered_keys[k]);
    *low = min(*low, ordered_keys[k]);
    *high = max(*high, ordered_keys[k]);
  }
  reduce_key_range(low, high, temp_storage);
}

// In both versions of sort_segment, `source` and `destination` may be equal.
#if STABLE
#define INDEX_BITS (TILE_ITEMS <= 1 << 13 ? 13 : 14)
#define BITS_PER_PASS (32 - INDEX_BITS)

// Permutes the keys or the values through local memory, by the indexes in the sorted `items`.
#define GATHER(member)                                                                             \
  SYNC_THREADS();                                                                                  \
  FOR_EACH_STRIPED_ITEM (k, i) temp_storage->staging.member[i] = source.member[min(i, count - 1)]; \
  SYNC_THREADS();                                                                                  \
  FOR_EACH_STRIPED_ITEM (k, i)                                                                     \
    if (IS_VALID_ITEM(BLOCK_SORT_THREADS, local_id, k, count))                                     \
      (destination.member + local_id)[k * BLOCK_SORT_THREADS] =                                    \
          temp_storage->staging.member[items[k] % (1 << INDEX_BITS)];

// Keys that differ in more than BITS_PER_PASS bits take several passes, least significant bits
// first.
INLINE void sort_segment(KeyValuePointers source, uint count, KeyValuePointers destination,
                         KeyValuePointers workspace, local BlockSortTempStorage* temp_storage) {
  NO_UNROLL_ON_GPU for (uint sorted_bits = 0, bits = 1; sorted_bits < bits; source = destination) {
    Key ordered_keys[BLOCK_SORT_ITEMS_PER_THREAD], low, high;
    load_ordered_keys(source.keys, count, ordered_keys, &low, &high, temp_storage);
    bits = get_bit_width((high - low) | 1);
    const uint width = (bits - sorted_bits - 1) % BITS_PER_PASS + 1, mask = (1 << width) - 1;
    const uint top = min((high - low) >> sorted_bits, (Key)mask);
    Item items[BLOCK_SORT_ITEMS_PER_THREAD];
    FOR_EACH_STRIPED_ITEM (k, i)
      items[k] = ((uint)((ordered_keys[k] - low) >> sorted_bits) & mask) << INDEX_BITS | i;
    sort_items(items, count, 0, top << INDEX_BITS | ((1 << INDEX_BITS) - 1), temp_storage);
    FOR_EACH_STRIPED_ITEM (k, i) items[k] = temp_storage->staging.items[i];
    if (AVOID_BARRIER_BRANCHES || IS_PARTIAL || bits > BITS_PER_PASS) {
      GATHER(keys)
    } else {
      FOR_EACH_STRIPED_ITEM (k, i)
        if (IS_VALID_ITEM(BLOCK_SORT_THREADS, local_id, k, count))
          (destination.keys + local_id)[k * BLOCK_SORT_THREADS] =
              from_bit_ordered(low + (items[k] >> INDEX_BITS));
    }
    WITH_VALUES(GATHER(values))
    SYNC_THREADS();
    sorted_bits += width;
  }
}
#else
INLINE void sort_segment(KeyValuePointers source, uint count, KeyValuePointers destination,
                         KeyValuePointers workspace, local BlockSortTempStorage* temp_storage) {
  Key ordered_keys[BLOCK_SORT_ITEMS_PER_THREAD], low, high;
  load_ordered_keys(source.keys, count, ordered_keys, &low, &high, temp_storage);
  sort_items(ordered_keys, count, low, high, temp_storage);
  FOR_EACH_STRIPED_ITEM (k, i) ordered_keys[k] = temp_storage->staging.items[i];
  FOR_EACH_STRIPED_ITEM (k, i)
    if (IS_VALID_ITEM(BLOCK_SORT_THREADS, local_id, k, count))
      (destination.keys + local_id)[k * BLOCK_SORT_THREADS] = from_bit_ordered(ordered_keys[k]);
  SYNC_THREADS();
}
#endif

#endif  // CLBENCH_SORT_BLOCK_SORT_GPU_CL
