#include "workloads/reduce/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "support/parallel.hpp"
#include "workloads/accumulation.hpp"

namespace clbench {
namespace {

using Extended = long double;

template <class T>
T find_min_or_max(std::span<const T> a, bool is_min) {
  T best = a[0];
  for (const T x : a) {
    if (std::isnan(best) || (is_min ? x < best : x > best)) best = x;
  }
  return best;
}

// Reduces in the precision of `Out`. This is the baseline, and the reference for exact results.
template <class Out, class T>
Out reduce_native_precision(Reduction op, std::span<const T> a, std::span<const T> b) {
  const auto add = [](Out sum, T x) { return add_wrapping(sum, Out(x)); };
  switch (op) {
    case Reduction::sum: return std::accumulate(a.begin(), a.end(), Out(0), add);
    case Reduction::prod:
      return Out(std::accumulate(a.begin(), a.end(), T(1),
                                 [](T x, T y) { return multiply_wrapping(x, y); }));
    case Reduction::dot:
      return std::inner_product(a.begin(), a.end(), b.begin(), Out(0), add,
                                [](T x, T y) { return multiply_wrapping(x, y); });
    case Reduction::mean:
      return Out(double(reduce_native_precision<Out>(Reduction::sum, a, b)) / double(a.size()));
    case Reduction::stddev: {
      const Out mean = reduce_native_precision<Out>(Reduction::mean, a, b);
      const auto add_square = [&](Out sum, T x) {
        return add_wrapping(sum, multiply_wrapping(Out(Out(x) - mean), Out(Out(x) - mean)));
      };
      return Out(std::sqrt(double(std::accumulate(a.begin(), a.end(), Out(0), add_square)) /
                           double(a.size() - 1)));
    }
    case Reduction::min:
    case Reduction::max: return Out(find_min_or_max(a, op == Reduction::min));
  }
  std::unreachable();
}

template <class Term>
Extended sum_extended_precision(size_t n, Term term) {
  std::vector<CompensatedSum> chunk_sums(ceil_div(n, default_chunk_size));
  parallel_for(n, [&](size_t begin, size_t end) {
    CompensatedSum sum;
    for (size_t i = begin; i < end; ++i) sum.add(term(i));
    chunk_sums[begin / default_chunk_size] = sum;
  });
  CompensatedSum all;
  for (const CompensatedSum& chunk_sum : chunk_sums) all.add(chunk_sum.get_value());
  return all.get_value();
}

template <class T>
Extended multiply_extended_precision(std::span<const T> a) {
  Extended significand = 1;
  long exponent = 0;
  for (const T x : a) {
    significand *= x;
    if (std::abs(significand) > 0x1p-999L && std::abs(significand) < 0x1p999L) continue;
    int shift = 0;
    significand = std::frexp(significand, &shift);
    exponent += shift;
  }
  return std::scalbln(significand, std::clamp(exponent, -3000L, 3000L));
}

struct BoundedValue {
  Extended value;
  Extended error_bound;
};

template <class T>
BoundedValue reduce_extended_precision(Reduction op, Scalar accumulator, std::span<const T> a,
                                       std::span<const T> b) {
  const size_t n = a.size();
  if (op == Reduction::prod) {
    const Extended product = multiply_extended_precision(a);
    return {product, std::abs(product) * get_product_error_bound(n, accumulator)};
  }
  const auto term = [&](size_t i) {
    return op == Reduction::dot ? Extended(a[i]) * b[i] : Extended(a[i]);
  };
  const Extended error = get_sum_error_bound(n, accumulator);
  const Extended sum = sum_extended_precision(n, term);
  const Extended error_bound =
      error * sum_extended_precision(n, [&](size_t i) { return std::abs(term(i)); });
  if (op == Reduction::mean) return {sum / n, error_bound / n};
  if (op != Reduction::stddev) return {sum, error_bound};
  const Extended mean =
      sum / n + sum_extended_precision(n, [&](size_t i) { return a[i] - sum / n; }) / n;
  const Extended squares =
      sum_extended_precision(n, [&](size_t i) { return (a[i] - mean) * (a[i] - mean); });
  const Extended deviation = std::sqrt(squares / std::max<size_t>(n - 1, 1));
  // The kernel rounds 64-bit integers when it converts them to double.
  return {deviation,
          2 * error * deviation + (sizeof(T) == 8 && !is_real<T> ? 0x1p-52L * std::abs(mean) : 0)};
}

constexpr Extended min_normal_input = std::numeric_limits<float>::min();

// Returns by how much `result` can change if subnormal float operands and results become 0.
Extended compute_flush_error(Reduction op, Scalar accumulator, std::span<const float> a,
                             std::span<const float> b, Extended result) {
  const auto is_subnormal = [](float x) { return std::fpclassify(x) == FP_SUBNORMAL; };
  // A term and its addition may each lose a subnormal.
  constexpr Extended term_error = 2 * min_normal_input;
  switch (op) {
    case Reduction::sum: return term_error * a.size();
    case Reduction::dot:
      return sum_extended_precision(a.size(), [&](size_t i) {
        const bool may_be_zero = is_subnormal(a[i]) || is_subnormal(b[i]);
        return term_error + (may_be_zero ? std::abs(Extended(a[i]) * b[i]) : 0);
      });
    case Reduction::prod: return std::ranges::any_of(a, is_subnormal) ? std::abs(result) : 0;
    case Reduction::mean: return term_error;
    // In a float accumulator, the squares are flushed too.
    case Reduction::stddev:
      return 2 * (accumulator == Scalar::f32 ? std::sqrt(term_error) : term_error);
    case Reduction::min:
    case Reduction::max: return std::abs(result) < min_normal_input ? term_error : 0;
  }
  std::unreachable();
}

// Adds the error of flushing to the bound of `expected`. Where a flushed factor times infinity is
// NaN, the bound is infinite.
void add_flush_error(const ReduceProblem& problem, ExpectedOutputSpec& expected) {
  const auto generate = [](Array& out, const ArrayList& in, Reduction op, Scalar accumulator) {
    const Extended error = compute_flush_error(op, accumulator, in[2]->as<float>(),
                                               in.back()->as<float>(), in[0]->at(0).to_double());
    out.set(0, in[1]->at(0).to_double() + (std::isnan(error) ? 0 : double(error)));
  };
  std::vector<LazyArray> inputs{
      expected.values.value(),
      expected.absolute_error_bounds.value_or(make_constant_array(Scalar::f64, 1, 0))};
  inputs.insert(inputs.end(), problem.inputs.begin(), problem.inputs.end());
  expected.absolute_error_bounds =
      make_lazy_array("reduction bound with flushing", Scalar::f64, 1, inputs, generate, problem.op,
                      problem.accumulator);
}

// Returns two scalars: the reference value and its absolute error bound.
LazyArray make_bounded_result(const ReduceProblem& problem) {
  const auto generate = [](Array& out, const ArrayList& in, Reduction op, Scalar accumulator) {
    visit_number_type(in[0]->scalar(), [&]<class T>(T) {
      const BoundedValue result =
          reduce_extended_precision(op, accumulator, in[0]->as<T>(), in.back()->as<T>());
      out.as<Extended>()[0] = result.value;
      out.as<Extended>()[1] = std::isfinite(double(result.error_bound)) ? result.error_bound : 0;
    });
  };
  return make_lazy_array("extended reduction", Scalar::extended, 2, problem.inputs, generate,
                         problem.op, problem.accumulator);
}

LazyArray select_element(const LazyArray& bounded, size_t index, Scalar scalar) {
  const auto generate = [](Array& out, const ArrayList& in, size_t source_index) {
    visit_scalar_type(out.scalar(), [&]<class T>(T) {
      if constexpr (std::is_floating_point_v<T>)
        out.as<T>()[0] = T(in[0]->as<Extended>()[source_index]);
    });
  };
  return make_lazy_array("reduction result", scalar, 1, {bounded}, generate, index);
}

void generate_native_reduction(Array& out, const ArrayList& in, Reduction op) {
  visit_number_type(in[0]->scalar(), [&]<class T>(T) {
    const auto a = in[0]->as<T>();
    if (out.scalar() == in[0]->scalar()) {
      out.as<T>()[0] = reduce_native_precision<T>(op, a, in.back()->as<T>());
    } else {
      out.as<double>()[0] = reduce_native_precision<double>(op, a, a);
    }
  });
}

ExpectedOutputSpec make_expected_ieee_reduction(const ReduceProblem& problem, bool is_exact) {
  if (!is_floating(problem.result) || problem.op == Reduction::min ||
      problem.op == Reduction::max) {
    return {make_lazy_array("native reduction", problem.result, 1, problem.inputs,
                            generate_native_reduction, problem.op)};
  }
  const LazyArray bounded = make_bounded_result(problem);
  if (is_exact) return {select_element(bounded, 0, problem.result)};
  // Without double precision, the final division and square root have the error of float.
  const double ulp = problem.accumulator == Scalar::f32 ? 6 : 1;
  return {.values = select_element(bounded, 0, get_reference_scalar(problem.result)),
          .tolerance = Tolerance::from_ulp(ulp),
          .absolute_error_bounds = select_element(bounded, 1, Scalar::f64)};
}

}  // namespace

ExpectedOutputSpec make_expected_reduction(const ReduceProblem& problem, bool is_exact) {
  ExpectedOutputSpec expected = make_expected_ieee_reduction(problem, is_exact);
  if (problem.flushes_subnormals && !is_exact) add_flush_error(problem, expected);
  return expected;
}

Baseline make_reduce_baseline(const ReduceProblem& problem, const std::string& name) {
  return {"C++ loop of " + name, problem.inputs, [problem](const ArrayList& in) {
            return [=, out = make_prefaulted_array(problem.result, 1)] {
              generate_native_reduction(*out, in, problem.op);
            };
          }};
}

}  // namespace clbench
