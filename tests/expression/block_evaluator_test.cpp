// The tree evaluator is the reference.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/cache_key.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "expression/error_model.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "support.hpp"

namespace clbench {
namespace {

class BlockEvaluation : public testing::Test {
 protected:
  static constexpr size_t index_count = 140;  // a full block and a partial one

  BlockEvaluation() {
    Array reals(Scalar::f32, index_count), integers(Scalar::i32, index_count),
        hashes(Scalar::u64, index_count);
    const std::array<float, 7> special_values{0, -0.0F, 1, 0.5F, 1e-40F, INFINITY, NAN};
    for (size_t index = 0; index < index_count; ++index) {
      reals.as<float>()[index] =
          index % 20 == 19 ? special_values[index / 20] : float(int(engine() % 4001) - 2000) / 700;
      integers.as<int>()[index] = int(engine() % 19) - 6;
      hashes.as<uint64_t>()[index] = engine() >> (index % 3 * 30);
    }
    const std::map<std::string, LazyArray> arrays{{"x", make_list_array(std::move(reals))},
                                                  {"m", make_list_array(std::move(integers))},
                                                  {"h", make_list_array(std::move(hashes))}};
    scope.get_initial_values = [arrays](const std::string& name) { return arrays.at(name); };
    scope.names["shared"] = parse_expression("x[(i + 1) % 140] * 3");
  }

  // A block may bound an integer as a real, which adds a few rounding errors.
  void expect_same_results(const std::string& text, const std::optional<ErrorModel>& model,
                           double max_bound_ratio) {
    const Formula formula(parse_expression(text), scope, {.error_model = model});
    const ArrayList arrays = cache.get(formula.get_inputs());
    std::vector<FormulaResult> expected;
    const std::string tree_error = capture_error_message([&] {
      while (expected.size() < index_count)
        expected.push_back(formula.evaluate_with_bound(expected.size(), arrays));
    });
    const auto compare = [&](size_t first, std::span<const FormulaResult> results) {
      for (size_t index = first; index < first + results.size(); ++index) {
        const auto& [value, bound] = results[index - first];
        const auto& [tree_value, tree_bound] = expected.at(index);
        ASSERT_EQ(format_exactly(value), format_exactly(tree_value)) << text << " at " << index;
        ASSERT_GE(bound, tree_bound * (1 - 1e-9)) << text << " at " << index;
        ASSERT_LE(bound, tree_bound * max_bound_ratio) << text << " at " << index;
      }
    };
    formula.evaluate_range(0, expected.size(), {}, arrays, compare);
    if (tree_error.empty()) return;
    const auto ignore = [](size_t /*first*/, std::span<const FormulaResult> /*results*/) {};
    EXPECT_EQ(
        capture_error_message([&] { formula.evaluate_range(0, index_count, {}, arrays, ignore); }),
        fmt::format("at i = {}: {}", expected.size(), tree_error))
        << text;
  }

  static std::string format_exactly(Number value) {
    if (std::isnan(value.to_double())) return "nan";
    const auto integer = value.try_to_integer();
    return integer && *integer != 0 ? fmt::format("{}", *integer)
                                    : make_cache_key(value.to_double());
  }

  std::string make_random_formula(int depth, bool has_sum_index) {
    const auto pick = [&](const auto& choices) { return choices[engine() % choices.size()]; };
    const auto make_operand = [&] { return make_random_formula(depth - 1, has_sum_index); };
    if (depth == 0 || engine() % 8 == 0) {
      if (has_sum_index && engine() % 3 == 0)
        return pick(std::array{"k", "x[(i + k) % 140]", "m[k % 140]"});
      return pick(std::array{"i", "x[i]", "x[139 - i]", "m[i]", "h[i]", "shared", "2", "3", "0",
                             "0.3", "(-1)"});
    }
    const std::string a = make_operand();
    switch (engine() % 8) {
      case 0: return fmt::format("({} ? {} : {})", a, make_operand(), make_operand());
      case 1:
        return fmt::format(
            "{}({})",
            pick(std::array{"-", "!", "abs", "floor", "sqrt", "exp", "uint", "int", "ulong"}), a);
      case 2:
        return fmt::format("{}({}, {})", pick(std::array{"min", "max", "fmax", "floor_div", "xor"}),
                           a, make_operand());
      case 3:
        return fmt::format("sum(k, {}, {})", pick(std::array{"0, 3", "-1, m[i]", "i, i + 2"}),
                           make_random_formula(depth - 1, true));
      default:
        return fmt::format(
            "({} {} {})", a,
            pick(std::array{"+", "+", "-", "*", "*", "/", "%", "<", "==", ">=", "&&", ">>", "&"}),
            make_operand());
    }
  }

  std::mt19937_64 engine{5};
  Scope scope;
  ArrayCache cache;
};

TEST_F(BlockEvaluation, CommonFormulasGetTheValuesAndBoundsOfTheTree) {
  for (const char* text :
       {"2.5 * x[i] + shared", "sum(k, 0, 10, x[i - i % 10 + k] * x[k * 10 + i % 10])",
        "sum(k, 0, i + 1, x[k - k % 20])", "i > 0 ? x[i - 1] : 0", "max(x[i], 0)",
        "x[i] > 0.5 ? exp(x[i]) : x[i] / 3", "x[i] / sum(k, 0, 19, x[k] * x[k])",
        "sum(j, 0, 3, sum(k, j, 5, x[j] * m[k] + shared))", "sum(k, 0, i == 7 ? 100 : 2, m[k])",
        "x[floor(i / 4 / 2)]", "x[i + 1]", "ulong(xor(h[i], h[i] >> 30) * 0xBF58476D1CE4E5B9) % 7",
        "ulong(sum(k, 0, i, h[k]))", "sum(k, 0, i, h[k])", "(i / 2) * 2^52 + 1", "-(i / 2)"}) {
    expect_same_results(text, std::nullopt, 1);
    if (std::string(text).contains("i / 2")) continue;
    expect_same_results(text, ErrorModel({}), 1 + 1e-9);
    expect_same_results(text, ErrorModel({.may_flush = true}), 1 + 1e-9);
    expect_same_results(text, ErrorModel({.output = Scalar::f64, .arithmetic = Scalar::f64}),
                        1 + 1e-9);
  }
}

TEST_F(BlockEvaluation, RandomFormulasGetTheValuesAndErrorsOfTheTree) {
  for (int trial = 0; trial < 150 && !HasFailure(); ++trial) {
    const std::string text = make_random_formula(3, false);
    expect_same_results(text, std::nullopt, 1);
    expect_same_results(text, ErrorModel({.output = Scalar::i32}), 1);
  }
}

}  // namespace
}  // namespace clbench
