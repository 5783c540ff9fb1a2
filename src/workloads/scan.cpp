#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include "data/array.hpp"
#include "data/cache_key.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/accumulation.hpp"
#include "workloads/kernels.hpp"
#include "workloads/registry.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

struct ScanProblem {
  bool is_product;
  bool is_inclusive;
  Scalar accumulator;
  bool flushes_subnormals = false;  // the input is float, and the device lacks CL_FP_DENORM

  std::string get_cache_key() const {
    return make_cache_key(is_product, is_inclusive, accumulator, flushes_subnormals);
  }
};

void scan_native_precision(const ScanProblem& scan, const Array& in, Array& out) {
  visit_number_type(in.scalar(), [&]<class T>(T) {
    const auto a = in.as<T>();
    const auto run_scan = [&](auto op, T start) {
      if (scan.is_inclusive)
        std::inclusive_scan(a.begin(), a.end(), out.as<T>().begin(), op, start);
      if (!scan.is_inclusive)
        std::exclusive_scan(a.begin(), a.end(), out.as<T>().begin(), start, op);
    };
    if (scan.is_product) return run_scan([](T x, T y) { return multiply_wrapping(x, y); }, 1);
    run_scan([](T x, T y) { return add_wrapping(x, y); }, 0);
  });
}

// Writes the scan of `in` to `out`. step(x) accumulates the element x and returns the running
// value; `start` is the first output of an exclusive scan.
template <class Out, class Step>
void scan_with(const ScanProblem& scan, const Array& in, std::span<Out> out, Out start, Step step) {
  visit_number_type(in.scalar(), [&]<class T>(T) {
    if constexpr (is_real<T>) {
      const auto a = in.as<T>();
      if (!scan.is_inclusive) out[0] = start;
      for (size_t i = 0, to = scan.is_inclusive ? 0 : 1; to < out.size(); ++i, ++to)
        out[to] = Out(step(a[i]));
    }
  });
}

template <class Out>
void scan_extended_precision(const ScanProblem& scan, const Array& in, std::span<Out> out) {
  if (scan.is_product)
    return scan_with<Out>(scan, in, out, 1,
                          [product = 1.0L](auto x) mutable { return product *= x; });
  scan_with<Out>(scan, in, out, 0, [sum = CompensatedSum()](auto x) mutable {
    sum.add(x);
    return sum.get_value();
  });
}

void generate_scan_error_bounds(Array& out, const ArrayList& in, const ScanProblem& scan) {
  const long double error = (scan.is_product ? get_product_error_bound : get_sum_error_bound)(
      out.size(), scan.accumulator);
  constexpr long double min_normal = std::numeric_limits<float>::min();
  long double magnitude = scan.is_product ? 1 : 0;
  long double flush_error = 0;
  bool may_be_zero = false;  // a product with a flushed factor or partial result
  scan_with<double>(scan, *in[0], out.as<double>(), 0, [&](auto x) {
    magnitude = scan.is_product ? magnitude * std::abs(x) : magnitude + std::abs(x);
    if (scan.flushes_subnormals) {
      may_be_zero |= std::abs(x) < min_normal || magnitude < min_normal;
      // A term and its addition may each lose a subnormal.
      flush_error = scan.is_product ? (may_be_zero ? magnitude : 0) : flush_error + 2 * min_normal;
    }
    const auto error_bound = double(error * magnitude + flush_error);
    return std::isfinite(error_bound) ? error_bound : 0;
  });
}

void generate_native_scan(Array& out, const ArrayList& in, const ScanProblem& scan) {
  scan_native_precision(scan, *in[0], out);
}

void generate_extended_scan(Array& out, const ArrayList& in, const ScanProblem& scan) {
  if (out.scalar() == Scalar::f64) return scan_extended_precision(scan, *in[0], out.as<double>());
  scan_extended_precision(scan, *in[0], out.as<long double>());
}

// `is_exact`: no operation on the values of `a` rounds.
ExpectedOutputSpec make_expected_scan(const ScanProblem& scan, const LazyArray& a, bool is_exact) {
  if (is_exact || !is_floating(a.scalar))
    return {make_lazy_array("native scan", a.scalar, a.size, {a}, generate_native_scan, scan)};
  return {.values = make_lazy_array("extended scan", get_reference_scalar(a.scalar), a.size, {a},
                                    generate_extended_scan, scan),
          .tolerance = Tolerance::from_ulp(1),
          .absolute_error_bounds = make_lazy_array("scan error bounds", Scalar::f64, a.size, {a},
                                                   generate_scan_error_bounds, scan)};
}

struct ScanTiling {
  size_t threads;
  size_t vector_length;
  size_t vectors_per_thread;
};

// A CPU's tile fits its second-level cache, and a GPU's its local memory.
ScanTiling select_scan_tiling(const TuningPolicy& policy, Type type) {
  const size_t vector_length = policy.get_vector_length(type.get_byte_size());
  if (!policy.is_gpu())
    return {1, vector_length, 128 * 1024 / (vector_length * type.get_byte_size())};
  return {policy.get_work_group_size(), vector_length, policy.is_nvidia() ? 9U : 5U};
}

// `plan` must have its program and the buffer "a".
void add_output_and_steps(const ScanProblem& scan, const ScanTiling& tiling, bool is_exact,
                          Plan& plan) {
  const BufferArgument input = get_buffer_argument(plan, "a");
  const Buffer a = plan.buffers[input.buffer_index];
  const size_t tiles =
      ceil_div(a.count, tiling.threads * tiling.vector_length * tiling.vectors_per_thread);
  const BufferArgument out = plan.add_buffer(make_output_buffer(
      "out", a.type, a.count, make_expected_scan(scan, *a.initial_values, is_exact)));
  const BufferArgument state =
      plan.add_buffer(make_scratch_buffer("state", {Scalar::u32, 4}, tiles + 1));
  plan.steps = {Fill{state.buffer_index, 0},
                make_group_launch("scan", tiles, tiling.threads,
                                  {input, out, make_number_argument(a.count), state})};
}

Plan plan_scan(const WorkloadRequest& request) {
  const Type type = request.get_type();
  const ScanProblem scan{request.get_choice("op") == "prod",
                         request.get_choice("kind") == "inclusive",
                         select_accumulator(type.scalar, request.get_device()),
                         type.scalar == Scalar::f32 && !request.get_device().float_subnormals};
  const size_t n = request.get_length("n", {"a"}, type);
  const TuningPolicy policy(request);
  const ScanTiling tiling = select_scan_tiling(policy, type);
  Plan plan{.work = {double(n), 2.0 * double(n * type.get_byte_size())}};
  plan.program = policy.make_program({"scan.cl"}, plan.work.bytes);
  define_group_scan(plan.program, tiling.threads, scan.accumulator, scan.is_product);
  define_vector_type(plan.program, "IN", policy, type.scalar, tiling.vector_length);
  if (!policy.is_gpu())
    define_number(plan.program, "COMPUTE_UNITS", policy.get_compute_unit_count());
  define_number(plan.program, "VECTOR_LENGTH", tiling.vector_length);
  define_number(plan.program, "VECTORS_PER_THREAD", tiling.vectors_per_thread);
  define_number(plan.program, "INCLUSIVE", scan.is_inclusive ? 1 : 0);
  define_number(plan.program, "LOOKBACK_WINDOW", std::min<size_t>(tiling.threads, 128));
  define_number(plan.program, "MAX_SPIN_COUNT", policy.is_nvidia() ? 4096 : 256);

  const auto generate = scan.is_product ? make_random_factors : make_random_terms;
  const BufferArgument a = plan.add_buffer(request.make_input_buffer(
      "a", type, n, [&](RandomStream stream) { return generate(stream, type.scalar, n); }));
  add_output_and_steps(scan, tiling, false, plan);
  plan.baseline = {scan.is_inclusive ? "std::inclusive_scan" : "std::exclusive_scan",
                   {*plan.buffers[a.buffer_index].initial_values},
                   [scan](const ArrayList& in) {
                     return [=, out = make_prefaulted_array(in[0]->scalar(), in[0]->size())] {
                       scan_native_precision(scan, *in[0], *out);
                     };
                   }};
  if (is_floating(type.scalar) && !scan.is_product) {
    Plan exact{.program = plan.program,
               .buffers = {make_small_integer_buffer(request, "a", type, n)},
               .label = "small integers"};
    add_output_and_steps(scan, tiling, true, exact);
    plan.validation_plans.push_back(std::move(exact));
  }
  return plan;
}

}  // namespace

Workload make_scan_workload() {
  return {"scan",
          "computes prefix sums or prefix products",
          {{"op", "sum", "the scan operator", split_whitespace("sum prod")},
           {"kind", "exclusive", "whether out[i] includes a[i]",
            split_whitespace("exclusive inclusive")},
           {"type", "uint", "the element type", get_number_type_names()},
           {"n", Number(1U << 24U), "the number of elements"}},
          {"a"},
          {"out"},
          plan_scan};
}

}  // namespace clbench
