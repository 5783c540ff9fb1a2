#include "data/random.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/generators.hpp"
#include "workloads/kernels.hpp"
#include "workloads/registry.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

constexpr size_t max_streams = size_t{1} << 27U;
// From this many streams, the seeds exceed a GPU's cache, so each work-item generates more values
// per seed.
constexpr size_t min_uncached_streams = size_t{1} << 18U;
constexpr size_t host_stream_batch =
    256;  // streams that the host advances together, for contiguous stores

void generate_streams(bool is_lcg, std::span<const uint32_t> seeds, size_t begin, size_t end,
                      Array& out) {
  std::vector<HostGenerator> generators;
  for (size_t s = begin; s < end; ++s) generators.emplace_back(is_lcg, seeds[s]);
  const auto fill = [&](auto values, auto convert) {
    for (size_t offset = begin; offset < values.size(); offset += seeds.size()) {
      for (size_t g = 0; g < generators.size(); ++g)
        values[offset + g] = convert(generators[g].generate_next());
    }
  };
  if (out.scalar() == Scalar::f32)
    return fill(out.as<float>(), [](uint32_t word) { return to_unit_float(word); });
  fill(out.as<uint32_t>(), std::identity());
}

LazyArray make_expected_streams(bool is_lcg, const LazyArray& seeds, Scalar scalar, size_t n) {
  const auto generate = [](Array& out, const ArrayList& in, bool uses_lcg) {
    const auto process_chunk = [&](size_t begin, size_t end) {
      generate_streams(uses_lcg, in[0]->as<uint32_t>(), begin, end, out);
    };
    parallel_for(in[0]->size(), process_chunk, host_stream_batch / 4);
  };
  return make_lazy_array("random streams", scalar, n, {seeds}, generate, is_lcg);
}

Baseline make_random_baseline(bool is_lcg, const LazyArray& seeds, Scalar scalar, size_t n) {
  return {is_lcg ? "C++ loop of the LCG" : "Random123's Philox", {seeds}, [=](const ArrayList& in) {
            return [=, out = make_prefaulted_array(scalar, n)] {
              for (size_t s = 0; s < seeds.size; s += host_stream_batch) {
                generate_streams(is_lcg, in[0]->as<uint32_t>(), s,
                                 std::min(s + host_stream_batch, seeds.size), *out);
              }
            };
          }};
}

Launch make_lcg_launch(const TuningPolicy& policy, size_t streams, size_t length,
                       size_t vector_length, Plan& plan) {
  const size_t vectors_per_thread = policy.is_gpu() ? 1 : 64;
  const size_t threads = policy.get_work_group_size();
  const size_t tile = threads * vectors_per_thread * vector_length;
  // A row is a multiple of the cache line size, and has enough values for a full work-group.
  const size_t unit = 32 / std::gcd<size_t>(streams, 32);
  const size_t draws = unit * std::max<size_t>(tile / (streams * unit), 1);
  const size_t rows = policy.is_gpu() ? (streams < min_uncached_streams ? 8 : 256) : 64;
  const size_t columns = ceil_div(streams * std::min(draws, length), tile);
  define_number(plan.program, "LCG", 1);
  define_number(plan.program, "VECTORS_PER_THREAD", vectors_per_thread);
  return make_group_launch(
      "generate_lcg", columns * ceil_div(length, draws * rows), threads,
      {get_buffer_argument(plan, "seeds"), make_number_argument(streams),
       get_buffer_argument(plan, "out"), make_number_argument(streams * length),
       make_number_argument(draws), make_number_argument(rows), make_number_argument(columns)});
}

bool uses_philox_staging(const TuningPolicy& policy, size_t streams) {
  return policy.is_gpu() && streams <= policy.get_work_group_size() / 4 && streams % 8 != 0;
}

Launch make_philox_launch(const TuningPolicy& policy, size_t streams, size_t length,
                          size_t vector_length, Plan& plan) {
  if (uses_philox_staging(policy, streams)) {
    constexpr size_t iterations = 8;
    const size_t counters = policy.get_work_group_size() / streams;
    define_number(plan.program, "STAGING_THREADS", policy.get_work_group_size());
    define_number(plan.program, "COUNTERS", iterations);
    return make_group_launch(
        "generate_philox", ceil_div(length, 4 * counters * iterations),
        policy.get_work_group_size(),
        {get_buffer_argument(plan, "seeds"), make_number_argument(streams),
         get_buffer_argument(plan, "out"), make_number_argument(streams * length),
         make_number_argument(counters)});
  }
  const size_t counters =
      policy.is_gpu() ? (streams < min_uncached_streams ? 16 / vector_length : 32) : 1;
  const size_t vector_count = ceil_div(ceil_div(length, 4 * counters) * streams, vector_length);
  define_number(plan.program, "COUNTERS", counters);
  return policy.make_launch("generate_philox",
                            ceil_div(vector_count, policy.get_vectors_per_thread(vector_count)),
                            {get_buffer_argument(plan, "seeds"), make_number_argument(streams),
                             get_buffer_argument(plan, "out"), make_number_argument(length),
                             make_number_argument(policy.get_vectors_per_thread(vector_count))});
}

Plan plan_random(const WorkloadRequest& request) {
  const bool is_lcg = request.get_choice("generator") == "lcg";
  const Type type = request.get_type();
  const Type word{Scalar::u32};
  const size_t streams = request.get_length("streams", {"seeds"}, word);
  if (streams > max_streams)
    throw ParameterError("streams",
                         fmt::format("streams is {}; the maximum is {}", streams, max_streams));
  const size_t length = request.get_integer("length", 1, max_buffer_elements / streams);
  const size_t n = streams * length;
  const TuningPolicy policy(request);

  Plan plan{.work = {double(n), double(n * type.get_byte_size())}};
  plan.add_buffer(request.make_input_buffer("seeds", word, streams, [&](RandomStream stream) {
    return make_random_bits_array(stream, word.scalar, streams);
  }));
  const LazyArray seeds = *plan.buffers.back().initial_values;
  plan.add_buffer(make_output_buffer(
      "out", type, n,
      {make_expected_streams(is_lcg, seeds, type.scalar, n), {Tolerance::Rule::bits}}));
  plan.buffers.back().shape = {length, streams};
  plan.buffers.back().row_length = streams;
  plan.baseline = make_random_baseline(is_lcg, seeds, type.scalar, n);

  plan.program = policy.make_program({"random.cl"}, plan.work.bytes);
  // A GPU cannot store a block across the end of Philox's rows, or one that is not aligned.
  const bool is_unaligned =
      !is_lcg && policy.is_gpu() && streams % 4 != 0 && !uses_philox_staging(policy, streams);
  const size_t vector_length = is_unaligned ? 1 : policy.get_vector_length(4);
  define_vector_type(plan.program, "OUT", policy, type.scalar, vector_length);
  define_number(plan.program, "VECTOR_LENGTH", vector_length);
  if (type != word) define_number(plan.program, "AS_FLOAT", 1);
  plan.steps = {(is_lcg ? make_lcg_launch : make_philox_launch)(policy, streams, length,
                                                                vector_length, plan)};
  return plan;
}

}  // namespace

Workload make_random_workload() {
  return {"random",
          "generates independent streams of random numbers",
          {make_generator_parameter(),
           {"type", "float", "the output type: raw words, or floats in [0, 1]",
            split_whitespace("float uint")},
           {"streams", Number(512), "the number of streams, each with its own seed"},
           {"length", Number(1024), "the number of values per stream"}},
          {"seeds"},
          {"out"},
          plan_random};
}

}  // namespace clbench
