// The GPU form of the histogram and the scatter of one chunk, for partition.cl. A chunk is one
// tile. Its keys are ranked with local atomics and reordered in local memory, so that global stores
// coalesce.
//
// Host macros:
//   SIMD_WIDTH: this file is empty unless it is 1
//   THREADS, PARTITION_ITEMS_PER_THREAD: the work-group size, and keys per work-item
//   COUNTER_COLUMNS: counters per digit

#if !defined(CLBENCH_SORT_PARTITION_GPU_CL) && SIMD_WIDTH == 1
#define CLBENCH_SORT_PARTITION_GPU_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "common/nvidia.cl"
#include "sort/keys.cl"

#define PARTITION_TILE_ITEMS (THREADS * PARTITION_ITEMS_PER_THREAD)
// Runs `call` with `size` equal to `count`. A bounds check around a local atomic compiles to a
// branch, so on NVIDIA full tiles get a copy of `call` with a constant `size`.
#ifdef NVIDIA
#define DISPATCH_FULL_OR_PARTIAL(count, call) \
  if ((count) == PARTITION_TILE_ITEMS) {      \
    const uint size = PARTITION_TILE_ITEMS;   \
    call;                                     \
  } else if ((count) > 0) {                   \
    const uint size = (count);                \
    call;                                     \
  }
#else
#define DISPATCH_FULL_OR_PARTIAL(count, call) \
  {                                           \
    const uint size = (count);                \
    call;                                     \
  }
#endif
#define FOR_EACH_TILE_KEY(k, i, count)                                                         \
  UNROLLED for (uint k = 0, local_id = LOCAL_ID, i = local_id; k < PARTITION_ITEMS_PER_THREAD; \
                ++k, i += THREADS) if (IS_VALID_ITEM(THREADS, local_id, k, count))

typedef struct {
  Key keys[PARTITION_ITEMS_PER_THREAD];
} Tile;

INLINE void load_tile(KeyValuePointers source, uint count, Tile* tile) {
  global const Key* keys = source.keys + LOCAL_ID;
  DISPATCH_FULL_OR_PARTIAL(count, FOR_EACH_TILE_KEY (k, i, size) tile->keys[k] = keys[k * THREADS])
}

// Counts the digits at `shift`, and returns the bits in which any key differs from `first`.
INLINE Key histogram_chunk(global const Key* keys, uint count, uint shift, Key first,
                           local uint* counts) {
  Key differing_bits = 0;
  Tile tile;
  load_tile((KeyValuePointers){(global Key*)keys}, count, &tile);
  DISPATCH_FULL_OR_PARTIAL(
      count, FOR_EACH_TILE_KEY (k, i, size) {
        differing_bits |= to_bit_ordered(tile.keys[k]) ^ first;
        atomic_inc(&counts[extract_digit(tile.keys[k], shift)]);
      })
  return differing_bits;
}

// Unstable sorts reserve output ranges with atomic_add just before the scatter, so concurrent tiles
// write adjacent addresses, and the cache combines their partial lines.
#define RESERVES_AT_SCATTER !STABLE

// Every digit has a counter in each of COUNTER_COLUMNS columns, and neighbouring work-items use
// different columns. With 32, local atomics meet no bank conflict, whatever the data.
#define COUNTERS (RADIX_DIGITS * COUNTER_COLUMNS)
#define QUADS_PER_THREAD (COUNTERS / 4 / THREADS)
// One word of padding after each column's COLUMN_ITEMS also avoids bank conflicts.
#define COLUMN_ITEMS (PARTITION_TILE_ITEMS / COUNTER_COLUMNS)
#define PADDED(i) ((i) + (i) / COLUMN_ITEMS)
#define PADDED_SHORT(i) ((i) + (i) / COLUMN_ITEMS * 2)
// padded(local_id + k * THREADS), in a form that compilers fold into constant offsets.
#define STRIPED_INDEX(padded, local_id, k)                                \
  (THREADS % COLUMN_ITEMS == 0 ? padded(local_id) + padded((k) * THREADS) \
                               : padded((local_id) + (k) * THREADS))

typedef struct {
  union {
    uint counters[COUNTERS];
    uint4 quads[COUNTERS / 4];
    ushort ranks[STABLE ? PADDED_SHORT(PARTITION_TILE_ITEMS) : 1];
  } ranking;
  union {
    Key keys[PADDED(PARTITION_TILE_ITEMS)];
    WITH_VALUES(Value values[PADDED(PARTITION_TILE_ITEMS)];)
    uint digits[PADDED(PARTITION_TILE_ITEMS)];
  } staging;
  uint next[RADIX_DIGITS];        // in the destination buffer
  uint starts[RADIX_DIGITS + 1];  // in local memory
  uint offsets[RADIX_DIGITS];     // destination index minus local index
  ScanTempStorage scan;
} PartitionTempStorage;

// Replaces the counters by their exclusive scan. Adjacent work-items start at different quads,
// which avoids bank conflicts.
INLINE void scan_counters(local PartitionTempStorage* temp_storage, uint count) {
  SYNC_THREADS();
  const uint local_id = LOCAL_ID, phase = local_id * QUADS_PER_THREAD / 8 % QUADS_PER_THREAD;
  local uint4* thread_data = temp_storage->ranking.quads + local_id * QUADS_PER_THREAD;
  uint sums[QUADS_PER_THREAD], sum = 0, total;
  UNROLLED for (uint k = 0; k < QUADS_PER_THREAD; ++k) {
    const uint4 q = thread_data[k ^ phase];
    sum += sums[k] = q.x + q.y + q.z + q.w;
  }
  sum = group_exclusive_scan(sum, &temp_storage->scan, &total);
  if (local_id * QUADS_PER_THREAD * 4 % COUNTER_COLUMNS == 0)
    temp_storage->starts[local_id * QUADS_PER_THREAD * 4 / COUNTER_COLUMNS] = sum;
  if (local_id == 0) temp_storage->starts[RADIX_DIGITS] = count;
  UNROLLED for (uint k = 0; k < QUADS_PER_THREAD; ++k) {
    uint x = sum;
    UNROLLED for (uint j = 0; j < QUADS_PER_THREAD; ++j) x +=
        (j ^ phase) < (k ^ phase) ? sums[j] : 0;
    const uint4 q = thread_data[k ^ phase];
    thread_data[k ^ phase] = (uint4)(x, x + q.x, x + q.x + q.y, x + q.x + q.y + q.z);
  }
  SYNC_THREADS();
}

#if STABLE
// Computes the stable rank of each key in the tile. A column counts one contiguous part of the
// tile, and its work-items increment it in consecutive phases.
INLINE void rank_keys(const Tile* tile, uint count, uint shift,
                      local PartitionTempStorage* temp_storage) {
  const uint local_id = LOCAL_ID;
  // Out-of-bounds items get the last digit, and therefore the last ranks.
  FOR_EACH_TILE_KEY (k, i, PARTITION_TILE_ITEMS)
    temp_storage->staging.digits[STRIPED_INDEX(PADDED, local_id, k)] =
        IS_VALID_ITEM(THREADS, local_id, k, count) ? extract_digit(tile->keys[k], shift)
                                                   : RADIX_DIGITS - 1;
  SYNC_THREADS();
  const uint first = local_id % COUNTER_COLUMNS * COLUMN_ITEMS +
                     local_id / COUNTER_COLUMNS * PARTITION_ITEMS_PER_THREAD;
  local const uint* digits = temp_storage->staging.digits + PADDED(first);
  local uint* column = temp_storage->ranking.counters + local_id % COUNTER_COLUMNS;
  uint ranks[PARTITION_ITEMS_PER_THREAD];
  FOR_EACH_TILE_KEY (k, i, PARTITION_TILE_ITEMS) atomic_inc(column + digits[k] * COUNTER_COLUMNS);
  scan_counters(temp_storage, count);
  FOR_EACH_TILE_KEY (k, i, PARTITION_TILE_ITEMS) ranks[k] = digits[k] * COUNTER_COLUMNS;
  _Pragma("nounroll") for (uint phase = 0; phase < THREADS / COUNTER_COLUMNS; ++phase) {
    if (phase == local_id / COUNTER_COLUMNS)
      FOR_EACH_TILE_KEY (k, i, PARTITION_TILE_ITEMS) ranks[k] = atomic_inc(column + ranks[k]);
    SYNC_THREADS();
  }
  local ushort* thread_data = temp_storage->ranking.ranks + PADDED_SHORT(first);
  FOR_EACH_TILE_KEY (k, i, PARTITION_TILE_ITEMS) thread_data[k] = PADDED(ranks[k]);
}

#define SCATTER_TO_STAGING(member, loaded)                                               \
  SYNC_THREADS();                                                                        \
  FOR_EACH_TILE_KEY (k, i, count)                                                        \
    temp_storage->staging                                                                \
        .member[temp_storage->ranking.ranks[STRIPED_INDEX(PADDED_SHORT, local_id, k)]] = \
        loaded[k];

INLINE void stage_keys(const Tile* tile, uint count, uint shift,
                       local PartitionTempStorage* temp_storage) {
  rank_keys(tile, count, shift, temp_storage);
  SCATTER_TO_STAGING(keys, tile->keys)
}
#else
INLINE void stage_keys(const Tile* tile, uint count, uint shift,
                       local PartitionTempStorage* temp_storage) {
  local uint* column = temp_storage->ranking.counters + LOCAL_ID % COUNTER_COLUMNS;
  FOR_EACH_TILE_KEY (k, i, count)
    atomic_inc(column + extract_digit(tile->keys[k], shift) * COUNTER_COLUMNS);
  scan_counters(temp_storage, count);
  shift = force_rematerialization(shift);
  FOR_EACH_TILE_KEY (k, i, count) {
    const uint rank = atomic_inc(column + extract_digit(tile->keys[k], shift) * COUNTER_COLUMNS);
    temp_storage->staging.keys[PADDED(rank)] = tile->keys[k];
  }
}
#endif

// Orders the tile by digit in local memory, then writes each digit's keys as one contiguous run.
INLINE void scatter_tile(KeyValuePointers source, uint count, Tile* tile,
                         KeyValuePointers destination, uint shift, global uint* reserved_counts,
                         local PartitionTempStorage* temp_storage) {
  UNROLLED for (uint k = 0; k < QUADS_PER_THREAD; ++k)
      temp_storage->ranking.quads[k * THREADS + LOCAL_ID] = 0;
#ifdef HAS_VALUES
  Value values[PARTITION_ITEMS_PER_THREAD];
  FOR_EACH_TILE_KEY (k, i, count) values[k] = (source.values + local_id)[k * THREADS];
#endif
  SYNC_THREADS();
  stage_keys(tile, count, shift, temp_storage);
  FOR_EACH_DIGIT (d) {
    const uint size = temp_storage->starts[d + 1] - temp_storage->starts[d];
    temp_storage->offsets[d] =
        temp_storage->next[d] - temp_storage->starts[d] +
        (RESERVES_AT_SCATTER && size > 0 ? atomic_add(&reserved_counts[d], size) : 0);
  }
  SYNC_THREADS();
  uint digits[PARTITION_ITEMS_PER_THREAD / 4] = {0};
  FOR_EACH_TILE_KEY (k, i, count) {
    const Key key = temp_storage->staging.keys[STRIPED_INDEX(PADDED, local_id, k)];
    const uint digit = extract_digit(key, shift);
    destination.keys[temp_storage->offsets[digit] + i] = key;
    digits[k / 4] |= digit << k % 4 * 8;
  }
#ifdef HAS_VALUES
  UNROLLED for (uint k = 0; k < PARTITION_ITEMS_PER_THREAD / 4; ++k) digits[k] =
      force_rematerialization(digits[k]);
  SCATTER_TO_STAGING(values, values)
  SYNC_THREADS();
  FOR_EACH_TILE_KEY (k, i, count) {
    const uint digit = (digits[k / 4] >> k % 4 * 8) % RADIX_DIGITS;
    destination.values[temp_storage->offsets[digit] + i] =
        temp_storage->staging.values[STRIPED_INDEX(PADDED, local_id, k)];
  }
#endif
}

INLINE void scatter_chunk(KeyValuePointers source, uint count, Tile* tile,
                          KeyValuePointers destination, uint shift, global uint* reserved_counts,
                          local PartitionTempStorage* temp_storage) {
  DISPATCH_FULL_OR_PARTIAL(
      count, scatter_tile(source, size, tile, destination, shift, reserved_counts, temp_storage))
}

#endif  // CLBENCH_SORT_PARTITION_GPU_CL
