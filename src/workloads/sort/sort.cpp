// The workloads radix_sort and batched_sort.
#include <cstddef>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/kernels.hpp"
#include "workloads/registry.hpp"
#include "workloads/sort/keys.hpp"
#include "workloads/sort/steps.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

LazyArray make_index_array(Type type, size_t size) {
  return make_lazy_array("sort value indexes", type.scalar, size, {},
                         [](Array& out, const ArrayList&) {
                           parallel_for_each(out.size(), [&](size_t i) { out.set(i, i); });
                         });
}

Plan plan_sort(const WorkloadRequest& request, const SortProblem& problem) {
  const size_t n = problem.get_key_count();
  const std::string distribution = request.get_choice("distribution");
  const Tolerance same_bits{Tolerance::Rule::bits};
  const size_t element_bytes =
      problem.type.get_byte_size() + (problem.value_type ? problem.value_type->get_byte_size() : 0);
  Plan plan{.work = {.items = double(n), .bytes = 2.0 * double(n * element_bytes), .unit = "keys"}};
  plan.add_buffer(request.make_input_buffer("keys", problem.type, n, [&](RandomStream stream) {
    return make_keys(stream, problem, distribution);
  }));
  std::vector<LazyArray> inputs{*plan.buffers.back().initial_values};
  plan.add_buffer(make_output_buffer("sorted_keys", problem.type, n,
                                     {make_sorted_keys(problem, inputs[0]), same_bits}));
  if (problem.value_type) {
    plan.add_buffer(request.make_input_buffer("values", *problem.value_type, n, [&](RandomStream) {
      return make_index_array(*problem.value_type, n);
    }));
    inputs.push_back(*plan.buffers.back().initial_values);
    plan.add_buffer(
        make_output_buffer("sorted_values", *problem.value_type, n,
                           {make_sorted_values(problem, inputs[0], inputs[1]), same_bits}));
  }
  if (problem.arrays > 1) {
    for (Buffer& buffer : plan.buffers) buffer.shape = {problem.arrays, problem.length};
  }
  plan.baseline = make_sort_baseline(problem, inputs);
  add_sort_steps(problem, TuningPolicy(request), plan);
  if (n > max_sort_size)
    plan.skip_reason = fmt::format("a sort takes at most {} keys", max_sort_size);
  return plan;
}

Plan plan_radix_sort(const WorkloadRequest& request) {
  SortProblem problem{request.get_type()};
  if (request.get_choice("values") != "none") {
    problem.value_type = request.get_type("values");
  } else if (request.get_user_data().has("values")) {
    throw ParameterError("values",
                         R"(the buffer 'values' needs the parameter "values": "uint" or "ulong")");
  }
  problem.length = request.get_length("n", {"keys"}, problem.type);
  const size_t width = 8 * problem.type.get_byte_size();
  const size_t bits = request.get_integer("bits", 0, width);
  problem.bits = bits == 0 ? width : bits;
  if (problem.bits < width && problem.type.scalar != get_unsigned_scalar(problem.type.scalar)) {
    throw ParameterError("bits", "only uint and ulong keys can be sorted by some of their bits");
  }
  return plan_sort(request, problem);
}

Plan plan_batched_sort(const WorkloadRequest& request) {
  SortProblem problem{request.get_type(), request.get_integer("arrays", 1, max_sort_size),
                      request.get_integer("length", 1, max_sort_size)};
  problem.bits = 8 * problem.type.get_byte_size();
  // The number of the user's keys determines whichever of `arrays` and `length` is not set.
  if (const auto count = request.get_user_data().get_count("keys", problem.type)) {
    if (!request.has_parameter("arrays")) problem.arrays = ceil_div(*count, problem.length);
    if (request.has_parameter("arrays") && !request.has_parameter("length"))
      problem.length = ceil_div(*count, problem.arrays);
    if (problem.get_key_count() != *count) {
      throw ParameterError(
          "length", fmt::format("the {} are not {} of {}; set \"arrays\" or \"length\" to fit",
                                format_count(*count, "key"), format_count(problem.arrays, "array"),
                                problem.length));
    }
  }
  if (problem.get_key_count() > max_buffer_elements)
    throw ParameterError("arrays", "arrays * length is over the limit of 2^48");
  return plan_sort(request, problem);
}

}  // namespace

Workload make_radix_sort_workload() {
  return {
      "radix_sort",
      "sorts keys, or key-value pairs stably",
      {{"type", "uint", "the key type", get_key_type_names()},
       {"n", Number(1U << 20U), "the number of keys"},
       {"values", "none", "the value type of key-value pairs", split_whitespace("none uint ulong")},
       {"bits", Number(0), "the number of low key bits that are compared; 0 means all"},
       {"distribution", "uniform", "the distribution of generated keys", get_distribution_names()}},
      {"keys", "values"},
      {"sorted_keys", "sorted_values"},
      plan_radix_sort};
}

Workload make_batched_sort_workload() {
  return {"batched_sort",
          "sorts many arrays of equal length independently",
          {{"type", "int", "the key type", get_key_type_names()},
           {"arrays", Number(512), "the number of arrays"},
           {"length", Number(2048), "the number of keys per array"},
           {"distribution", "shuffled", "the distribution of generated keys",
            get_distribution_names()}},
          {"keys"},
          {"sorted_keys"},
          plan_batched_sort};
}

}  // namespace clbench
