// sort_segment for keys without values, in a CPU's caches. It uses the bitonic network, whose cost
// per key grows with the length, so a long segment is first bucketed by its leading bits.
//
// Host macros:
//   SIMD_WIDTH, STABLE: this file is empty if either is 1

#if !defined(CLBENCH_SORT_BLOCK_SORT_CPU_CL) && SIMD_WIDTH > 1 && !STABLE
#define CLBENCH_SORT_BLOCK_SORT_CPU_CL

#include "common/lanes.cl"
#include "sort/keys.cl"
#include "sort/network_cpu.cl"

#define MAX_NETWORK_KEYS 4096
#define BIN_BITS 8
#define MAX_COALESCED_KEYS 512  // adjacent bins are sorted together up to this size

typedef uint BlockSortTempStorage;

// `source` and `destination` may be equal. `workspace` holds 3 * `count` keys.
INLINE void sort_segment(KeyValuePointers source, uint count, KeyValuePointers destination,
                         KeyValuePointers workspace, local BlockSortTempStorage* temp_storage) {
  if (count <= MAX_NETWORK_KEYS)
    return sort_by_network(source.keys, count, destination.keys, workspace.keys);
  Key low, high;
  find_key_range(source.keys, count, &low, &high);
  const uint shift = max(get_bit_width(high - low), (uint)BIN_BITS) - BIN_BITS;
  uint ends[1 << BIN_BITS] = {0};
  _Pragma("unroll 8") for (size_t i = 0; i < count;
                           ++i)++ ends[(to_bit_ordered(source.keys[i]) - low) >> shift];
  for (uint bin = 0, sum = 0; bin < 1 << BIN_BITS; ++bin) {
    sum += ends[bin];
    ends[bin] = sum - ends[bin];
  }
  global Key* bucketed_keys = workspace.keys + 2 * count;
  _Pragma("unroll 8") for (size_t i = 0; i < count; ++i) {
    const Key key = source.keys[i];
    bucketed_keys[ends[(to_bit_ordered(key) - low) >> shift]++] = key;
  }
  for (uint bin = 0, begin = 0; begin < count; ++bin) {
    if (ends[bin] == begin || (ends[bin] < count && ends[bin + 1] - begin <= MAX_COALESCED_KEYS))
      continue;
    sort_by_network(bucketed_keys + begin, ends[bin] - begin, destination.keys + begin,
                    workspace.keys);
    begin = ends[bin];
  }
}

#endif  // CLBENCH_SORT_BLOCK_SORT_CPU_CL
