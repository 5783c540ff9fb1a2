// Stable sort_segment in a CPU's caches. Up to three counting-sort passes order the keys by enough
// leading bits to leave few ties. Each unsorted run of ties is then sorted by insertion, or in the
// same way again.
//
// Host macros:
//   SIMD_WIDTH, STABLE: this file is empty if SIMD_WIDTH is 1 or STABLE is 0

#if !defined(CLBENCH_SORT_BLOCK_SORT_CPU_STABLE_CL) && SIMD_WIDTH > 1 && STABLE
#define CLBENCH_SORT_BLOCK_SORT_CPU_STABLE_CL

#include "common/lanes.cl"
#include "sort/keys.cl"

#define MAX_PASSES 3
#define DIGIT_BITS 12  // at most
#define EXTRA_BITS 5   // sorted in addition to the bits that distinguish evenly spaced keys
#define MAX_INSERTION_SORT_KEYS 24

typedef uint BlockSortTempStorage;

INLINE void insertion_sort(KeyValuePointers source, uint count, KeyValuePointers destination) {
  for (uint i = 0; i < count; ++i) {
    const Key key = source.keys[i];
    WITH_VALUES(const Value value = source.values[i];)
    uint index = i;
    for (; index > 0 && to_bit_ordered(key) < to_bit_ordered(destination.keys[index - 1]); --index)
      move_element(destination, index - 1, destination, index);
    destination.keys[index] = key;
    WITH_VALUES(destination.values[index] = value;)
  }
}

// The keys before index `end` are sorted by (to_bit_ordered(key) - low) >> shift.
typedef struct {
  Key low;
  uint shift, end;
} SortedPrefix;

INLINE Key extract_leading_bits(Key key, SortedPrefix sorted_prefix) {
  return (to_bit_ordered(key) - sorted_prefix.low) >> sorted_prefix.shift;
}

INLINE void run_counting_passes(KeyValuePointers source, uint count, KeyValuePointers destination,
                                KeyValuePointers workspace, SortedPrefix sorted_prefix, int passes,
                                uint bits) {
  uint histograms[MAX_PASSES][(1 << DIGIT_BITS) + 16];
  const uint mask = (1 << bits) - 1;
  for (int p = 0; p < passes; ++p) {
    for (uint d = 0; d <= mask; ++d) histograms[p][d] = 0;
  }
  _Pragma("unroll 4") for (size_t i = 0; i < count; ++i) {
    const Key leading_bits = extract_leading_bits(source.keys[i], sorted_prefix);
    UNROLLED for (int p = 0; p < passes; ++p)++ histograms[p][(leading_bits >> p * bits) & mask];
  }
  uint sums[MAX_PASSES] = {0};
  for (uint d = 0; d <= mask; ++d) {
    UNROLLED for (int p = 0; p < passes; ++p) {
      const uint size = histograms[p][d];
      histograms[p][d] = sums[p];
      sums[p] += size;
    }
  }
  UNROLLED for (int p = 0; p < passes; ++p) {
    const KeyValuePointers target = p == passes - 1 && source.keys != destination.keys
                                        ? destination
                                        : advance_pointers(workspace, p * count);
    const SortedPrefix digit = {sorted_prefix.low, sorted_prefix.shift + p * bits};
    _Pragma("unroll 4") for (size_t i = 0; i < count; ++i) {
      const Key key = source.keys[i];
      const uint index = histograms[p][extract_leading_bits(key, digit) & mask]++;
      target.keys[index] = key;
      WITH_VALUES(target.values[index] = source.values[i];)
    }
    source = target;
  }
  for (uint i = 0; source.keys != destination.keys && i < count; ++i)
    move_element(source, i, destination, i);
}

static SortedPrefix sort_by_leading_bits(KeyValuePointers source, uint count,
                                         KeyValuePointers destination, KeyValuePointers workspace) {
  if (count <= MAX_INSERTION_SORT_KEYS) {
    insertion_sort(source, count, destination);
    return (SortedPrefix){0};
  }
  Key low, high;
  find_key_range(source.keys, count, &low, &high);
  for (size_t i = 0; i < count; i += 64 / sizeof(Key)) {
    PREFETCH(destination.keys + i);
    WITH_VALUES(PREFETCH(destination.values + i);)
  }
  // Each pass also clears and scans its histogram, so the histogram must not be much longer than
  // `count`.
  const uint range_bits = get_bit_width(high - low),
             max_digit_bits = min(get_bit_width(count), (uint)DIGIT_BITS);
  const uint required_bits = min(range_bits, get_bit_width(count) + EXTRA_BITS);
  const uint passes =
      clamp((required_bits + max_digit_bits - 1) / max_digit_bits, 1u, (uint)MAX_PASSES);
  const uint sorted_bits = range_bits <= min(passes * max_digit_bits, required_bits + 4)
                               ? range_bits
                               : min(required_bits, passes * max_digit_bits);
  const uint bits = (sorted_bits + passes - 1) / passes;
  const SortedPrefix sorted_prefix = {low, range_bits - min(range_bits, passes * bits)};
  if (passes == 1)
    run_counting_passes(source, count, destination, workspace, sorted_prefix, 1, bits);
  if (passes == 2)
    run_counting_passes(source, count, destination, workspace, sorted_prefix, 2, bits);
  if (passes == 3)
    run_counting_passes(source, count, destination, workspace, sorted_prefix, 3, bits);
  return sorted_prefix;
}

// Returns the first index from `i` whose key is less than its predecessor, or `end`.
INLINE uint find_next_descent(global const Key* keys, uint i, uint end) {
  for (; i + SIMD_WIDTH <= end; i += SIMD_WIDTH) {
    uint found = 0;
    UNROLLED for (uint k = 0; k < SIMD_WIDTH; ++k) found |=
        (uint)(to_bit_ordered(keys[(size_t)i + k]) < to_bit_ordered(keys[(size_t)i + k - 1])) << k;
    if (found != 0) return i + 31 - clz(found & -found);
  }
  while (i < end && to_bit_ordered(keys[i]) >= to_bit_ordered(keys[i - 1])) ++i;
  return i;
}

// `source` and `destination` may be equal. `workspace` holds 2 * `count` elements.
INLINE void sort_segment(KeyValuePointers source, uint count, KeyValuePointers destination,
                         KeyValuePointers workspace, local BlockSortTempStorage* temp_storage) {
  // An explicit recursion stack. Each level sorts a run of ties by at least 10 more bits.
  SortedPrefix stack[KEY_BITS / 10 + 2];
  int depth = 0;
  stack[0] = sort_by_leading_bits(source, count, destination, workspace);
  stack[0].end = count;
  for (uint i = 1; depth >= 0;) {
    const SortedPrefix sorted_prefix = stack[depth];
    i = sorted_prefix.shift == 0 ? sorted_prefix.end
                                 : find_next_descent(destination.keys, i, sorted_prefix.end);
    if (i >= sorted_prefix.end) {
      --depth;
      continue;
    }
    const Key leading_bits = extract_leading_bits(destination.keys[i], sorted_prefix);
    uint begin = i - 1, end = i + 1;
    while (begin > 0 &&
           extract_leading_bits(destination.keys[begin - 1], sorted_prefix) == leading_bits &&
           to_bit_ordered(destination.keys[begin - 1]) >= sorted_prefix.low)
      --begin;
    while (end < sorted_prefix.end &&
           extract_leading_bits(destination.keys[end], sorted_prefix) == leading_bits)
      ++end;
    const KeyValuePointers run = advance_pointers(destination, begin);
    if (end - begin <= MAX_INSERTION_SORT_KEYS) {
      insertion_sort(run, end - begin, run);
      i = end;
      continue;
    }
    stack[++depth] = sort_by_leading_bits(run, end - begin, run, workspace);
    stack[depth].end = end;
    i = begin + 1;
  }
}

#endif  // CLBENCH_SORT_BLOCK_SORT_CPU_STABLE_CL
