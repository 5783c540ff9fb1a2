// The kernel that sorts each small segment with one work-group. The segments come from the work
// queue of partition.cl. Without a queue, they are the RUNS runs of each array; if RUNS > 1,
// merge_gpu.cl merges them afterwards. One of the block_sort_*.cl files defines sort_segment.
//
// Host macros:
//   BLOCK_SORT_THREADS: the work-group size; 1 in the CPU form
//   RUNS: runs per array
//   LOG_VECTORS_PER_ARRAY (optional): enables short_arrays_cpu.cl

#ifndef CLBENCH_SORT_BLOCK_SORT_CL
#define CLBENCH_SORT_BLOCK_SORT_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "sort/block_sort_cpu.cl"
#include "sort/block_sort_cpu_stable.cl"
#include "sort/block_sort_gpu.cl"
#include "sort/keys.cl"
#include "sort/short_arrays_cpu.cl"

INLINE SmallSegment get_run(uint index, uint length, uint run) {
  const uint offset = index % RUNS * run;
  return (SmallSegment){index / RUNS * length + offset, min(run, length - offset), INPUT};
}

// 64-bit keys need more registers than -cl-nv-maxrregcount allows. A required work-group size
// overrides that limit.
#if SORT_BITS > 32
#define BLOCK_SORT_KERNEL SIZED_KERNEL(BLOCK_SORT_THREADS)
#else
#define BLOCK_SORT_KERNEL GROUP_KERNEL_OF(BLOCK_SORT_THREADS)
#endif

// In the CPU form, each work-group has `workspace_size` elements of `work_keys` and `work_values`.
BLOCK_SORT_KERNEL sort_small_segments(BUFFER_PARAMETERS,
                                      global const WorkQueueCounters* queue_counters,
                                      global const SmallSegment* small_segments, uint arrays,
                                      uint length, uint run, global Key* work_keys,
                                      global Value* work_values, uint workspace_size) {
  local BlockSortTempStorage temp_storage;
  const uint count = queue_counters ? queue_counters->small_segments : arrays * RUNS;
  // On a CPU, a work-group takes consecutive segments, because they may share cache lines.
  const uint segments_per_group = BLOCK_SORT_THREADS == 1 ? (count - 1) / get_num_groups(0) + 1 : 1;
  const uint step = BLOCK_SORT_THREADS == 1 ? 1 : get_num_groups(0);
  const uint end = BLOCK_SORT_THREADS == 1
                       ? min((ulong)count, (ulong)(get_group_id(0) + 1) * segments_per_group)
                       : count;
  const KeyValuePointers workspace = advance_pointers((KeyValuePointers){work_keys, work_values},
                                                      get_group_id(0) * workspace_size);
  uint j = get_group_id(0) * segments_per_group;
#ifdef LOG_VECTORS_PER_ARRAY
  j = sort_short_arrays(keys, sorted_keys, j, end);
#endif
  for (; j < end; j += step) {
    const SmallSegment small_segment = queue_counters ? small_segments[j] : get_run(j, length, run);
    sort_segment(advance_pointers(GET_POINTERS(small_segment.source), small_segment.begin),
                 small_segment.count,
                 advance_pointers(GET_POINTERS(RUNS > 1 ? ALTERNATE : OUTPUT), small_segment.begin),
                 workspace, &temp_storage);
  }
}

#endif  // CLBENCH_SORT_BLOCK_SORT_CL
