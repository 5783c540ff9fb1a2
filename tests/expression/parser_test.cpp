#include <map>
#include <set>

#include "expression/parser.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(Parser, ErrorsNameTheTokenAndTheFix) {
  const std::map<std::string, std::string> messages{
      {"1,000", "expected an operator at ',000'"},
      {"n=4", "expected == at '=4'"},
      {"1 +", "the expression ends where a number or a name should follow"},
      {"2 ** 4", "'**' is not an operator; write powers with ^, as in 2^20"},
      {"x & 1 == 0", "& or | beside == needs parentheses, as in (x & 1) == 0"},
      {"a < b | c", "& or | beside < needs parentheses, as in (x & 1) < 0"},
      {"output(1, 2)", "the first argument of output must be the name of a buffer"},
      {"sqrt(1, 2)", "sqrt takes 1 argument"},
      {"sqrtt(1)", "unknown function 'sqrtt'; did you mean 'sqrt'?"},
      {"18446744073709551616", "18446744073709551616 is outside the range of long and ulong"},
      {std::string(100000, '('), "the expression is nested deeper than 256"}};
  for (const auto& [text, message] : messages) {
    EXPECT_EQ(capture_error_message([&] { return parse_expression(text); }), message);
  }
}

TEST(Parser, ASumBindsItsIndex) {
  std::set<std::string> names;
  collect_free_names(*parse_expression("sum(k, 0, n, k * scale) + pi"), names);
  EXPECT_THAT(names, ElementsAre("n", "pi", "scale"));
}

}  // namespace
}  // namespace clbench
