// Multiway merge of the sorted runs of each array, in one launch. The output index of a key is the
// sum of its ranks in all runs, which binary searches find. For few runs, this is faster than the
// launches of partition.cl.
//
// Host macros:
//   RUNS: runs per array, at least 2
//   MERGE_ITEMS_PER_THREAD: keys per work-item

#ifndef CLBENCH_SORT_MERGE_GPU_CL
#define CLBENCH_SORT_MERGE_GPU_CL

#include "common/lanes.cl"
#include "sort/keys.cl"

// A work-item interleaves the searches for its keys in this many runs, to hide memory latency.
#define CONCURRENT_RUNS (RUNS - 1 < 8 ? RUNS - 1 : 8)
#define FOR_EACH_MERGE_ITEM(k) UNROLLED for (uint k = 0; k < MERGE_ITEMS_PER_THREAD; ++k)
#define FOR_EACH_SEARCH(k, s) \
  FOR_EACH_MERGE_ITEM (k) UNROLLED for (uint s = 0; s < CONCURRENT_RUNS; ++s)

kernel void merge_sorted_runs(BUFFER_PARAMETERS, uint n, uint length, uint run) {
  const uint threads = get_local_size(0),
             first = get_group_id(0) * MERGE_ITEMS_PER_THREAD * threads + get_local_id(0);
  uint index[MERGE_ITEMS_PER_THREAD], begin[MERGE_ITEMS_PER_THREAD],
      run_index[MERGE_ITEMS_PER_THREAD], rank[MERGE_ITEMS_PER_THREAD];
  Key ordered_key[MERGE_ITEMS_PER_THREAD];
  FOR_EACH_MERGE_ITEM (k) {
    index[k] = min(first + k * threads, n - 1);
    begin[k] = index[k] / length * length;
    run_index[k] = (index[k] - begin[k]) / run;
    rank[k] = index[k] - run_index[k] * run;
    ordered_key[k] = to_bit_ordered(alternate_keys[index[k]]);
  }
  for (uint r = 0; r + 1 < RUNS; r += CONCURRENT_RUNS) {
    uint bound[MERGE_ITEMS_PER_THREAD][CONCURRENT_RUNS],
        end[MERGE_ITEMS_PER_THREAD][CONCURRENT_RUNS];
    FOR_EACH_SEARCH (k, s) {
      bound[k][s] = begin[k] + min((r + s + (r + s >= run_index[k])) * run, length);
      end[k][s] = min(bound[k][s] + run, begin[k] + length);
      rank[k] -= bound[k][s];
    }
    for (uint step = 1u << (31 - clz(run)); step > 0; step /= 2) {
      FOR_EACH_SEARCH (k, s) {
        const uint next = min(bound[k][s] + step, end[k][s]);
        const Key other = to_bit_ordered(alternate_keys[next - 1]);
        // Of equal keys, those of earlier runs go first.
        if (other < ordered_key[k] || (other == ordered_key[k] && r + s < run_index[k]))
          bound[k][s] = next;
      }
    }
    FOR_EACH_SEARCH (k, s) rank[k] += bound[k][s];
  }
  FOR_EACH_MERGE_ITEM (k) {
    if (first + k * threads < n)
      move_element(GET_POINTERS(ALTERNATE), index[k], GET_POINTERS(OUTPUT), rank[k]);
  }
}

#endif  // CLBENCH_SORT_MERGE_GPU_CL
