// Single-pass scan with decoupled look-back (Merrill and Garland). Each work-group publishes the
// aggregate of its tile, and computes its exclusive prefix from the states of the preceding tiles.
// OpenCL does not guarantee forward progress between work-groups, so after MAX_SPIN_COUNT polls a
// work-group computes a missing aggregate itself.
//
// Host macros:
//   IN, IN_WORD: the element type, and the type of its loads and stores
//   VECTOR_LENGTH, VECTORS_PER_THREAD: elements per vector, and vectors per work-item
//   INCLUSIVE: 1 for an inclusive scan, 0 for an exclusive scan
//   LOOKBACK_WINDOW: tiles inspected per look-back step, at most THREADS
//   MAX_SPIN_COUNT: polls of one tile state before the fallback
//   COMPUTE_UNITS (CPU form): the prefetch distance, in tiles
//   THREADS, ACCUMULATOR, SCAN_OP and SCAN_IDENTITY, for common/group_scan.cl

#ifndef CLBENCH_SCAN_CL
#define CLBENCH_SCAN_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "common/nvidia.cl"

DECLARE_VECTOR(Elements, IN, IN_WORD, VECTOR_LENGTH)
#define TILE_VECTORS (THREADS * VECTORS_PER_THREAD)

// A tile state is four words, each with the status and 16 bits of the value. A torn read has
// different statuses in its words, and counts as TILE_INVALID.
enum TileStatus { TILE_INVALID, TILE_PARTIAL, TILE_INCLUSIVE };

INLINE void set_tile_state(global uint* tile_states, uint tile, enum TileStatus status,
                           Accumulator value) {
  AccumulatorWords bits = {.words = {0, 0}};
  bits.value = value;
  const uint low = bits.words[0], high = bits.words[1];
  store_relaxed(tile_states + 4 * (size_t)tile,
                (uint4)(low & 0xFFFF, low >> 16, high & 0xFFFF, high >> 16) | (uint)status << 16);
}

INLINE enum TileStatus wait_for_valid_tile(global uint* tile_states, uint tile,
                                           Accumulator* value) {
  for (uint spin_count = 0; spin_count < MAX_SPIN_COUNT; ++spin_count) {
    const uint4 w = load_relaxed(tile_states + 4 * (size_t)tile);
    const uint status = (w.x & w.y & w.z & w.w) >> 16;
    if (status == TILE_INVALID) continue;
    const AccumulatorWords bits = {
        .words = {(w.x & 0xFFFF) | w.y << 16, (w.z & 0xFFFF) | w.w << 16}};
    *value = bits.value;
    return status;
  }
  return TILE_INVALID;
}

typedef LANES(ACCUMULATOR) AccumulatorLanes;

INLINE AccumulatorLanes accumulate_vector(AccumulatorLanes aggregate, Elements vector) {
  UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k) aggregate =
      aggregate SCAN_OP CONVERT(ACCUMULATOR, vector.lanes[k]);
  return aggregate;
}

// `identity` is SCAN_IDENTITY, as a run-time value: shifting in a constant 0 compiles to an
// instruction that is slow on AMD CPUs.
#if SIMD_WIDTH == 1
INLINE Accumulator get_last_lane(AccumulatorLanes x) { return x; }
INLINE AccumulatorLanes shift_lanes_up(AccumulatorLanes x, AccumulatorLanes identity) {
  return SCAN_IDENTITY;
}
INLINE AccumulatorLanes scan_lanes(AccumulatorLanes x, AccumulatorLanes identity) { return x; }
#else
INLINE Accumulator get_last_lane(AccumulatorLanes x) { return x.sf; }
INLINE AccumulatorLanes shift_lanes_up(AccumulatorLanes x, AccumulatorLanes identity) {
  return (AccumulatorLanes)(identity.sf, x.lo, x.s89ab, x.scde);
}
INLINE AccumulatorLanes scan_lanes(AccumulatorLanes x, AccumulatorLanes identity) {
  x = x SCAN_OP shift_lanes_up(x, identity);
  x = x SCAN_OP(AccumulatorLanes)(identity.sef, x.lo, x.s89ab, x.scd);
  x = x SCAN_OP(AccumulatorLanes)(identity.hi.hi, x.lo, x.s89ab);
  return x SCAN_OP(AccumulatorLanes)(identity.hi, x.lo);
}
#endif

INLINE Elements scan_vector(Elements vector, Accumulator* carry, AccumulatorLanes identity) {
  UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k) {
    const AccumulatorLanes inclusive = scan_lanes(CONVERT(ACCUMULATOR, vector.lanes[k]), identity);
    vector.lanes[k] =
        CONVERT(IN, *carry SCAN_OP(INCLUSIVE ? inclusive : shift_lanes_up(inclusive, identity)));
    *carry = *carry SCAN_OP get_last_lane(inclusive);
  }
  return vector;
}

INLINE size_t get_tile_end(uint tile, ulong n) {
  return min((ulong)(tile + 1) * TILE_VECTORS, (n - 1) / VECTOR_LENGTH + 1);
}

// Returns the aggregate of this work-item's vectors of `tile`.
INLINE Accumulator reduce_tile_items(global const IN* a, ulong n, uint tile) {
  AccumulatorLanes aggregate = SCAN_IDENTITY;
  for (size_t i = (size_t)tile * TILE_VECTORS + LOCAL_ID; i < get_tile_end(tile, n); i += THREADS) {
    aggregate = accumulate_vector(aggregate, load_Elements(a, i, n, SCAN_IDENTITY));
  }
  return get_last_lane(scan_lanes(aggregate, SCAN_IDENTITY));
}

typedef struct {
  ScanTempStorage scan;
  // 2 * the distance to the nearest tile that is not TILE_PARTIAL, plus 1 if that tile is
  // TILE_INVALID.
  uint stop_code;
  // is TILE_INVALID
} LookbackTempStorage;

// Returns the exclusive prefix of `tile`. Work-item t inspects the state t + 1 tiles back.
INLINE Accumulator compute_tile_prefix(global const IN* a, ulong n, global uint* tile_states,
                                       uint tile, local LookbackTempStorage* temp_storage) {
  Accumulator exclusive_prefix = SCAN_IDENTITY;
  bool is_timed_out = false;
  for (uint remaining_tiles = tile; remaining_tiles > 0;) {
    const uint window = is_timed_out ? 1 : min(remaining_tiles, (uint)LOOKBACK_WINDOW);
    Accumulator value = SCAN_IDENTITY;
    if (LOCAL_ID == 0) temp_storage->stop_code = 2 * window;
    // PoCL 5's compiler aborts if these two are the branches of one condition.
    if (is_timed_out) value = reduce_tile_items(a, n, remaining_tiles - 1);
    SYNC_THREADS();
    if (!is_timed_out && LOCAL_ID < window) {
      const enum TileStatus status =
          wait_for_valid_tile(tile_states, remaining_tiles - 1 - LOCAL_ID, &value);
      if (status != TILE_PARTIAL)
        atomic_min(&temp_storage->stop_code, 2 * LOCAL_ID + (status == TILE_INVALID));
    }
    SYNC_THREADS();
    const uint stop_code = temp_storage->stop_code;
    Accumulator aggregate;
    group_exclusive_scan(is_timed_out || 2 * LOCAL_ID <= stop_code ? value : SCAN_IDENTITY,
                         &temp_storage->scan, &aggregate);
    exclusive_prefix = aggregate SCAN_OP exclusive_prefix;
    is_timed_out = stop_code % 2 == 1;
    remaining_tiles = stop_code < 2 * window && !is_timed_out ? 0 : remaining_tiles - stop_code / 2;
  }
  return exclusive_prefix;
}

// `state` must be zeroed. state[0] is the CPU form's tile counter, and the tile states start at
// state[4].
GROUP_KERNEL scan(global const IN* restrict a, global IN* restrict out, ulong n,
                  global uint* state) {
  local LookbackTempStorage temp_storage;
  global uint* tile_states = state + 4;
#if THREADS == 1
  // A CPU's threads start at distant work-group ids, so tiles are assigned in order by an atomic
  // counter. The second read of the tile hits the cache.
  const uint tile = atomic_inc(state);
  const Accumulator thread_aggregate = reduce_tile_items(a, n, tile);
#else
  // `staging` transposes from a striped to a blocked arrangement. An odd VECTORS_PER_THREAD avoids
  // bank conflicts.
  local Elements staging[TILE_VECTORS];
  const uint tile = get_group_id(0);
  Elements loaded[VECTORS_PER_THREAD];
  UNROLLED for (uint k = 0; k < VECTORS_PER_THREAD; ++k) loaded[k] =
      load_Elements(a, (size_t)tile * TILE_VECTORS + k * THREADS + LOCAL_ID, n, SCAN_IDENTITY);
  UNROLLED for (uint k = 0; k < VECTORS_PER_THREAD; ++k) staging[k * THREADS + LOCAL_ID].words[0] =
      loaded[k].words[0];
  SYNC_THREADS();
  Accumulator thread_aggregate = SCAN_IDENTITY;
  UNROLLED for (uint k = 0; k < VECTORS_PER_THREAD; ++k) thread_aggregate = accumulate_vector(
      thread_aggregate, (Elements){staging[LOCAL_ID * VECTORS_PER_THREAD + k].words[0]});
#endif
  Accumulator aggregate;
  Accumulator carry = group_exclusive_scan(thread_aggregate, &temp_storage.scan, &aggregate);
  if (LOCAL_ID == 0) set_tile_state(tile_states, tile, TILE_PARTIAL, aggregate);
  const Accumulator exclusive_prefix = compute_tile_prefix(a, n, tile_states, tile, &temp_storage);
  if (LOCAL_ID == 0)
    set_tile_state(tile_states, tile, TILE_INCLUSIVE, exclusive_prefix SCAN_OP aggregate);
  carry = exclusive_prefix SCAN_OP carry;
#if THREADS == 1
  const volatile AccumulatorLanes opaque_identity = SCAN_IDENTITY;
  const AccumulatorLanes identity = opaque_identity;
  for (size_t i = (size_t)tile * TILE_VECTORS; i < get_tile_end(tile, n); ++i) {
    // Prefetch the tile that this core is likely to process next.
    for (size_t k = 0; k < VECTOR_LENGTH; k += 64 / sizeof(IN))
      PREFETCH(a + (i + COMPUTE_UNITS * TILE_VECTORS) * VECTOR_LENGTH + k);
    store_Elements(scan_vector(load_Elements(a, i, n, SCAN_IDENTITY), &carry, identity), out, i, n);
  }
#else
  UNROLLED for (uint k = 0; k < VECTORS_PER_THREAD; ++k) {
    local IN_WORD* word = staging[LOCAL_ID * VECTORS_PER_THREAD + k].words;
    *word = scan_vector((Elements){*word}, &carry, SCAN_IDENTITY).words[0];
  }
  SYNC_THREADS();
  UNROLLED for (uint k = 0; k < VECTORS_PER_THREAD; ++k) {
    store_Elements((Elements){staging[k * THREADS + LOCAL_ID].words[0]}, out,
                   (size_t)tile * TILE_VECTORS + k * THREADS + LOCAL_ID, n);
  }
#endif
}

#endif  // CLBENCH_SCAN_CL
