#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string evaluate_to_text(const std::string& text, const Scope& scope = {}) {
  return format_value(evaluate(parse_expression(text), scope));
}

TEST(Evaluator, FollowsTheDocumentedRules) {
  const std::map<std::string, std::string> values{
      {"2^3^2", "512"},
      {"-2^2", "-4"},
      {"7/2", "3.5"},
      {"-7 % 3", "2"},
      {"7 % -3", "-2"},
      {"0xFFFFFFFFFFFFFFFF - 1", "18446744073709551614"},
      {"2^53 + 1", "9007199254740993"},
      {"round_up(1000, 64)", "1024"},
      {"ceil_div(9, 4)", "3"},
      {"1 < 2 && !0 ? 5 : 6", "5"},
      {"sum(k, 0, 5, k * k)", "30"},
      {"2.0", "2.0"}};
  for (const auto& [text, value] : values) EXPECT_EQ(evaluate_to_text(text), value) << text;
}

TEST(Evaluator, EvaluatesOnlyTheBranchThatIsTaken) {
  EXPECT_EQ(evaluate_to_text("0 ? 1 % 0 : 2"), "2");
}

TEST(Evaluator, RejectsNamesThatExpandWithoutBound) {
  // Each name is bound once for each list of the variables around it.
  Scope scope{{{"level5", make_constant(1)}}};
  for (int level = 0; level < 5; ++level) {
    std::string text = "0";
    for (int term = 0; term < 12; ++term)
      text += fmt::format(" + sum(k{}, 0, 0, level{})", term, level + 1);
    scope.names[fmt::format("level{}", level)] = parse_expression(text);
  }
  EXPECT_THAT(capture_error_message([&] { evaluate_to_text("level0", scope); }),
              HasSubstr("too large once its names are expanded"));
}

TEST(Evaluator, RejectsCyclicAndUnknownNames) {
  const Scope scope{
      {{"width", parse_expression("height")}, {"height", parse_expression("width + 1")}}};
  EXPECT_EQ(capture_error_message([&] { evaluate_to_text("width", scope); }),
            "'width' is defined in terms of itself");
  EXPECT_EQ(capture_error_message([&] { evaluate_to_text("widht", scope); }),
            "unknown name 'widht'; did you mean 'width'?");
}

TEST(Evaluator, ReadsBackOnlyInTheBranchThatIsTaken) {
  Scope scope{{{"total", parse_expression("sum(k, 0, 3, x[k])")}}};
  EXPECT_THAT(capture_error_message([&] { evaluate_to_text("total", scope); }),
              HasSubstr("x[...] is only allowed in"));
  StringList reads;
  scope.read_element = [&](const std::string& name, size_t index) {
    reads.push_back(name + std::to_string(index));
    return Number(10 * index);
  };
  EXPECT_EQ(evaluate_to_text("flag[1] ? total : y[0]", scope), "30");
  EXPECT_THAT(reads, ElementsAre("flag1", "x0", "x1", "x2"));
  EXPECT_EQ(capture_error_message([&] { evaluate_to_text("x[-1]", scope); }),
            "the index of x[-1] is negative");
}

TEST(ScalarExpression, TakesNewParameterValuesInEachEvaluation) {
  const Scope scope{
      {{"area", parse_expression("sum(k, 0, 2, width * height)")}, {"width", make_constant(100)}}};
  const ScalarExpression expression(parse_expression("area + 1"), scope,
                                    {"height", "depth", "width"});
  EXPECT_THAT(expression.get_used_parameters(), ElementsAre(0, 2));
  EXPECT_FALSE(expression.has_read_backs());
  EXPECT_EQ(expression.evaluate(std::vector<Number>{2, 0, 3}).to_string(), "13");
  EXPECT_EQ(expression.evaluate(std::vector<Number>{4, 0, 5}).to_string(), "41");
}

TEST(ScalarExpression, ListsReadBuffersAndUsedNamesThroughDefinitions) {
  const Scope scope{{{"last", parse_expression("x[n - 1]")}, {"n", make_constant(4)}}};
  const Expression expression = parse_expression("2 * last");
  EXPECT_THAT(ScalarExpression(expression, scope).get_read_buffers(), ElementsAre("x"));
  std::set<std::string> names;
  collect_used_names(expression, scope, names);
  EXPECT_THAT(names, ElementsAre("last", "n"));
}

TEST(Formula, ReadsBuffersAndChecksTheIndex) {
  const Scope scope{.get_initial_values = [](const std::string&) {
    return make_constant_array(Scalar::i32, 2, 5);
  }};
  const Formula formula(parse_expression("x[i] * sum(k, 0, i + 2, k)"), scope);
  const ArrayList arrays = ArrayCache().get(formula.get_inputs());
  EXPECT_EQ(formula.evaluate_at(0, arrays).to_string(), "5");
  EXPECT_EQ(formula.evaluate_at(1, arrays).to_string(), "15");
  EXPECT_EQ(capture_error_message([&] { return formula.evaluate_at(2, arrays); }),
            "x[2] is out of range: x has 2 values");
}

TEST(Formula, CacheKeyCoversTheValuesOfNames) {
  const auto get_key = [](Number scale) {
    return Formula(parse_expression("i * scale"), {{{"scale", make_constant(scale)}}})
        .get_cache_key();
  };
  EXPECT_EQ(get_key(2), get_key(2));
  EXPECT_NE(get_key(2), get_key(3));
  EXPECT_NE(get_key(2), get_key(2.0));
}

}  // namespace
}  // namespace clbench
