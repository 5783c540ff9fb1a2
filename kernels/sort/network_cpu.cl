// Bitonic sorting network on 16-lane vectors of bit-ordered keys, in a CPU's caches. Its time does
// not depend on the data. Positions past the end hold the maximum key, which never moves.
//
// Host macros:
//   SIMD_WIDTH, STABLE: this file is empty if either is 1

#if !defined(CLBENCH_SORT_NETWORK_CPU_CL) && SIMD_WIDTH > 1 && !STABLE
#define CLBENCH_SORT_NETWORK_CPU_CL

#include "common/lanes.cl"
#include "sort/keys.cl"

typedef LANES(KEY) KeyLanes;
#define LANE_IDS ((KeyLanes)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define MAX_STAGES_PER_PASS 3  // limited by the number of vector registers
#define REGISTER_VECTORS (1 << MAX_STAGES_PER_PASS)

INLINE void compare_swap(KeyLanes* a, KeyLanes* b) {
  const KeyLanes first = *a < *b ? *a : *b;
  *b = *a < *b ? *b : *a;
  *a = first;
}

// Loops are unrolled before their functions are inlined, so their bounds must be constants.
#define FOR_EACH_VECTOR(k, size) UNROLLED for (int k = 0; k < REGISTER_VECTORS; ++k) if (k < (size))

// Compares each lane with the lane that the swizzle `partners` selects; the lane whose id has `bit`
// set gets the larger key. One stage runs on all vectors before the next, which hides its latency.
#define COMPARE_SWAP_LANES(partners, bit)      \
  FOR_EACH_VECTOR (k, size) {                  \
    KeyLanes low = x[k], high = x[k].partners; \
    compare_swap(&low, &high);                 \
    x[k] = (LANE_IDS & bit) == 0 ? low : high; \
  }
#define SWIZZLE_XOR_1 s1032547698badcfe
#define SWIZZLE_XOR_2 s23016745ab89efcd
#define SWIZZLE_REVERSE sfedcba9876543210

INLINE void sort_lanes(KeyLanes* x, int size) {
  COMPARE_SWAP_LANES(SWIZZLE_XOR_1, 1)
  COMPARE_SWAP_LANES(s32107654ba98fedc, 2)
  COMPARE_SWAP_LANES(SWIZZLE_XOR_1, 1)
  COMPARE_SWAP_LANES(s76543210fedcba98, 4)
  COMPARE_SWAP_LANES(SWIZZLE_XOR_2, 2)
  COMPARE_SWAP_LANES(SWIZZLE_XOR_1, 1)
  COMPARE_SWAP_LANES(SWIZZLE_REVERSE, 8)
  COMPARE_SWAP_LANES(s45670123cdef89ab, 4)
  COMPARE_SWAP_LANES(SWIZZLE_XOR_2, 2)
  COMPARE_SWAP_LANES(SWIZZLE_XOR_1, 1)
}

// The first stage of a bitonic merge, which compares the lower run with the reversed upper run. The
// lanes of `*high` stay reversed, which does not affect the later stages.
INLINE void compare_swap_reversed(KeyLanes* low, KeyLanes* high) {
  *high = (*high).SWIZZLE_REVERSE;
  compare_swap(low, high);
}

INLINE void merge_vectors(KeyLanes* x, int size, int stages) {
  UNROLLED for (int stage = MAX_STAGES_PER_PASS - 1; stage >= 0; --stage) {
    FOR_EACH_VECTOR (k, size)
      if (stage < stages && (k >> stage) % 2 == 0) compare_swap(&x[k], &x[k + (1 << stage)]);
  }
}

// The last four stages of a merge. Each interleaving of two vectors moves the next stage's partners
// into the same lane, and the fifth restores the layout.
INLINE void merge_lanes(KeyLanes* x, int size) {
  UNROLLED for (int interleave = 0; interleave < 5; ++interleave) {
    if (interleave > 0) merge_vectors(x, size, 1);
    FOR_EACH_VECTOR (k, size / 2) {
      const KeyLanes a = x[2 * k], b = x[2 * k + 1];
      x[2 * k] = ((KeyLanes)(a.lo, b.lo)).s08192a3b4c5d6e7f;
      x[2 * k + 1] = ((KeyLanes)(a.hi, b.hi)).s08192a3b4c5d6e7f;
    }
  }
}

// Sorts each run of 2^levels vectors.
INLINE void sort_runs(KeyLanes* x, int size, int levels) {
  sort_lanes(x, size);
  UNROLLED for (int level = 0; level < MAX_STAGES_PER_PASS; ++level) {
    if (level >= levels) break;
    FOR_EACH_VECTOR (k, size)
      if ((k >> level) % 2 == 0) compare_swap_reversed(&x[k], &x[k ^ ((2 << level) - 1)]);
    merge_vectors(x, size, level);
    merge_lanes(x, size);
  }
}

// The vectors of a segment. Vector `count` holds maximum keys, and represents every index past the
// end.
typedef struct {
  global KeyLanes* data;
  size_t count;
} VectorArray;

// One vector of padding after every 64 keeps partners from mapping to the same cache set.
INLINE global KeyLanes* get_vector_address(VectorArray v, size_t i) {
  i = min(i, v.count);
  return v.data + i + i / 64;
}
#define VECTOR_AT(v, i) (*get_vector_address(v, i))

// Sorts 2^levels vectors from `first` on.
INLINE void sort_in_registers(VectorArray v, size_t first, int levels) {
  KeyLanes x[REGISTER_VECTORS];
  const int size = 1 << levels;
  FOR_EACH_VECTOR (k, size) x[k] = VECTOR_AT(v, first + k);
  sort_runs(x, size, levels);
  FOR_EACH_VECTOR (k, size) VECTOR_AT(v, first + k) = x[k];
}

// Runs `stages` merge stages in one pass over memory. The partners of the last of them are `step`
// vectors apart.
INLINE void run_merge_pass(VectorArray v, size_t step, int stages, bool reverses, bool is_last) {
  const int size = 1 << stages;
  for (size_t first = 0; first < v.count; first += step * size) {
    for (size_t i = 0; i < step; ++i) {
      KeyLanes x[REGISTER_VECTORS];
#define VECTOR_INDEX(k) (first + k * step + (reverses && k >= size / 2 ? step - 1 - i : i))
      FOR_EACH_VECTOR (k, size) x[k] = VECTOR_AT(v, VECTOR_INDEX(k));
      FOR_EACH_VECTOR (k, reverses ? size / 2 : 0) compare_swap_reversed(&x[k], &x[size - 1 - k]);
      merge_vectors(x, size, stages - reverses);
      if (is_last) merge_lanes(x, size);
      FOR_EACH_VECTOR (k, size) VECTOR_AT(v, VECTOR_INDEX(k)) = x[k];
    }
  }
}

// Sorts `v`, and prefetches the output `target` and `next`, the likely next segment.
INLINE void sort_vectors(VectorArray v, global const Key* target, global const Key* next) {
  if (v.count == 1) return sort_in_registers(v, 0, 0);
  if (v.count == 2) return sort_in_registers(v, 0, 1);
  if (v.count <= 4) return sort_in_registers(v, 0, 2);
  for (size_t first = 0; first < v.count; first += REGISTER_VECTORS) {
    for (size_t k = 0; k < REGISTER_VECTORS * SIMD_WIDTH; k += 64 / sizeof(Key)) {
      PREFETCH(target + first * SIMD_WIDTH + k);
      PREFETCH(next + first * SIMD_WIDTH + k);
    }
    sort_in_registers(v, first, MAX_STAGES_PER_PASS);
  }
  for (int level = MAX_STAGES_PER_PASS; (size_t)1 << level < v.count; ++level) {
    size_t step = (size_t)1 << level / MAX_STAGES_PER_PASS * MAX_STAGES_PER_PASS;
    if (level % MAX_STAGES_PER_PASS == 0) run_merge_pass(v, step, 1, true, false);
    if (level % MAX_STAGES_PER_PASS == 1) run_merge_pass(v, step, 2, true, false);
    if (level % MAX_STAGES_PER_PASS == 2) run_merge_pass(v, step, 3, true, false);
    while ((step /= REGISTER_VECTORS) > 1)
      run_merge_pass(v, step, MAX_STAGES_PER_PASS, false, false);
    run_merge_pass(v, 1, MAX_STAGES_PER_PASS, false, true);
  }
}

// `workspace` holds 2 * `count` keys, and at least three vectors.
static void sort_by_network(global const Key* source, uint count, global Key* destination,
                            global Key* workspace) {
  const VectorArray v = {(global KeyLanes*)workspace,
                         ((size_t)count + SIMD_WIDTH - 1) / SIMD_WIDTH};
  const size_t full_vectors = count / SIMD_WIDTH;

  global Key* tail = (global Key*)get_vector_address(v, full_vectors);
  const uint tail_count = count % SIMD_WIDTH;
  VECTOR_AT(v, full_vectors) = VECTOR_AT(v, v.count) = ~(Key)0;
  for (uint k = 0; k < tail_count; ++k)
    tail[k] = to_bit_ordered(source[full_vectors * SIMD_WIDTH + k]);
  for (size_t k = 0; k < full_vectors; ++k) VECTOR_AT(v, k) = TO_BIT_ORDERED(vload16(k, source));
  sort_vectors(v, destination, source + count);
  for (size_t k = 0; k < full_vectors; ++k)
    vstore16(FROM_BIT_ORDERED(VECTOR_AT(v, k)), k, destination);
  for (uint k = 0; k < tail_count; ++k)
    destination[full_vectors * SIMD_WIDTH + k] = from_bit_ordered(tail[k]);
}

#endif  // CLBENCH_SORT_NETWORK_CPU_CL
