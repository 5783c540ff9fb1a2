// The program, scratch buffers and launches of a sort. docs/sort.md describes the algorithm.
#include "workloads/sort/steps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/kernels.hpp"
#include "workloads/sort/keys.hpp"
#include "workloads/sort/policy.hpp"

namespace clbench {
namespace {

using Algorithm = SortPolicy::Algorithm;
using Arguments = std::vector<Argument>;

// The sizes of the kernels' structs, in 32-bit words. kernels/sort/partition.cl asserts them when
// it is built.
constexpr size_t queue_counters_words = 22;
constexpr size_t small_segment_words = 3;
constexpr size_t segment_words = 2 * radix_digits + 12;

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class SortPlanner {
 public:
  SortPlanner(const SortProblem& problem, const TuningPolicy& tuning, Plan& plan)
      : problem_(problem),
        tuning_(tuning),
        plan_(plan),
        policy_(select_sort_policy(problem, tuning)) {}

  void add_steps() {
    plan_.program = make_program();
    if (policy_.algorithm == Algorithm::short_arrays) return add_short_array_sort();
    add_buffer_arguments("keys", problem_.type);
    if (problem_.value_type) add_buffer_arguments("values", *problem_.value_type);
    const Arguments queue_arguments =
        uses_partition() ? add_partition_levels() : Arguments(2, NullArgument());
    add_block_sort(queue_arguments[0], queue_arguments[1]);
    if (uses_merge()) add_merge();
  }

 private:
  bool uses_partition() const { return policy_.algorithm == Algorithm::radix_partition; }
  bool uses_merge() const { return policy_.algorithm == Algorithm::block_sort && policy_.runs > 1; }
  bool uses_cpu_short_arrays() const { return policy_.vectors_per_array > 0; }
  size_t get_run_length() const { return ceil_div(problem_.length, policy_.runs); }
  size_t get_histogram_threads() const { return tuning_.get_work_group_size(1024); }

  Argument add_scratch_if(bool is_needed, const std::string& name, Type type, size_t count) {
    return is_needed ? Argument(plan_.add_buffer(make_scratch_buffer(name, type, count)))
                     : NullArgument();
  }

  void add_launch(const char* kernel, size_t groups, size_t threads, Arguments args) {
    plan_.steps.emplace_back(make_group_launch(kernel, groups, threads, std::move(args)));
  }

  // Appends the input, alternate and output buffers of `name` to BUFFER_PARAMETERS.
  void add_buffer_arguments(const std::string& name, Type type) {
    buffer_arguments_.emplace_back(get_buffer_argument(plan_, name));
    buffer_arguments_.push_back(add_scratch_if(
        uses_partition() || uses_merge(), "alternate_" + name, type, problem_.get_key_count()));
    buffer_arguments_.emplace_back(get_buffer_argument(plan_, "sorted_" + name));
  }

  // Returns the files that define the launched kernels.
  StringList get_kernel_files() const {
    if (policy_.algorithm == Algorithm::short_arrays) return {"sort/short_arrays_gpu.cl"};
    StringList names;
    if (uses_partition()) names.emplace_back("sort/partition.cl");
    if (policy_.uses_two_digit_histogram) names.emplace_back("sort/two_digit_histogram.cl");
    names.emplace_back("sort/block_sort.cl");
    if (uses_merge()) names.emplace_back("sort/merge_gpu.cl");
    return names;
  }

  Program make_program() const {
    // A CPU cannot prefetch scattered writes, so non-temporal stores are faster from a 16 times
    // smaller size.
    Program program = tuning_.make_program(get_kernel_files(), 16 * plan_.work.bytes);
    const Scalar scalar = problem_.type.scalar;
    define_group_scan(program, std::max(policy_.partition_threads, policy_.block_sort_threads),
                      Scalar::u32);
    define_vector_type(program, "KEY", tuning_, get_unsigned_scalar(scalar),
                       tuning_.get_vector_length(get_scalar_size(scalar)));
    if (is_floating(scalar)) program.define("REAL_KEY", get_name(scalar));
    if (is_signed(scalar)) define_number(program, "SIGNED_KEY", 1);
    if (problem_.value_type) program.define("VALUE", problem_.value_type->get_name());
    define_number(program, "SORT_BITS", problem_.bits);
    define_number(program, "STABLE", problem_.is_stable() ? 1 : 0);
    define_number(program, "MAX_SMALL_SEGMENT", policy_.max_small_segment);
    define_number(program, "MAX_COALESCED_SEGMENT", policy_.max_coalesced_segment);
    define_number(program, "RUNS", policy_.runs);
    define_number(program, "BLOCK_SORT_THREADS", policy_.block_sort_threads);
    if (uses_partition()) {
      define_number(program, "SEGMENT_WORDS", segment_words);
      define_number(program, "SMALL_SEGMENT_WORDS", small_segment_words);
      define_number(program, "QUEUE_COUNTERS_WORDS", queue_counters_words);
    }
    if (uses_cpu_short_arrays())
      define_number(program, "LOG_VECTORS_PER_ARRAY", std::countr_zero(policy_.vectors_per_array));
    if (uses_cpu_short_arrays() || policy_.algorithm == Algorithm::short_arrays)
      define_number(program, "ARRAY_LENGTH", problem_.length);
    if (!tuning_.is_gpu()) return program;
    // Limits the registers so that 1024 work-items are resident on a compute unit, which hides
    // memory latency.
    if (tuning_.is_nvidia()) append_build_option(program, "-cl-nv-maxrregcount=64");
    define_number(program, "COUNTER_COLUMNS", policy_.counter_columns);
    define_number(program, "PARTITION_ITEMS_PER_THREAD", policy_.partition_items_per_thread);
    define_number(program, "HISTOGRAM_THREADS", get_histogram_threads());

    define_number(program, "BLOCK_SORT_ITEMS_PER_THREAD", policy_.block_sort_items_per_thread);
    return program;
  }

  void add_short_array_sort() {
    add_launch("sort_short_arrays",
               ceil_div(problem_.arrays * policy_.runs, policy_.block_sort_threads),
               policy_.block_sort_threads,
               {get_buffer_argument(plan_, "keys"), get_buffer_argument(plan_, "sorted_keys"),
                make_number_argument(problem_.get_key_count())});
  }

  // Adds the launches that worst-case keys need; a launch with an empty queue returns immediately.
  // Returns QUEUE_PARAMETERS without `level`.
  Arguments add_partition_levels() {
    const size_t n = problem_.get_key_count();
    const size_t levels = ceil_div(problem_.bits, 8) + (problem_.is_stable() ? 1 : 0);
    const size_t max_segments = n / policy_.max_small_segment;
    const size_t max_chunks = n / policy_.chunk_size + max_segments;
    // Every small segment is half of an aligned digit range that exceeded max_coalesced_segment,
    // and at each of a level's 8 range widths those ranges are disjoint.
    const size_t max_small_segments = (8 * levels + 1) * (n / policy_.max_coalesced_segment);
    const auto add_word_buffer = [&](const char* name, size_t count, bool is_needed = true) {
      return add_scratch_if(is_needed, name, {Scalar::u32}, count);
    };
    Arguments queue_arguments{
        add_word_buffer("queue_counters", queue_counters_words),
        add_word_buffer("small_segments", small_segment_words * max_small_segments),
        add_word_buffer("segments", 2 * segment_words * max_segments),
        add_word_buffer("chunk_segment_indexes", 2 * max_chunks),
        add_word_buffer("chunk_counts", radix_digits * max_chunks,
                        problem_.is_stable() || !tuning_.is_gpu()),
        make_number_argument(max_segments),
        make_number_argument(max_chunks),
        make_number_argument(policy_.chunk_size)};
    const bool precounts = policy_.uses_two_digit_histogram;
    const Argument pair_counts =
        add_word_buffer("pair_counts", radix_digits * radix_digits, precounts);
    if (precounts)
      plan_.steps.emplace_back(Fill{std::get<BufferArgument>(pair_counts).buffer_index, 0});
    const size_t threads = policy_.partition_threads;
    const size_t units = tuning_.get_compute_unit_count();
    const size_t first_chunks = problem_.arrays * ceil_div(problem_.length, policy_.chunk_size);
    add_launch(
        "init_work_queues", std::min(ceil_div(first_chunks, threads), units), threads,
        queue_arguments + Arguments{make_number_argument(0), make_number_argument(problem_.arrays),
                                    make_number_argument(problem_.length)});
    // Most inputs need two levels. Deeper levels get few work-groups, which makes an empty launch
    // cheaper.
    const size_t deep_level_groups = std::min(max_chunks, 12 * units);
    const std::array first_groups{first_chunks,
                                  std::min(max_chunks, n / policy_.chunk_size + radix_digits)};
    for (size_t level = 0; level < levels; ++level) {
      const Arguments args =
          buffer_arguments_ + queue_arguments + Arguments{make_number_argument(level)};
      const size_t groups =
          level < first_groups.size() ? first_groups.at(level) : deep_level_groups;
      if (precounts && level == 0)
        add_launch("build_two_digit_histogram", units, get_histogram_threads(),
                   args + Arguments{pair_counts, make_number_argument(n)});
      if (precounts && level == 1)
        add_launch("copy_precounted_histograms", radix_digits, radix_digits,
                   args + Arguments{pair_counts});
      if (!precounts || level > 0)
        add_launch("build_histogram", precounts ? deep_level_groups : groups, threads, args);
      if (problem_.is_stable())
        add_launch("scan_chunk_histograms", 4 * units, threads,
                   queue_arguments + Arguments{make_number_argument(level)});
      add_launch("radix_partition", groups, threads, args);
    }
    return queue_arguments;
  }

  void add_block_sort(const Argument& queue_counters, const Argument& small_segments) {
    const bool cpu = !tuning_.is_gpu();
    size_t groups = uses_partition() ? ceil_div(problem_.get_key_count(),
                                                policy_.max_coalesced_segment * 15 / 16)
                                     : problem_.arrays * policy_.runs;
    if (cpu) groups = std::min(groups, 8 * tuning_.get_compute_unit_count());
    // A multiple of the page size, so that one core's prefetcher does not fetch another core's
    // workspace.
    const size_t workspace_size =
        cpu ? round_up(3 * std::min(problem_.length, policy_.max_small_segment), 1024) : 0;
    const Argument work_keys =
        add_scratch_if(cpu, "work_keys", problem_.type, groups * workspace_size);
    const Argument work_values =
        add_scratch_if(cpu && problem_.value_type, "work_values",
                       problem_.value_type.value_or(problem_.type), groups * workspace_size);
    add_launch("sort_small_segments", groups, policy_.block_sort_threads,
               buffer_arguments_ + Arguments{queue_counters, small_segments,
                                             make_number_argument(problem_.arrays),
                                             make_number_argument(problem_.length),
                                             make_number_argument(get_run_length()), work_keys,
                                             work_values, make_number_argument(workspace_size)});
  }

  void add_merge() {
    const size_t items_per_thread = policy_.runs == 2 ? 4 : 1;
    define_number(plan_.program, "MERGE_ITEMS_PER_THREAD", items_per_thread);
    add_launch("merge_sorted_runs",
               ceil_div(problem_.get_key_count(), items_per_thread * tuning_.get_work_group_size()),
               tuning_.get_work_group_size(),
               buffer_arguments_ + Arguments{make_number_argument(problem_.get_key_count()),
                                             make_number_argument(problem_.length),
                                             make_number_argument(get_run_length())});
  }

  const SortProblem& problem_;
  const TuningPolicy& tuning_;
  Plan& plan_;
  SortPolicy policy_;
  Arguments buffer_arguments_;
};

}  // namespace

void add_sort_steps(const SortProblem& problem, const TuningPolicy& tuning, Plan& plan) {
  SortPlanner(problem, tuning, plan).add_steps();
}

}  // namespace clbench
