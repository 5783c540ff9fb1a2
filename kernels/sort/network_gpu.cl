// Batcher's odd-even merge networks on the items of one work-item, and a merge-path merge sort over
// a work-group in local memory.
//
// Host macros:
//   SIMD_WIDTH: this file is empty unless it is 1
//   BLOCK_SORT_THREADS: the work-group size, at most THREADS
//   BLOCK_SORT_ITEMS_PER_THREAD: items per work-item

#if !defined(CLBENCH_SORT_NETWORK_GPU_CL) && SIMD_WIDTH == 1
#define CLBENCH_SORT_NETWORK_GPU_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"
#include "sort/keys.cl"

#define BLOCK_SORT_ID LOCAL_ID_OF(BLOCK_SORT_THREADS)

// In a stable sort, an item is some bits of a key, followed by the key's index.
#if STABLE
typedef uint Item;
#else
typedef Key Item;
#endif
#define ITEM_BITS (8 * (uint)sizeof(Item))
#define MAX_ITEM (~(Item)0)

INLINE void compare_swap(Item* a, Item* b) {
  const Item first = min(*a, *b);
  *b = max(*a, *b);
  *a = first;
}

#ifdef NVIDIA
#define NETWORK_LOOP UNROLLED
#else
#define NETWORK_LOOP
#endif

// Merges adjacent sorted runs of 2^log_run items. The `count` items occupy the positions from
// `first` of a network whose other comparators are omitted.
INLINE void merge_runs(Item* items, int first, int count, int log_run) {
  NETWORK_LOOP for (int log_step = 5; log_step >= 0; --log_step) {
    NETWORK_LOOP for (int k = 0; k < count; ++k) {
      const int i = first + k, step = 1 << log_step;
      const bool is_lower = ((i & step) == 0) == (log_step == log_run);
      if (log_step <= log_run && is_lower && k + step < count &&
          i >> (log_run + 1) == (i + step) >> (log_run + 1)) {
        compare_swap(&items[k], &items[k + step]);
      }
    }
  }
}

INLINE void sort_thread_items(Item* items) {
  NETWORK_LOOP for (int log_run = 0; 1 << log_run < BLOCK_SORT_ITEMS_PER_THREAD; ++log_run)
      merge_runs(items, 0, BLOCK_SORT_ITEMS_PER_THREAD, log_run);
}

#define FOR_EACH_THREAD_ITEM(k) UNROLLED for (uint k = 0; k < BLOCK_SORT_ITEMS_PER_THREAD; ++k)

// Merges two runs of `length` items at `left`, and stores this work-item's outputs, from index
// `diagonal`, in `items`.
INLINE void merge_thread_items(local const Item* left, uint length, uint diagonal, Item* items) {
  local const Item* right = left + length;
  uint l = diagonal > length ? diagonal - length : 0;
  for (uint end = min(diagonal, length); l < end;) {
    const uint middle = (l + end) / 2;
    const bool is_left_first = left[middle] <= right[diagonal - 1 - middle];
    l = is_left_first ? middle + 1 : l;
    end = is_left_first ? end : middle;
  }
  uint r = length + diagonal - l;
  Item a = left[l], b = left[r];
  FOR_EACH_THREAD_ITEM (k) {
    const bool takes_right = r < 2 * length && (l >= length || b < a);
    items[k] = takes_right ? b : a;
    const Item next = left[takes_right ? ++r : ++l];
    a = takes_right ? a : next;
    b = takes_right ? next : b;
  }
}

// Round 0 sorts each work-item's items, and each later round merges adjacent runs. Reads one item
// past the end of `tile`.
INLINE void merge_sort(uint rounds, local Item* tile) {
  _Pragma("nounroll") for (uint round = 0; round < rounds; ++round) {
    const uint merged_threads = 1 << round,
               length = merged_threads / 2 * BLOCK_SORT_ITEMS_PER_THREAD;
    local const Item* left = tile + (BLOCK_SORT_ID & -merged_threads) * BLOCK_SORT_ITEMS_PER_THREAD;
    const bool needs_merge = round == 0 || left[length] < left[length - 1];
    Item items[BLOCK_SORT_ITEMS_PER_THREAD];
    if (round == 0) {
      FOR_EACH_THREAD_ITEM (k) items[k] = left[k];
      sort_thread_items(items);
    } else if (needs_merge) {
      merge_thread_items(left, length,
                         (BLOCK_SORT_ID & (merged_threads - 1)) * BLOCK_SORT_ITEMS_PER_THREAD,
                         items);
    }
    SYNC_THREADS();
    if (needs_merge)
      FOR_EACH_THREAD_ITEM (k) tile[BLOCK_SORT_ID * BLOCK_SORT_ITEMS_PER_THREAD + k] = items[k];
    SYNC_THREADS();
  }
}

#endif  // CLBENCH_SORT_NETWORK_GPU_CL
