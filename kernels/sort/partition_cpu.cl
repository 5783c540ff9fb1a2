// The CPU form of the histogram and the scatter of one chunk, for partition.cl. The scatter uses
// software write-combining.
//
// Host macros:
//   SIMD_WIDTH: this file is empty if it is 1

#if !defined(CLBENCH_SORT_PARTITION_CPU_CL) && SIMD_WIDTH > 1
#define CLBENCH_SORT_PARTITION_CPU_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "sort/keys.cl"

// Counts the digits at `shift`, and returns the bits in which any key differs from `first`. Four
// histograms break the dependency chain in a run of equal digits.
INLINE Key histogram_chunk(global const Key* keys, uint count, uint shift, Key first,
                           local uint* counts) {
  uint histograms[4][RADIX_DIGITS] = {0};
  Key differing_bits = 0;
  size_t i = 0;
  for (; i + 16 <= count; i += 16) {
    UNROLLED for (int k = 0; k < 16; ++k) {
      const Key key = keys[i + k];
      differing_bits |= to_bit_ordered(key) ^ first;
      ++histograms[k % 4][extract_digit(key, shift)];
    }
  }
  for (; i < count; ++i) {
    differing_bits |= to_bit_ordered(keys[i]) ^ first;
    ++histograms[0][extract_digit(keys[i], shift)];
  }
  for (int d = 0; d < RADIX_DIGITS; ++d)
    counts[d] = histograms[0][d] + histograms[1][d] + histograms[2][d] + histograms[3][d];
  return differing_bits;
}

typedef struct {
  uint next[RADIX_DIGITS];
  ScanTempStorage scan;
} PartitionTempStorage;

// Each digit has a write buffer, which is flushed when it holds whole cache lines.
#define WRITE_BUFFER_ITEMS (STABLE || KEY_BITS > 32 ? 16 : 32)
typedef LANES(KEY) Keys;
typedef LANES(VALUE) Values;
typedef struct {
  union {
    Key scalars[WRITE_BUFFER_ITEMS];
    Keys lanes[WRITE_BUFFER_ITEMS / SIMD_WIDTH];
  } keys;
#ifdef HAS_VALUES
  union {
    Value scalars[WRITE_BUFFER_ITEMS];
    Values lanes[WRITE_BUFFER_ITEMS / SIMD_WIDTH];
  } values;
#endif
} WriteBuffer;

INLINE void flush_range(const WriteBuffer* buffer, KeyValuePointers destination, uint begin,
                        uint end) {
  for (uint i = begin; i < end; ++i) {
    destination.keys[i] = buffer->keys.scalars[i % WRITE_BUFFER_ITEMS];
    WITH_VALUES(destination.values[i] = buffer->values.scalars[i % WRITE_BUFFER_ITEMS];)
  }
}

#define RESERVES_AT_SCATTER 0
typedef int Tile;
INLINE void load_tile(KeyValuePointers source, uint count, Tile* tile) {}

INLINE void scatter_chunk(KeyValuePointers source, uint count, Tile* tile,
                          KeyValuePointers destination, uint shift, global uint* reserved_counts,
                          local PartitionTempStorage* temp_storage) {
  WriteBuffer write_buffers[RADIX_DIGITS];
  uint next[RADIX_DIGITS];
  for (int d = 0; d < RADIX_DIGITS; ++d) next[d] = temp_storage->next[d];
  _Pragma("unroll 4") for (size_t i = 0; i < count; ++i) {
    const Key key = source.keys[i];
    const size_t d = extract_digit(key, shift);
    const uint index = next[d]++;
    write_buffers[d].keys.scalars[index % WRITE_BUFFER_ITEMS] = key;
    WITH_VALUES(write_buffers[d].values.scalars[index % WRITE_BUFFER_ITEMS] = source.values[i];)
    if (__builtin_expect(index % WRITE_BUFFER_ITEMS != WRITE_BUFFER_ITEMS - 1, 1)) continue;
    const uint begin = index + 1 - WRITE_BUFFER_ITEMS;
    if (begin < temp_storage->next[d]) {
      flush_range(&write_buffers[d], destination, temp_storage->next[d], index + 1);
      continue;
    }
    UNROLLED for (int k = 0; k < WRITE_BUFFER_ITEMS / SIMD_WIDTH; ++k) {
      STORE(write_buffers[d].keys.lanes[k], (global Keys*)(destination.keys + begin) + k);
      WITH_VALUES(STORE(write_buffers[d].values.lanes[k],
                        (global Values*)(destination.values + begin) + k);)
    }
  }
  for (int d = 0; d < RADIX_DIGITS; ++d)
    flush_range(&write_buffers[d], destination,
                max(next[d] / WRITE_BUFFER_ITEMS * WRITE_BUFFER_ITEMS, temp_storage->next[d]),
                next[d]);
}

#endif  // CLBENCH_SORT_PARTITION_CPU_CL
