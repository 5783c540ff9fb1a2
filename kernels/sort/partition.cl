// Most-significant-digit (MSD) radix partition. Each level builds a histogram of one 8-bit digit
// for every segment, and scatters its keys. It enqueues the resulting ranges on the device: long
// ones as segments of the next level, and short ones for block_sort.cl. No work-group waits for
// another.
//
// Host macros:
//   THREADS: the work-group size
//   MAX_SMALL_SEGMENT: the longest range that block_sort.cl can sort
//   MAX_COALESCED_SEGMENT: adjacent short ranges are joined up to this length
//   SEGMENT_WORDS, SMALL_SEGMENT_WORDS, QUEUE_COUNTERS_WORDS: the struct sizes that the host
//     allocates, in 32-bit words

#ifndef CLBENCH_SORT_PARTITION_CL
#define CLBENCH_SORT_PARTITION_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "sort/keys.cl"
#include "sort/partition_cpu.cl"
#include "sort/partition_gpu.cl"

// A range of more than MAX_SMALL_SEGMENT keys, which are equal in all bits above the digit at
// `shift`.
typedef struct {
  uint histogram[RADIX_DIGITS], reserved_counts[RADIX_DIGITS];
  ulong first_ordered_key;
  uint differing_bits[2];  // the bits in which any key differs from first_ordered_key
  uint begin, count, source, shift, first_chunk, is_counted, unused[2];
} Segment;

// The host's sizes are in src/workloads/sort/steps.cpp.
STATIC_ASSERT(sizeof(Segment) == 4 * SEGMENT_WORDS, segment_size_must_match_host);
STATIC_ASSERT(sizeof(SmallSegment) == 4 * SMALL_SEGMENT_WORDS, small_segment_size_must_match_host);
STATIC_ASSERT(sizeof(WorkQueueCounters) == 4 * QUEUE_COUNTERS_WORDS, counters_size_must_match_host);

// A segment is divided into chunks, and a work-group processes one chunk at a time. `segments` and
// `chunk_segment_indexes` are double-buffered by the parity of `level`.
#define QUEUE_PARAMETERS                                                                       \
  global WorkQueueCounters *queue_counters, global SmallSegment *small_segments,               \
      global Segment *segments, global uint *chunk_segment_indexes, global uint *chunk_counts, \
      uint max_segments, uint max_chunks, uint chunk_size, uint level
#define QUEUE_ARGUMENTS                                                                        \
  queue_counters, small_segments, segments, chunk_segment_indexes, chunk_counts, max_segments, \
      max_chunks, chunk_size, level
#define GET_SEGMENT(at_level, index) (segments + (at_level) % 2 * max_segments + (index))
#define CHUNK_SEGMENT_INDEX(at_level, chunk) \
  chunk_segment_indexes[(at_level) % 2 * max_chunks + (chunk)]

INLINE uint get_chunk_count(uint count, uint chunk_size) { return (count - 1) / chunk_size + 1; }
INLINE uint get_digit_shift(uint bits) { return max(bits, 8u) - 8; }

INLINE void init_segment(global Segment* segment, SmallSegment range, uint shift,
                         uint first_chunk) {
  _Pragma("unroll 8") for (int k = 0; k < 2 * RADIX_DIGITS / 4; ++k)((global uint4*)segment)[k] = 0;
  segment->differing_bits[0] = segment->differing_bits[1] = segment->is_counted = 0;
  segment->begin = range.begin;
  segment->count = range.count;
  segment->source = range.source;
  segment->shift = shift;
  segment->first_chunk = first_chunk;
}

INLINE void enqueue_segment(QUEUE_PARAMETERS, SmallSegment range, Key differing_bits) {
  const uint chunks = get_chunk_count(range.count, chunk_size);
  const uint index = atomic_inc(&queue_counters->segments[level + 1]);
  const uint first_chunk = atomic_add(&queue_counters->chunks[level + 1], chunks);
  init_segment(GET_SEGMENT(level + 1, index), range, get_digit_shift(get_bit_width(differing_bits)),
               first_chunk);
  NO_UNROLL_ON_GPU for (uint c = 0; c < chunks; ++c)
      CHUNK_SEGMENT_INDEX(level + 1, first_chunk + c) = index;
}

// Enqueues each array as a segment of level 0.
GROUP_KERNEL init_work_queues(QUEUE_PARAMETERS, uint arrays, uint length) {
  const uint chunks = get_chunk_count(length, chunk_size);
  for (uint c = get_global_id(0); c < arrays * chunks; c += get_global_size(0)) {
    CHUNK_SEGMENT_INDEX(0, c) = c / chunks;
    if (c % chunks == 0)
      init_segment(GET_SEGMENT(0, c / chunks), (SmallSegment){c / chunks * length, length, INPUT},
                   get_digit_shift(SORT_BITS), c);
  }
  if (get_global_id(0) > 0) return;
  queue_counters->small_segments = queue_counters->precounted_segments = 0;
  for (uint k = 0; k < MAX_LEVELS; ++k) {
    queue_counters->segments[k] = k == 0 ? arrays : 0;
    queue_counters->chunks[k] = k == 0 ? arrays * chunks : 0;
  }
}

INLINE SmallSegment get_chunk_range(global const Segment* segment, uint chunk, uint chunk_size) {
  const uint offset = (chunk - segment->first_chunk) * chunk_size;
  return (SmallSegment){segment->begin + offset, min(chunk_size, segment->count - offset),
                        segment->source};
}

INLINE void accumulate_differing_bits(ulong thread_bits, local uint* differing_bits) {
  atomic_or(&differing_bits[0], (uint)thread_bits);
  if (KEY_BITS > 32) atomic_or(&differing_bits[1], (uint)(thread_bits >> 32));
}

INLINE void publish_differing_bits(local const uint* differing_bits, global Segment* segment) {
  for (int k = 0; k < KEY_BITS / 32; ++k) atomic_or(&segment->differing_bits[k], differing_bits[k]);
}

INLINE Key get_differing_bits(global const Segment* segment) {
  return upsample(segment->differing_bits[1], segment->differing_bits[0]);
}

// Adds each chunk's digit counts to the histogram of its segment. `chunk_counts` receives the
// chunk's counts if STABLE, and otherwise its offset within each digit, unless RESERVES_AT_SCATTER.
GROUP_KERNEL build_histogram(BUFFER_PARAMETERS, QUEUE_PARAMETERS) {
  local uint counts[RADIX_DIGITS];
  local uint differing_bits[2];
  const bool is_done =
      level == 1 && queue_counters->precounted_segments == queue_counters->segments[1];
  const uint chunks = is_done ? 0 : queue_counters->chunks[level];
  for (uint chunk = get_group_id(0); chunk < chunks; chunk += get_num_groups(0)) {
    global Segment* segment = GET_SEGMENT(level, CHUNK_SEGMENT_INDEX(level, chunk));
    const SmallSegment range = get_chunk_range(segment, chunk, chunk_size);
    global const Key* source_keys = GET_POINTERS(range.source).keys;
    const Key first = to_bit_ordered(source_keys[segment->begin]);
    FOR_EACH_DIGIT (d) counts[d] = 0;
    if (LOCAL_ID == 0) differing_bits[0] = differing_bits[1] = 0;
    SYNC_THREADS();
    const uint size = segment->is_counted ? 0 : range.count;
    accumulate_differing_bits(
        histogram_chunk(source_keys + range.begin, size, segment->shift, first, counts),
        differing_bits);
    SYNC_THREADS();
    FOR_EACH_DIGIT (d) {
      const uint chunk_offset = counts[d] > 0 ? atomic_add(&segment->histogram[d], counts[d]) : 0;
      if (!RESERVES_AT_SCATTER)
        chunk_counts[(size_t)chunk * RADIX_DIGITS + d] = STABLE ? counts[d] : chunk_offset;
    }
    if (LOCAL_ID == 0) publish_differing_bits(differing_bits, segment);
    if (LOCAL_ID == 0 && chunk == segment->first_chunk) segment->first_ordered_key = first;
  }
}

#if STABLE
// Replaces `chunk_counts` by its exclusive scan over the chunks of each segment, for each digit. A
// work-group scans DIGITS_PER_GROUP digits.
#define DIGITS_PER_GROUP (THREADS < 16 ? THREADS : 16)
GROUP_KERNEL scan_chunk_histograms(QUEUE_PARAMETERS) {
  local uint sums[THREADS];
  const uint slices = queue_counters->segments[level] * (RADIX_DIGITS / DIGITS_PER_GROUP);
  for (uint slice = get_group_id(0); slice < slices; slice += get_num_groups(0)) {
    global const Segment* segment = GET_SEGMENT(level, slice / (RADIX_DIGITS / DIGITS_PER_GROUP));
    global uint* counts = chunk_counts + (size_t)segment->first_chunk * RADIX_DIGITS +
                          slice * DIGITS_PER_GROUP % RADIX_DIGITS + LOCAL_ID % DIGITS_PER_GROUP;
    const uint chunks = get_chunk_count(segment->count, chunk_size),
               per_thread = get_chunk_count(chunks, THREADS / DIGITS_PER_GROUP);
    const uint begin = min(LOCAL_ID / DIGITS_PER_GROUP * per_thread, chunks),
               end = min(begin + per_thread, chunks);
    uint sum = 0;
    _Pragma("unroll 16") for (uint c = begin; c < end; ++c) sum += counts[(size_t)c * RADIX_DIGITS];
    sums[LOCAL_ID] = sum;
    SYNC_THREADS();
    sum = 0;
    for (uint k = LOCAL_ID % DIGITS_PER_GROUP; k < LOCAL_ID; k += DIGITS_PER_GROUP) sum += sums[k];
    for (uint c = begin; c < end; c += 16) {
      uint buffer[16];
      UNROLLED for (uint k = 0; k < 16; ++k) buffer[k] =
          c + k < end ? counts[(size_t)(c + k) * RADIX_DIGITS] : 0;
      UNROLLED for (uint k = 0; k < 16; ++k) {
        if (c + k < end) counts[(size_t)(c + k) * RADIX_DIGITS] = sum;
        sum += buffer[k];
      }
    }
    SYNC_THREADS();
  }
}
#endif

// Sets starts[d] to the output index of the first key with digit d.
INLINE void scan_histogram(global const Segment* segment, local uint* starts,
                           local ScanTempStorage* temp_storage) {
  const uint per_thread = (RADIX_DIGITS + THREADS - 1) / THREADS, begin = LOCAL_ID * per_thread,
             end = min(begin + per_thread, (uint)RADIX_DIGITS);
  uint sum = 0, total;
  for (uint d = begin; d < end; ++d) sum += segment->histogram[d];
  sum = segment->begin + group_exclusive_scan(sum, temp_storage, &total);
  for (uint d = begin; d < end; sum += segment->histogram[d++]) starts[d] = sum;
  if (LOCAL_ID == 0) starts[RADIX_DIGITS] = segment->begin + total;
  SYNC_THREADS();
}

// Enqueues the keys with digit `d`. Adjacent digits form one small segment: the widest aligned
// range of digits with at most MAX_COALESCED_SEGMENT keys.
INLINE void enqueue_digit_range(QUEUE_PARAMETERS, uint d, local const uint* starts, uint source,
                                Key differing_bits) {
  uint width = 1;
  while (width < RADIX_DIGITS &&
         starts[(d | (2 * width - 1)) + 1] - starts[d & -(2 * width)] <= MAX_COALESCED_SEGMENT)
    width *= 2;
  if (d % width != 0 || starts[d + width] == starts[d]) return;
  const SmallSegment range = {starts[d], starts[d + width] - starts[d], source};
  if (range.count > MAX_SMALL_SEGMENT) {
    enqueue_segment(QUEUE_ARGUMENTS, range, differing_bits);
  } else {
    small_segments[atomic_inc(&queue_counters->small_segments)] = range;
  }
}

// If keys differ in only one digit, the histogram determines the output, and no key is read.
INLINE void write_keys_from_histogram(global Key* sorted, SmallSegment range,
                                      local const uint* starts, Key ordered_key, uint shift) {
  const uint end = range.begin + range.count;
  uint d = 0;
  for (uint step = RADIX_DIGITS / 2; step > 0; step /= 2)
    d += starts[d + step] <= range.begin ? step : 0;
  NO_UNROLL_ON_GPU for (; starts[d] < end; ++d) {
    const Key key =
        from_bit_ordered((ordered_key & ~((Key)(RADIX_DIGITS - 1) << shift)) | (Key)d << shift);
    const uint begin = max(starts[d], range.begin), stop = min(starts[d + 1], end);
    NO_UNROLL_ON_GPU for (uint i = begin + LOCAL_ID; i < stop; i += THREADS) sorted[i] = key;
  }
}

enum ChunkAction { SKIP, COPY, WRITE_FROM_HISTOGRAM, SCATTER };

INLINE enum ChunkAction select_chunk_action(Key differing_bits, uint shift, uint source) {
  if (differing_bits == 0 && source == OUTPUT) return SKIP;
  if (differing_bits == 0 && STABLE) return COPY;
  if (!STABLE && differing_bits >> shift << shift == differing_bits) return WRITE_FROM_HISTOGRAM;
  return differing_bits >> shift == 0 ? SKIP : SCATTER;
}

GROUP_KERNEL radix_partition(BUFFER_PARAMETERS, QUEUE_PARAMETERS) {
  local uint starts[RADIX_DIGITS + 1];
  local PartitionTempStorage temp_storage;
  const uint chunks = queue_counters->chunks[level];
  for (uint chunk = get_group_id(0); chunk < chunks; chunk += get_num_groups(0)) {
    global Segment* segment = GET_SEGMENT(level, CHUNK_SEGMENT_INDEX(level, chunk));
    const SmallSegment range = get_chunk_range(segment, chunk, chunk_size);
    const uint shift = segment->shift, target = range.source == ALTERNATE ? OUTPUT : ALTERNATE;
    const Key differing_bits = get_differing_bits(segment);
    const Key lower_bits = differing_bits & (((Key)1 << shift) - 1);
    const enum ChunkAction action = select_chunk_action(differing_bits, shift, range.source);
    const KeyValuePointers source = advance_pointers(GET_POINTERS(range.source), range.begin);
    const uint scatter_count = action == SCATTER ? range.count : 0;
    Tile tile;
    load_tile(source, scatter_count, &tile);
    scan_histogram(segment, starts, &temp_storage.scan);
    FOR_EACH_DIGIT (d)
      temp_storage.next[d] =
          starts[d] + (RESERVES_AT_SCATTER ? 0 : chunk_counts[(size_t)chunk * RADIX_DIGITS + d]);
    scatter_chunk(source, scatter_count, &tile, GET_POINTERS(target), shift,
                  segment->reserved_counts, &temp_storage);
    if (chunk == segment->first_chunk && action == SCATTER &&
        (lower_bits != 0 || target != OUTPUT)) {
      FOR_EACH_DIGIT (d) enqueue_digit_range(QUEUE_ARGUMENTS, d, starts, target, lower_bits);
    }
    // All keys have the same digit, so they are not moved. The next level partitions by the highest
    // differing bits.
    if (chunk == segment->first_chunk && action == SKIP && lower_bits != 0 && LOCAL_ID == 0) {
      enqueue_segment(QUEUE_ARGUMENTS, (SmallSegment){segment->begin, segment->count, range.source},
                      lower_bits);
    }
    _Pragma("unroll 4") for (uint i = LOCAL_ID; action == COPY && i < range.count; i += THREADS)
        move_element(source, i, GET_POINTERS(OUTPUT), range.begin + i);
    if (!STABLE && action == WRITE_FROM_HISTOGRAM)
      write_keys_from_histogram(GET_POINTERS(OUTPUT).keys, range, starts,
                                segment->first_ordered_key, shift);
    SYNC_THREADS();
  }
}

#endif  // CLBENCH_SORT_PARTITION_CL
