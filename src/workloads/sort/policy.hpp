// Selects the sort algorithm and its tile sizes. docs/sort.md describes them.
#pragma once

#include <cstddef>

#include "workloads/kernels.hpp"
#include "workloads/sort/keys.hpp"

namespace clbench {

constexpr size_t radix_digits = 256;

struct SortPolicy {
  enum class Algorithm {
    short_arrays,     // a few work-items sort each array (GPU form only)
    block_sort,       // a work-group sorts each run, and the runs are merged
    radix_partition,  // partitions by leading digits until segments fit a work-group
  };

  Algorithm algorithm = Algorithm::block_sort;
  size_t runs = 1;               // runs per array; for short_arrays, work-items per array
  size_t vectors_per_array = 0;  // nonzero if a CPU sorts several arrays at a time
  bool uses_two_digit_histogram = false;
  size_t partition_threads = 1;
  size_t partition_items_per_thread = 1;
  size_t counter_columns = 1;
  size_t chunk_size = 0;  // keys that a work-group partitions at a time
  size_t block_sort_threads = 1;
  size_t block_sort_items_per_thread = 1;
  size_t max_small_segment = 0;
  size_t max_coalesced_segment = 0;  // adjacent short segments are joined up to this length
};

SortPolicy select_sort_policy(const SortProblem& problem, const TuningPolicy& tuning);

}  // namespace clbench
