#include <cstdint>
#include <map>
#include <random>
#include <string>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "support.hpp"

namespace clbench {
namespace {

std::string evaluate_integer_text(const std::string& text, const Scope& scope = {}) {
  return format_value(evaluate(parse_expression(text), scope));
}

TEST(Wrapping, OperatorsAreExactOutsideACast) {
  const std::map<std::string, std::string> values{{"1 << 63", "9223372036854775808"},
                                                  {"1 << 2 + 1", "8"},
                                                  {"-7 >> 1", "-4"},
                                                  {"5 >> 200", "0"},
                                                  {"~5", "-6"},
                                                  {"1 | 6 & 3", "3"},
                                                  {"(6 & 1) == 0 && 1 << 1 > 1", "1"},
                                                  {"xor(1, 2, 7)", "4"}};
  for (const auto& [text, value] : values) EXPECT_EQ(evaluate_integer_text(text), value) << text;
}

TEST(Wrapping, ACastFollowsOpenClC) {
  const std::map<std::string, std::string> values{
      {"uint(0 - 1)", "4294967295"},
      {"uint(~0 >> 4)", "268435455"},
      {"int(0x7FFFFFFF + 1)", "-2147483648"},
      {"int(0 - 8 >> 1)", "-4"},
      {"uint(1 << 33)", "2"},
      {"ulong(1 << 33)", "8589934592"},
      {"ulong(0xFFFFFFFFFFFFFFFF * 0xFFFFFFFFFFFFFFFF)", "1"},
      {"uint(0xFFFFFFFF * 0xFFFFFFFF >> 1)", "0"},
      {"uint(ulong(0xFFFFFFFF) * 0xFFFFFFFF >> 32)", "4294967294"},
      {"uint(max(-5, 3))", "3"},
      {"uint(sum(k, -1, 2, 1))", "3"},
      {"ulong(sum(k, 0, 3, 0xFFFFFFFFFFFFFFFF))", "18446744073709551613"},
      {"int(-2.7)", "-2"},
      {"int(7 / 2)", "3"},
      {"uint(5) - 6", "-1"}};
  for (const auto& [text, value] : values) EXPECT_EQ(evaluate_integer_text(text), value) << text;
}

TEST(Wrapping, ErrorsNameTheCause) {
  const std::map<std::string, std::string> messages{
      {"1 << 64", "outside the range of long and ulong"},
      {"1 << -1", "the shift count -1 is negative"},
      {"1.5 & 1", "must be integers, but one is 1.5"},
      {"int(nan)", "nan does not convert to an integer"},
      {"sum(k, 0, 2, uint(k ^ 61))", "write xor(a, b)"}};
  for (const auto& [text, message] : messages) {
    EXPECT_THAT(capture_error_message([&] { evaluate_integer_text(text); }), HasSubstr(message));
  }
}

TEST(Wrapping, ReproducesSplitMixAndMurmurThroughNames) {
  Scope scope{{{"z0", parse_expression("x + 0x9E3779B97F4A7C15")},
               {"z1", parse_expression("xor(z0, z0 >> 30) * 0xBF58476D1CE4E5B9")},
               {"z2", parse_expression("xor(z1, z1 >> 27) * 0x94D049BB133111EB")},
               {"h1", parse_expression("xor(uint(x), uint(x) >> 16) * 0x85EBCA6B")},
               {"h2", parse_expression("xor(h1, h1 >> 13) * 0xC2B2AE35")}}};
  std::mt19937_64 engine(1);
  for (int trial = 0; trial < 50; ++trial) {
    const uint64_t x = engine();
    scope.names["x"] = make_constant(x);
    uint64_t z = x + 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27U) * 0x94D049BB133111EB;
    ASSERT_EQ(evaluate_integer_text("ulong(xor(z2, z2 >> 31))", scope),
              std::to_string(z ^ z >> 31U));
    auto h = uint32_t(x);
    h = (h ^ h >> 16U) * 0x85EBCA6BU;
    h = (h ^ h >> 13U) * 0xC2B2AE35U;
    ASSERT_EQ(evaluate_integer_text("uint(xor(h2, h2 >> 16))", scope),
              std::to_string(h ^ h >> 16U));
  }
}

}  // namespace
}  // namespace clbench
