// Float kernels are simulated on the host, on seeded data.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "expression/error_model.hpp"
#include "expression/evaluator.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "support.hpp"

namespace clbench {
namespace {

using Floats = std::vector<float>;

Floats draw_floats(unsigned seed, size_t count, float low, float high) {
  std::mt19937 engine(seed);
  Floats values(count);
  std::ranges::generate(values, [&] { return std::uniform_real_distribution(low, high)(engine); });
  return values;
}

// A formula over the float buffer x.
class FloatFormula {
 public:
  FloatFormula(const std::string& text, const Floats& x, const ErrorModel::Options& options = {})
      : formula_(parse_expression(text), make_scope(x), {.error_model = ErrorModel(options)}),
        arrays_(ArrayCache().get(formula_.get_inputs())) {}

  [[nodiscard]] FormulaResult evaluate(size_t index = 0) const {
    FormulaResult result;
    formula_.evaluate_range(index, index + 1, {}, arrays_,
                            [&](size_t /*first_position*/, std::span<const FormulaResult> results) {
                              result = results.front();
                            });
    return result;
  }

 private:
  static Scope make_scope(const Floats& x) {
    Array values(Scalar::f32, x.size());
    std::ranges::copy(x, values.as<float>().begin());
    return {.names = {{"n", make_constant(x.size())}},
            .get_initial_values = [array = make_list_array(std::move(values))](const std::string&) {
              return array;
            }};
  }

  Formula formula_;
  ArrayList arrays_;
};

bool is_within_bound(double actual, const FormulaResult& expected) {
  return std::abs(actual - float(expected.value.to_double())) <= expected.error_bound;
}

float sum_sequentially(std::span<const float> terms) {
  return std::accumulate(terms.begin(), terms.end(), 0.0F);
}

float sum_as_tree(std::span<const float> terms) {
  if (terms.size() == 1) return terms[0];
  return sum_as_tree(terms.first(terms.size() / 2)) + sum_as_tree(terms.subspan(terms.size() / 2));
}

void expect_all_orders_pass(const std::string& text, const Floats& x, Floats terms, unsigned seed) {
  SCOPED_TRACE(text + ", n = " + std::to_string(x.size()) + ", seed " + std::to_string(seed));
  const FormulaResult expected = FloatFormula(text, x).evaluate();
  EXPECT_TRUE(is_within_bound(sum_sequentially(terms), expected));
  EXPECT_TRUE(is_within_bound(sum_as_tree(terms), expected));
  std::ranges::shuffle(terms, std::mt19937(seed));
  EXPECT_TRUE(is_within_bound(sum_sequentially(terms), expected));
}

TEST(ErrorModel, EveryFunctionHasARule) {
  for (const std::string& name : get_function_names()) {
    if (find_function(name)) {
      EXPECT_NO_THROW(std::ignore = get_error_rule(name)) << name;
    }
  }
}

TEST(ErrorModel, SumsPassInEveryOrder) {
  for (const auto& [count, seed_count] :
       std::map<size_t, unsigned>{{3, 100}, {64, 100}, {4096, 10}, {1U << 20U, 1}}) {
    for (unsigned seed = 0; seed < seed_count; ++seed) {
      const Floats x = draw_floats(seed, count, -1, 1);
      expect_all_orders_pass("sum(k, 0, n, x[k])", x, x, seed);
      // Many small positive terms round downwards together.
      Floats squares = x;
      for (float& value : squares) value *= value;
      expect_all_orders_pass("sum(k, 0, n, x[k] * x[k])", x, squares, seed);
    }
  }
  for (const float term : draw_floats(1, 10, 0, 1)) {
    const Floats equal_terms(20000, term);
    expect_all_orders_pass("sum(k, 0, n, x[k])", equal_terms, equal_terms, 0);
  }
}

TEST(ErrorModel, ADroppedTermOfASumFails) {
  const Floats x = draw_floats(1, 4096, 0.5, 1);
  EXPECT_FALSE(is_within_bound(sum_sequentially(std::span(x).subspan(1)),
                               FloatFormula("sum(k, 0, n, x[k])", x).evaluate()));
}

TEST(ErrorModel, ALongSumOfMixedSignsFailsWithAnErrorOfOnePercentOfItsScale) {
  const Floats x = draw_floats(1, 1U << 20U, -1, 1);
  const double typical_sum = std::sqrt(double(x.size()) / 3);
  EXPECT_FALSE(is_within_bound(sum_as_tree(x) + typical_sum / 100,
                               FloatFormula("sum(k, 0, n, x[k])", x).evaluate()));
}

struct SimulatedKernel {
  std::string formula;
  float low;
  float high;
  std::function<float(const Floats& x, size_t i)> compute;
};

float compute_softmax(const Floats& x, size_t i) {
  const float maximum = std::ranges::max(x);
  float total = 0;
  for (const float value : x) total += std::exp(value - maximum);
  return std::exp(x[i] - maximum) * (1 / total);
}

TEST(ErrorModel, EquivalentKernelsPassAndAnErrorOfOneThousandthFails) {
  const std::vector<SimulatedKernel> kernels{
      {"exp(x[i]) / sum(k, 0, n, exp(x[k]))", -40, 40, compute_softmax},
      {"x[i] / 3", -1e-20F, 1e-20F, [](const Floats& x, size_t i) { return x[i] * (1.0F / 3); }},
      {"0.1 * x[i] + 0.7", 0, 1,
       [](const Floats& x, size_t i) { return std::fma(0.1F, x[i], 0.7F); }},
      {"exp(x[i] * 100 - 50)", 0, 1,
       [](const Floats& x, size_t i) {
         return std::exp2((x[i] * 100 - 50) * std::numbers::log2e_v<float>);
       }},
      {"x[i]^5 / sqrt(x[i])", 0, 9,
       [](const Floats& x, size_t i) { return x[i] * x[i] * x[i] * x[i] * std::sqrt(x[i]); }},
      {"i % 4 == 0 ? x[i] / 8 : -1e9", 0, 1,
       [](const Floats& x, size_t i) { return i % 4 == 0 ? x[i] / 8 : -1e9F; }},
      {"sum(k, 0, i + 1, x[k])", 0, 1,
       [](const Floats& x, size_t i) { return sum_as_tree(std::span(x).first(i + 1)); }}};
  for (const SimulatedKernel& kernel : kernels) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Floats x = draw_floats(seed, 64, kernel.low, kernel.high);
      const FloatFormula formula(kernel.formula, x);
      for (size_t i = 0; i < x.size(); ++i) {
        const float actual = kernel.compute(x, i);
        ASSERT_TRUE(is_within_bound(actual, formula.evaluate(i))) << kernel.formula << " " << x[i];
        ASSERT_FALSE(is_within_bound(actual * 1.001, formula.evaluate(i)))
            << kernel.formula << " " << x[i];
      }
    }
  }
}

TEST(ErrorModel, IllConditionedKernelsPass) {
  const std::vector<SimulatedKernel> kernels{
      {"sin(1000 * x[i])", -1, 1, [](const Floats& x, size_t i) { return std::sin(1000 * x[i]); }},
      {"x[i] + 0.3 - 0.3001", -1e-3F, 1e-3F,
       [](const Floats& x, size_t i) { return x[i] + (0.3F - 0.3001F); }},
      {"x[i] * (1 - 0.9999)", 1, 2, [](const Floats& x, size_t i) { return x[i] * (1 - 0.9999F); }},
      {"1 / (1 + exp(x[i]))", 80, 110,
       [](const Floats& x, size_t i) { return 1 / (1 + std::exp(x[i])); }},
      {"log(x[i] * x[i])", 0.999F, 1.001F,
       [](const Floats& x, size_t i) { return std::log(x[i] * x[i]); }},
      {"floor(x[i] * 10)", 0.699999F, 0.700001F,
       [](const Floats& x, size_t i) { return std::floor(x[i] * 10); }},
      {"floor(x[i] / 0.1)", 0.699999F, 0.700001F,
       [](const Floats& x, size_t i) { return std::floor(x[i] / 0.1F); }},
      {"x[i] * 10 % 1", 0.699999F, 0.700001F,
       [](const Floats& x, size_t i) { return std::fmod(x[i] * 10, 1.0F); }},
      {"x[floor(x[i] * 10)]", 0.699999F, 0.700001F,
       [](const Floats& x, size_t i) { return x[size_t(x[i] * 10)]; }},
      {"x[i] * 10 < 7 ? 5 : -5", 0.699999F, 0.700001F,
       [](const Floats& x, size_t i) { return x[i] * 10 < 7 ? 5.0F : -5.0F; }}};
  for (const SimulatedKernel& kernel : kernels) {
    const Floats x = draw_floats(1, 2000, kernel.low, kernel.high);
    const FloatFormula formula(kernel.formula, x);
    for (size_t i = 0; i < x.size(); ++i) {
      const FormulaResult expected = formula.evaluate(i);
      ASSERT_TRUE(is_within_bound(kernel.compute(x, i), expected)) << kernel.formula << " " << x[i];
      ASSERT_TRUE(std::isfinite(expected.error_bound)) << kernel.formula << " " << x[i];
    }
  }
}

TEST(ErrorModel, TheFastPathForRealsGivesTheSameBounds) {
  Floats x = draw_floats(1, 200, -2, 2);
  x.insert(x.end(), {0, 1, 0.1F, 1e-40F, 3e38F, INFINITY, NAN});
  // An operand of min() takes the general path.
  for (const std::string text :
       {"2.5 * x[i] - i / 7", "exp(-x[i]) * sin(3 * x[i])", "1 / (x[i] - 1)",
        "sqrt(abs(x[i]))^3 + log(x[i])", "x[i] > 0.1 ? x[i] / 3 : 5"}) {
    const FloatFormula fast(text, x);
    const FloatFormula general("min(" + text + ", " + text + ")", x);
    for (size_t i = 0; i < x.size(); ++i) {
      EXPECT_DOUBLE_EQ(fast.evaluate(i).error_bound, general.evaluate(i).error_bound)
          << text << " " << x[i];
    }
  }
}

TEST(ErrorModel, AnIntegerResultIsExactUnlessRoundingDecidesIt) {
  const auto get_bound = [](const std::string& text, float x) {
    return FloatFormula(text, {x}, {.output = Scalar::i32}).evaluate().error_bound;
  };
  EXPECT_EQ(get_bound("floor(x[0] * 10)", 0.75F), 0);
  EXPECT_EQ(get_bound("floor(x[0] * 10)", 0.7F), 1);
  EXPECT_EQ(get_bound("floor(x[0] / 2)", 6), 0);
  EXPECT_EQ(get_bound("(i + 3)^30 / 3 % 7 + floor(x[0])", 0.7F), 0);
  EXPECT_EQ(get_bound("x[0] + 1 > 4", 3), 0);
  EXPECT_EQ(get_bound("sum(k, 0, 1000, x[0] > 0.5)", 0.7F), 0);
}

TEST(ErrorModel, OnlyAKernelThatMayFlushCanTreatASubnormalOperandAsZero) {
  for (const std::string text : {"x[0] * 1e30", "x[0] > 0", "ceil(x[0])", "sqrt(x[0])"}) {
    EXPECT_FALSE(is_within_bound(0, FloatFormula(text, {1e-40F}).evaluate())) << text;
    EXPECT_TRUE(is_within_bound(0, FloatFormula(text, {1e-40F}, {.may_flush = true}).evaluate()))
        << text;
  }
  EXPECT_TRUE(is_within_bound(-INFINITY,
                              FloatFormula("log(x[0])", {1e-40F}, {.may_flush = true}).evaluate()));
  EXPECT_EQ(FloatFormula("x[0] / 3", {1}, {.includes_rounding = false, .may_flush = true})
                .evaluate()
                .error_bound,
            0);
}

}  // namespace
}  // namespace clbench
