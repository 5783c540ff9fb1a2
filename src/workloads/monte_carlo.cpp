#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "support/parallel.hpp"
#include "workloads/generators.hpp"
#include "workloads/kernels.hpp"
#include "workloads/registry.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

constexpr size_t max_draw_count = size_t{1} << 40U;  // so that the fixed-point sum fits 64 bits
constexpr size_t lcg_period = size_t{1} << 32U;

// Returns the estimate of the integral, and the sum of the stream's words.
template <class Real>
std::pair<double, uint32_t> integrate(bool is_lcg, uint32_t seed, size_t n) {
  constexpr Real width = std::numbers::pi_v<Real> / 2;
  HostGenerator generator(is_lcg, seed);
  double integrand_sum = 0;
  uint32_t checksum = 0;
  for (size_t i = 0; i < n; ++i) {
    const uint32_t word = generator.generate_next();
    checksum += word;
    integrand_sum += std::sin(width * to_unit_float(word));
  }
  return {integrand_sum / double(n) * width, checksum};
}

void generate_integral_and_checksum(Array& out, const ArrayList& in, bool is_lcg, size_t n) {
  const auto [integral, checksum] = integrate<double>(is_lcg, in[0]->as<uint32_t>()[0], n);
  out.set(0, integral);
  out.set(1, checksum);
}

// The same estimate is checked twice: "out" against the host's estimate from the same stream, and
// "integral" against the true value 1.
void add_outputs(bool is_lcg, const LazyArray& seed, size_t n, Plan& plan) {
  const LazyArray reference = make_lazy_array("integral and checksum", Scalar::f64, 2, {seed},
                                              generate_integral_and_checksum, is_lcg, n);
  const auto copy_element = [](Array& out, const ArrayList& in, size_t index) {
    out.set(0, in[0]->at(index));
  };
  const auto select_element = [&](size_t index, Scalar scalar) {
    return make_lazy_array("integration result", scalar, 1, {reference}, copy_element, index);
  };
  const auto make_tolerance = [](double error) {
    return Tolerance{.rule = Tolerance::Rule::absolute_relative, .abs = error};
  };
  constexpr double rounding = 1e-6;
  const double deviation = std::sqrt((std::numbers::pi * std::numbers::pi / 8 - 1) / double(n));
  plan.add_buffer(
      make_output_buffer("out", {}, 1, {select_element(0, Scalar::f64), make_tolerance(rounding)}));
  plan.add_buffer(make_output_buffer(
      "integral", {}, 1,
      {make_constant_array(Scalar::f64, 1, 1), make_tolerance(6 * deviation + rounding)}));
  plan.add_buffer(
      make_output_buffer("checksum", {Scalar::u32}, 1, {select_element(1, Scalar::u32)}));
  plan.baseline = {"C++ loop of sinf", {seed}, [=](const ArrayList& in) {
                     return [=, out = make_prefaulted_array(Scalar::f64, 1)] {
                       out->set(0, integrate<float>(is_lcg, in[0]->as<uint32_t>()[0], n).first);
                     };
                   }};
}

Plan plan_monte_carlo(const WorkloadRequest& request) {
  const bool is_lcg = request.get_choice("generator") == "lcg";
  const size_t n = request.get_integer("n", 1, is_lcg ? lcg_period : max_draw_count);
  const TuningPolicy policy(request);
  const size_t threads = policy.get_work_group_size();
  // A lane's 32-bit sum holds at most 512 integrand values, which is 128 iterations.
  const size_t iterations =
      policy.is_gpu()
          ? std::clamp<size_t>(std::bit_floor(n / (8192 * policy.get_compute_unit_count())), 4, 128)
          : 128;
  const size_t groups = ceil_div(n, threads * policy.get_simd_width() * 4 * iterations);

  Plan plan{.program = policy.make_program({"monte_carlo.cl"}),
            .work = {.items = double(n), .unit = "samples"}};
  define_group_scan(plan.program, threads, Scalar::u64);
  if (is_lcg) define_number(plan.program, "LCG", 1);
  const LazyArray seeds = make_random_bits_array(request.make_stream("seed"), Scalar::u32, 1);
  const BufferArgument seed = plan.add_buffer({"seed", {Scalar::u32}, 1, seeds});
  add_outputs(is_lcg, seeds, n, plan);
  const BufferArgument partials =
      plan.add_buffer(make_scratch_buffer("partials", {Scalar::u64, 2}, groups));
  plan.steps = {
      make_group_launch(
          "accumulate_samples", groups, threads,
          {seed, make_number_argument(n), make_number_argument(iterations), partials}),
      make_group_launch("reduce_partials", 1, threads,
                        {partials, make_number_argument(groups), make_number_argument(n),
                         get_buffer_argument(plan, "out"), get_buffer_argument(plan, "integral"),
                         get_buffer_argument(plan, "checksum")})};
  return plan;
}

}  // namespace

Workload make_monte_carlo_workload() {
  return {"monte_carlo",
          "estimates the integral of sin over [0, pi/2]",
          {make_generator_parameter(), {"n", Number(1U << 24U), "the number of samples"}},
          {},
          {"out"},
          plan_monte_carlo};
}

}  // namespace clbench
