#include "workloads/sort/policy.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>

#include "support/parallel.hpp"
#include "workloads/kernels.hpp"
#include "workloads/sort/keys.hpp"

namespace clbench {
namespace {

using Algorithm = SortPolicy::Algorithm;

constexpr size_t max_items_per_thread = 17;

// The tiles of 512 work-items exceed the 48 KiB of static local memory of most NVIDIA GPUs.
bool has_large_tiles(const TuningPolicy& tuning) {
  constexpr size_t min_bytes_for_512_threads = size_t{96} << 10U;
  return tuning.is_nvidia() && tuning.get_local_memory_bytes() >= min_bytes_for_512_threads;
}

size_t get_max_element_size(const SortProblem& problem) {
  return std::max(problem.type.get_byte_size(),
                  problem.value_type.value_or(problem.type).get_byte_size());
}

SortPolicy select_cpu_policy(const SortProblem& problem, const TuningPolicy& tuning) {
  const size_t max_small_segment = 80000;
  const size_t vectors = std::bit_ceil(ceil_div(problem.length, tuning.get_simd_width()));
  return {
      .algorithm =
          problem.length > max_small_segment ? Algorithm::radix_partition : Algorithm::block_sort,
      .vectors_per_array = problem.arrays > 1 && vectors <= 8 ? vectors : 0,
      .chunk_size = std::clamp<size_t>(
          problem.get_key_count() / (8 * tuning.get_compute_unit_count()), 1U << 15U, 1U << 20U),
      .max_small_segment = max_small_segment,
      .max_coalesced_segment = problem.is_stable() ? 4096U : 2048U};
}

std::optional<SortPolicy> select_short_array_policy(const SortProblem& problem,
                                                    const TuningPolicy& tuning) {
  constexpr size_t max_threads_per_array = 4;
  const size_t threads_per_array =
      std::bit_ceil(ceil_div(problem.length, 128 / problem.type.get_byte_size() + 1));
  // If all arrays can have their own work-group concurrently, the block sort is faster.
  const bool has_few_arrays = problem.arrays < 16 * tuning.get_compute_unit_count();
  if (problem.is_stable() || threads_per_array > max_threads_per_array || has_few_arrays)
    return std::nullopt;
  return SortPolicy{
      .algorithm = Algorithm::short_arrays,
      .runs = threads_per_array,
      .block_sort_threads = 128,
      .block_sort_items_per_thread = ceil_div(problem.length, threads_per_array) | 1U};
}

// Returns 256, 512 or 1024. A larger work-group is chosen if it saves uniform keys a partition pass
// or a merge.
size_t select_nvidia_block_sort_threads(const SortProblem& problem, const TuningPolicy& tuning) {
  constexpr size_t threads = 256;
  constexpr size_t max_small_segment = threads * max_items_per_thread;
  constexpr size_t min_bytes_for_1024_threads = size_t{190} << 10U;
  if (!has_large_tiles(tuning)) return threads;
  const bool may_quadruple = tuning.get_local_memory_bytes() >= min_bytes_for_1024_threads &&
                             problem.arrays >= tuning.get_compute_unit_count();
  if (may_quadruple && problem.length > 2 * max_small_segment &&
      problem.length <= 4 * max_small_segment)
    return 4 * threads;
  size_t segment_length = problem.length;
  while (segment_length > 2 * max_small_segment) segment_length /= radix_digits;
  // The lengths of partitioned segments vary randomly.
  const size_t margin = segment_length < problem.length ? max_small_segment / 20 : 0;
  return segment_length + margin > max_small_segment ? 2 * threads : threads;
}

// Merging costs a search in each other run for every key.
bool is_merge_faster(const SortProblem& problem, size_t runs, const TuningPolicy& tuning) {
  constexpr size_t max_searches_per_compute_unit = size_t{1} << 15U;
  return runs <= 2 || problem.get_key_count() <=
                          max_searches_per_compute_unit * tuning.get_compute_unit_count() / runs;
}

// Without large tiles, the tile and counters fit the 32 KiB of local memory that OpenCL
// guarantees.
void configure_partition(const SortProblem& problem, const TuningPolicy& tuning,
                         SortPolicy& policy) {
  constexpr size_t min_size_for_long_tiles = size_t{1} << 23U;
  constexpr size_t pairs = radix_digits * radix_digits;
  const size_t bytes = get_max_element_size(problem);
  policy.algorithm = Algorithm::radix_partition;
  policy.runs = 1;
  policy.partition_threads = 256;
  policy.partition_items_per_thread = 32 / bytes;
  policy.counter_columns = 8;
  if (has_large_tiles(tuning)) {
    // Longer tiles give longer runs of one digit, and so fewer partial cache line writes. Fewer
    // counter columns leave more L1 cache, but a stable sort needs one per lane of a warp.
    const bool has_long_tiles =
        problem.get_key_count() >= min_size_for_long_tiles && !problem.is_stable();
    policy.partition_threads = 512;
    policy.partition_items_per_thread = (has_long_tiles ? 128 : 64) / bytes;
    policy.counter_columns = problem.is_stable() ? 32 : 16;
  }
  policy.chunk_size = policy.partition_threads * policy.partition_items_per_thread;
  // The two-digit histogram is faster if each work-group has several times more keys than counters.
  policy.uses_two_digit_histogram = !problem.is_stable() && problem.arrays == 1 &&
                                    problem.length >= 3 * pairs * tuning.get_compute_unit_count() &&
                                    tuning.get_local_memory_bytes() > 2 * pairs + 8;
}

}  // namespace

SortPolicy select_sort_policy(const SortProblem& problem, const TuningPolicy& tuning) {
  if (!tuning.is_gpu()) return select_cpu_policy(problem, tuning);
  if (const auto rows = select_short_array_policy(problem, tuning)) return *rows;
  SortPolicy policy;
  policy.block_sort_threads = tuning.is_nvidia() ? select_nvidia_block_sort_threads(problem, tuning)
                                                 : 512 / get_max_element_size(problem);
  policy.runs = ceil_div(problem.length, policy.block_sort_threads * max_items_per_thread);
  if (!is_merge_faster(problem, policy.runs, tuning)) configure_partition(problem, tuning, policy);
  const size_t run = ceil_div(problem.length, policy.runs);
  while (policy.block_sort_threads > 32 &&
         policy.block_sort_threads / 2 * max_items_per_thread >= run)
    policy.block_sort_threads /= 2;
  policy.block_sort_items_per_thread =
      std::clamp<size_t>(ceil_div(run, policy.block_sort_threads) | 1U, 7, max_items_per_thread);
  policy.max_small_segment = policy.max_coalesced_segment =
      policy.block_sort_threads * policy.block_sort_items_per_thread;
  return policy;
}

}  // namespace clbench
