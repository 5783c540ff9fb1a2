// Builds the histogram of the first two digits of one long array in a single read, which replaces
// build_histogram in levels 0 and 1 of partition.cl. Each work-group keeps a 16-bit counter for
// each of the 65536 digit pairs in 128 KiB of local memory. GPU form only.
//
// Host macros:
//   HISTOGRAM_THREADS: the work-group size
//   KEY_WORD: the type of a 16-byte load of keys

#ifndef CLBENCH_SORT_TWO_DIGIT_HISTOGRAM_CL
#define CLBENCH_SORT_TWO_DIGIT_HISTOGRAM_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "sort/keys.cl"
#include "sort/partition.cl"

#define VECTOR_LENGTH (16 / (uint)sizeof(Key))
DECLARE_VECTOR(Keys, KEY, KEY_WORD, VECTOR_LENGTH)
#define HISTOGRAM_VECTORS_PER_THREAD 4
#define DIGIT_PAIRS (RADIX_DIGITS * RADIX_DIGITS)
#define COUNTER_MODULUS 0x10000u

typedef struct {
  local uint* counters;
  global uint* pair_counts;
  global Segment* segment;
} PairHistogram;

INLINE uint extract_digit_pair(Key key) { return (uint)(to_bit_ordered(key) >> (KEY_BITS - 16)); }

INLINE void add_to_global_counts(PairHistogram counts, uint pair, uint amount) {
  atomic_add(&counts.pair_counts[pair], amount);
  atomic_add(&counts.segment->histogram[pair / RADIX_DIGITS], amount);
}

// A word holds two counters. The work-item that overflows one adds the excess to the global counts,
// and corrects for the carry from the low counter into the high one.
INLINE void count_pair(PairHistogram counts, uint pair, uint amount) {
  const uint shift = pair % 2 * 16, old = atomic_add(&counts.counters[pair / 2], amount << shift);
  if ((old >> shift) % COUNTER_MODULUS + amount < COUNTER_MODULUS) return;
  add_to_global_counts(counts, pair, COUNTER_MODULUS);
  if (shift == 0)
    add_to_global_counts(counts, pair + 1,
                         old / COUNTER_MODULUS == COUNTER_MODULUS - 1 ? COUNTER_MODULUS - 1 : ~0u);
}

SIZED_KERNEL(HISTOGRAM_THREADS)
build_two_digit_histogram(BUFFER_PARAMETERS, QUEUE_PARAMETERS, global uint* pair_counts, uint n) {
  local uint counters[DIGIT_PAIRS / 2];
  local uint differing_bits[2];
  const PairHistogram counts = {counters, pair_counts, GET_SEGMENT(0, 0)};
  const uint local_id = get_local_id(0),
             tile = HISTOGRAM_THREADS * HISTOGRAM_VECTORS_PER_THREAD * VECTOR_LENGTH;
  for (uint k = local_id; k < DIGIT_PAIRS / 2; k += HISTOGRAM_THREADS) counters[k] = 0;
  if (local_id == 0) differing_bits[0] = differing_bits[1] = 0;
  SYNC_THREADS();

  const Key first = to_bit_ordered(keys[0]);
  const uint first_vector = local_id / 32 * 32 * HISTOGRAM_VECTORS_PER_THREAD +
                            local_id % 32;  // a warp loads consecutive vectors
  Key thread_bits = 0;
  for (uint t = get_group_id(0); t < n / tile; t += get_num_groups(0)) {
    Keys vectors[HISTOGRAM_VECTORS_PER_THREAD];
    UNROLLED for (uint b = 0; b < HISTOGRAM_VECTORS_PER_THREAD; ++b) {
      vectors[b].words[0] = ((global const KEY_WORD*)(keys + t * tile))[first_vector + b * 32];
    }
    // Atomics on one counter serialize, so keys with the first key's digit pair, which is likely to
    // be frequent, are counted in a register.
    const uint common = extract_digit_pair(vectors[0].scalars[0]);
    uint common_count = 0;
    UNROLLED for (uint k = 0; k < HISTOGRAM_VECTORS_PER_THREAD * VECTOR_LENGTH; ++k) {
      const Key key = vectors[k / VECTOR_LENGTH].scalars[k % VECTOR_LENGTH];
      thread_bits |= to_bit_ordered(key) ^ first;
      common_count += extract_digit_pair(key) == common;
      if (extract_digit_pair(key) != common) count_pair(counts, extract_digit_pair(key), 1);
    }
    count_pair(counts, common, common_count);
  }
  for (uint i = n / tile * tile + get_global_id(0); i < n; i += get_global_size(0)) {
    thread_bits |= to_bit_ordered(keys[i]) ^ first;
    count_pair(counts, extract_digit_pair(keys[i]), 1);
  }
  accumulate_differing_bits(thread_bits, differing_bits);
  SYNC_THREADS();

  for (uint pair = local_id; pair < DIGIT_PAIRS; pair += HISTOGRAM_THREADS) {
    const uint count = (counters[pair / 2] >> pair % 2 * 16) % COUNTER_MODULUS;
    if (count > 0) atomic_add(&pair_counts[pair], count);
  }
  for (uint d = local_id; d < RADIX_DIGITS; d += HISTOGRAM_THREADS) {
    uint total = 0;
    for (uint k = 0; k < RADIX_DIGITS / 2; ++k) {
      const uint packed =
          counters[d * (RADIX_DIGITS / 2) + (k + d) % (RADIX_DIGITS / 2)];  // avoids bank conflicts
      total += packed % COUNTER_MODULUS + packed / COUNTER_MODULUS;
    }
    atomic_add(&counts.segment->histogram[d], total);
  }
  if (local_id == 0) publish_differing_bits(differing_bits, counts.segment);
  if (get_global_id(0) == 0) counts.segment->first_ordered_key = first;
}

// Copies the histogram of a level-1 segment from `pair_counts`, if the segment has more than one
// digit. The differing bits of the whole array serve as the segment's. Work-item d copies digit d.
SIZED_KERNEL(RADIX_DIGITS)
copy_precounted_histograms(BUFFER_PARAMETERS, QUEUE_PARAMETERS, global const uint* pair_counts) {
  const uint shift = KEY_BITS - 16, d = get_local_id(0);
  if (get_group_id(0) >= queue_counters->segments[1]) return;
  global Segment* segment = GET_SEGMENT(1, get_group_id(0));
  const Key lower_bits = get_differing_bits(GET_SEGMENT(0, 0)) << 8 >> 8;
  const uint pair = extract_digit_pair(GET_POINTERS(segment->source).keys[segment->begin]);
  if (segment->shift != shift || lower_bits >> shift << shift == lower_bits ||
      pair_counts[pair] == segment->count)
    return;
  segment->histogram[d] = pair_counts[pair / RADIX_DIGITS * RADIX_DIGITS + d];
  if (d > 0) return;
  segment->differing_bits[0] = lower_bits;
  segment->differing_bits[1] = (ulong)lower_bits >> 32;
  segment->is_counted = 1;
  atomic_inc(&queue_counters->precounted_segments);
}

#endif  // CLBENCH_SORT_TWO_DIGIT_HISTOGRAM_CL
