// The `peak` microbenchmarks. Every output is verified, which proves that the compiler has not
// removed the work.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/execution_plan.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "plan/work_counters.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/accumulation.hpp"
#include "workloads/kernels.hpp"
#include "workloads/registry.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

constexpr size_t chain_count = 12;
constexpr size_t chain_iterations = 256;
constexpr double chain_multiplier = 1 - 0x1p-10;
constexpr size_t distinct_starts = 251;  // the input's period; the host computes only one period

// mad may round or truncate both its product and its sum, which is at most 2 ULP per iteration. A
// chain starts below chain_count, and each iteration adds at most 2 to its magnitude.
constexpr double max_chain_magnitude = chain_count + 2 * chain_iterations;
constexpr Tolerance mad_tolerance{
    .rule = Tolerance::Rule::absolute_relative,
    .abs = chain_count * (chain_iterations + chain_count) * 0x1p-22 * max_chain_magnitude};

class PeakPlanner {
 public:
  explicit PeakPlanner(const WorkloadRequest& request)
      : request_(request),
        policy_(request),
        type_(request.get_type()),
        vector_length_(policy_.get_vector_length(type_.get_byte_size())) {}

  Plan plan_copy() {
    const LazyArray a = add_program_and_inputs(request_.get_integer("n"), 2, {"a"})[0];
    return add_output_and_launch("copy", {a, {Tolerance::Rule::bits}});
  }

  Plan plan_write() {
    add_program_and_inputs(request_.get_integer("n"), 1, {});
    return add_output_and_launch(
        "write",
        {make_elementwise_array("hashed indexes", {}, []<class T>(T, const ArrayList&, size_t i) {
          return T((uint32_t(i) * 2654435761U) >> 8U);
        })});
  }

  Plan plan_triad() {
    const auto inputs = add_program_and_inputs(request_.get_integer("n"), 3, {"a", "b"});
    plan_.work.flops = is_floating(type_.scalar) ? 2 * double(n_) : 0;
    return add_output_and_launch(
        "triad",
        {make_elementwise_array("triad", inputs, []<class T>(T, const ArrayList& in, size_t i) {
          return add_wrapping(in[0]->as<T>()[i], multiply_wrapping(T(2), in[1]->as<T>()[i]));
        })});
  }

  Plan plan_read() {
    const auto inputs = add_program_and_inputs(request_.get_integer("n"), 1, {"a"});
    const size_t vectors_per_thread =
        policy_.is_gpu() ? 16 : policy_.get_vectors_per_thread(ceil_div(n_, vector_length_));
    const size_t group_words = policy_.get_work_group_size() * vectors_per_thread * vector_length_ *
                               type_.get_byte_size() / 4;
    const size_t groups = ceil_div(n_ * type_.get_byte_size() / 4, group_words);
    const auto sum_chunks = [](Array& out, const ArrayList& in, size_t chunk_size) {
      const auto words = in[0]->as<uint32_t>();
      const auto process_chunk = [&](size_t begin, size_t end) {
        out.set(begin / chunk_size, std::accumulate(&words[begin], words.data() + end, 0U));
      };
      parallel_for(words.size(), process_chunk, chunk_size);
    };
    const LazyArray sums =
        make_lazy_array("word sums", Scalar::u32, groups, inputs, sum_chunks, group_words);
    const BufferArgument out =
        plan_.add_buffer(make_output_buffer("sums", {Scalar::u32}, groups, {sums}));
    plan_.steps = {
        make_group_launch("read", groups, policy_.get_work_group_size(),
                          {get_buffer_argument(plan_, "a"), out, make_number_argument(n_),
                           make_number_argument(vectors_per_thread)})};
    return plan_;
  }

  Plan plan_flops() {
    if (!is_floating(type_.scalar))
      throw ParameterError("type", "the op flops needs the type float or double");
    add_program_and_inputs(
        get_size_or(policy_.get_compute_unit_count() << (policy_.is_gpu() ? 17U : 16U)), 0, {});
    plan_.work.flops = double(n_) * (2 * chain_count * chain_iterations + chain_count - 1);
    define_number(plan_.program, "CHAINS", chain_count);
    define_number(plan_.program, "ITERATIONS", chain_iterations);
    // CL_FP_FMA is mandatory for double.
    const bool uses_mad = type_.scalar == Scalar::f32 && request_.get_device().lacks_float_fma;
    plan_.program.define("MULTIPLY_ADD", uses_mad ? "mad" : "fma");
    const LazyArray starts =
        make_random_terms(request_.make_stream("a"), type_.scalar, distinct_starts);
    const LazyArray ends = make_lazy_array("fma chain sums", type_.scalar, distinct_starts,
                                           {starts}, [](Array& out, const ArrayList& in) {
                                             for (size_t k = 0; k < out.size(); ++k)
                                               out.set(k, out.scalar() == Scalar::f32
                                                              ? sum_chains(in[0]->as<float>()[k])
                                                              : sum_chains(in[0]->as<double>()[k]));
                                           });
    const auto repeat = []<class T>(T, const ArrayList& in, size_t i) {
      return in[0]->as<T>()[i % distinct_starts];
    };
    plan_.add_buffer({.name = "a",
                      .type = type_,
                      .count = n_,
                      .initial_values = make_elementwise_array("repeated", {starts}, repeat),
                      .access = Access::read});
    return add_output_and_launch("flops",
                                 {make_elementwise_array("repeated", {ends}, repeat),
                                  uses_mad ? mad_tolerance : Tolerance()},
                                 {make_number_argument(chain_multiplier)});
  }

  Plan plan_launch() {
    const size_t launches =
        request_.has_parameter("n") ? request_.get_integer("n", 1, UINT32_MAX) : 64;
    add_program_and_inputs(launches, 0, {});
    plan_.work.unit = "launches";
    const BufferArgument count =
        plan_.add_buffer({"launches",
                          {Scalar::u32},
                          1,
                          make_constant_array(Scalar::u32, 1, 0),
                          ExpectedOutputSpec{make_constant_array(Scalar::u32, 1, launches)}});
    plan_.steps = {
        Loop{launches, [=](size_t) { return Steps{make_group_launch("launch", 1, 1, {count})}; }}};
    return plan_;
  }

  Plan plan_upload() { return plan_transfer("a"); }
  Plan plan_download() { return plan_transfer("out"); }

 private:
  template <class T>
  static double sum_chains(T addend) {
    T sum = 0;
    for (size_t chain = 0; chain < chain_count; ++chain) {
      auto x = T(chain);
      for (size_t round = 0; round < chain_iterations; ++round)
        x = std::fma(x, T(chain_multiplier), addend);
      sum += x;
    }
    return sum;
  }

  size_t get_size_or(size_t default_size) const {
    return request_.has_parameter("n") ? request_.get_integer("n") : default_size;
  }

  // `passes` is the number of n-element buffers that one run reads or writes.
  std::vector<LazyArray> add_program_and_inputs(size_t n, size_t passes, const StringList& names) {
    n_ = n;
    plan_.work = {double(n), double(n * passes * type_.get_byte_size())};
    plan_.program = policy_.make_program({"peak.cl"}, plan_.work.bytes);
    define_group_scan(plan_.program, policy_.get_work_group_size(), Scalar::u32);
    define_vector_type(plan_.program, "IN", policy_, type_.scalar, vector_length_);
    define_number(plan_.program, "VECTOR_LENGTH", vector_length_);
    std::vector<LazyArray> inputs;
    for (const std::string& name : names) {
      plan_.add_buffer(request_.make_input_buffer(name, type_, n, [&](RandomStream stream) {
        return make_random_terms(stream, type_.scalar, n);
      }));
      inputs.push_back(*plan_.buffers.back().initial_values);
    }
    return inputs;
  }

  // Element i of the result is Element()(T(), input_arrays, i). `name` must be unique to `Element`.
  template <StatelessGenerator Element>
  LazyArray make_elementwise_array(std::string_view name, const std::vector<LazyArray>& inputs,
                                   Element /*compute_element*/) const {
    return make_lazy_array(name, type_.scalar, n_, inputs, [](Array& out, const ArrayList& in) {
      visit_number_type(out.scalar(), [&]<class T>(T zero) {
        parallel_for_each(out.size(), [&, values = out.as<T>()](size_t i) {
          values[i] = Element()(zero, in, i);
        });
      });
    });
  }

  Plan add_output_and_launch(const std::string& kernel, ExpectedOutputSpec expected,
                             const std::vector<Argument>& extra_args = {}) {
    plan_.add_buffer(make_output_buffer("out", type_, n_, std::move(expected)));
    const size_t vector_count = ceil_div(n_, vector_length_);
    std::vector<Argument> args;
    for (size_t b = 0; b < plan_.buffers.size(); ++b) args.emplace_back(BufferArgument{b});
    args.insert(args.end(), {make_number_argument(n_),
                             make_number_argument(policy_.get_vectors_per_thread(vector_count))});
    args.insert(args.end(), extra_args.begin(), extra_args.end());
    plan_.steps = {policy_.make_launch(
        kernel, ceil_div(vector_count, policy_.get_vectors_per_thread(vector_count)), args)};
    return plan_;
  }

  Plan plan_transfer(std::string_view host_buffer_name) {
    const LazyArray a = add_program_and_inputs(request_.get_integer("n"), 1, {"a"})[0];
    const BufferArgument out =
        plan_.add_buffer(make_output_buffer("out", type_, n_, {a, {Tolerance::Rule::bits}}));
    plan_.buffers[get_buffer_argument(plan_, host_buffer_name).buffer_index].is_on_host = true;
    plan_.steps = {Transfer{get_buffer_argument(plan_, "a").buffer_index, out.buffer_index}};
    return plan_;
  }

  const WorkloadRequest& request_;
  TuningPolicy policy_;
  Type type_;
  size_t vector_length_;
  size_t n_ = 0;
  Plan plan_;
};

struct PeakOp {
  std::string_view name;
  Plan (PeakPlanner::*make_plan)();
  PeakKind kind;
};

constexpr std::array peak_ops{
    PeakOp{"copy", &PeakPlanner::plan_copy, PeakKind::bandwidth},
    PeakOp{"read", &PeakPlanner::plan_read, PeakKind::bandwidth},
    PeakOp{"write", &PeakPlanner::plan_write, PeakKind::bandwidth},
    PeakOp{"triad", &PeakPlanner::plan_triad, PeakKind::bandwidth},
    PeakOp{"flops", &PeakPlanner::plan_flops, PeakKind::flops},
    PeakOp{"launch", &PeakPlanner::plan_launch, PeakKind::other},
    PeakOp{"upload", &PeakPlanner::plan_upload, PeakKind::other},
    PeakOp{"download", &PeakPlanner::plan_download, PeakKind::other},
};

Plan plan_peak(const WorkloadRequest& request) {
  const PeakOp& op = *std::ranges::find(peak_ops, request.get_choice("op"), &PeakOp::name);
  Plan plan = (PeakPlanner(request).*op.make_plan)();
  plan.work.peak = op.kind;
  return plan;
}

}  // namespace

Workload make_peak_workload() {
  StringList names;
  for (const PeakOp& op : peak_ops) names.emplace_back(op.name);
  return {"peak",
          "measures peak bandwidth, FLOP/s, launch latency and transfer rates",
          {{"op", "copy", "the microbenchmark", names},
           {"type", "float", "the element type", split_whitespace("float double uint ulong")},
           {"n", Number(1U << 26U),
            "the number of elements; the default is 64 for launch, and depends on the device for "
            "flops"}},
          {},
          {},
          plan_peak};
}

}  // namespace clbench
