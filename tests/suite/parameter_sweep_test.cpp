#include <cstddef>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "expression/functions.hpp"
#include "space/parameter_space.hpp"
#include "suite/evaluation.hpp"
#include "suite/parameter_sweep.hpp"
#include "suite/suite.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

ParameterSweep make_sweep(const std::string& members) {
  const Suite suite = make_test_suite(fmt::format(R"({{"workload": "scan", {}}})", members));
  const Benchmark& benchmark = suite.get_benchmarks()[0];
  return {ParameterAxes(benchmark.scope, benchmark.spec->parameter_groups[0], {}),
          benchmark.spec->where,
          {}};
}

// Nine parameters from `a` to `k`, with the values 1 to 10.
ParameterSweep make_large_sweep(const std::string& where) {
  StringList parameters;
  for (const char name : std::string("abcdefghk"))
    parameters.push_back(fmt::format(R"("{}": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10])", name));
  return make_sweep(fmt::format(R"("params": {{{}}}, "where": "{}")", join(parameters), where));
}

TEST(ParameterSweep, AgreesWithEvaluatingEachCombination) {
  const std::string members = R"("let": {"p": "a * b", "both": "a < b && b < c"}, "params": {
      "a": [-2, 0, 1, 3], "b": [0.5, 1, 4], "c": [-1, 2, 5], "d": ["a + 1", 2], "t": ["x", "y"]})";
  const ParameterSweep product = make_sweep(members);
  const std::vector<Configuration> combinations = product.get_space().try_list(1000).value();
  for (const char* where :
       {"a * b * c <= -2", "p - c > 1", "both", "a / b + c == 2", "b ^ c >= 2 + a", "b / a < c",
        "!(a + c) || b > 1", "max(a, c) != min(b, d)", "t == 'x' ? a > c : b > c", "-a * c > b",
        "a != 0 && c % a == 0", "a * c != 0 && 6 % a == 0", "abs(a * c) < b", "ceil(c / b) == d",
        "sum(k, 0, d, k) > a * b", "${a} + c > 2", "2^62 + a + c == 2^62 + 2"}) {
    const ParameterSweep sweep = make_sweep(fmt::format(R"({}, "where": "{}")", members, where));
    std::vector<Configuration> expected = combinations;
    std::erase_if(expected, [&](const Configuration& entries) {
      return !is_true(evaluate_number({where}, product.get_axes().make_scope(entries)));
    });
    EXPECT_FALSE(expected.empty()) << where;
    EXPECT_EQ(sweep.get_space().try_list(1000), expected) << where;
  }
}

TEST(ParameterSweep, EachConjunctIsAConstraintOnItsOwnParameters) {
  const ParameterSweep sweep = make_large_sweep("a == k && (b > 1 && c + d < 9)");
  std::vector<std::vector<size_t>> indexes;
  for (const Constraint& constraint : sweep.get_space().get_constraints())
    indexes.push_back(constraint.dimension_indexes);
  EXPECT_EQ(indexes, (std::vector<std::vector<size_t>>{{0, 8}, {1}, {2, 3}}));
}

TEST(ParameterSweep, BoundsPruneAConditionOnAllParameters) {
  const auto count_valid = [](const std::string& where) {
    return make_large_sweep(where).get_space().try_list(1000).value().size();
  };
  EXPECT_EQ(count_valid("a + b + c + d + e + f + g + h + k >= 89"), 10);
  EXPECT_EQ(count_valid("a * b * c * d * e * f * g * h * k == 2"), 9);
  EXPECT_EQ(count_valid("a * b * c * d * e * f * g * h * k < 1"), 0);
}

TEST(ParameterSweep, AConditionThatCannotBeEvaluatedIsAnError) {
  expect_located_error(
      R"({"workload": "scan", "params": {"n": [0, 1]}, "where": ["n < 5", "4 % n == 0"]})",
      R"("4 %)", "4 % 0 is undefined");
  expect_located_error(R"({"workload": "scan", "params": {"WG": 1}, "where": "WGG > 1"})",
                       R"("WGG)", "unknown name 'WGG'; did you mean 'WG'?");
}

}  // namespace
}  // namespace clbench
