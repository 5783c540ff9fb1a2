#include <string>

#include "suite/expand.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

// `members` are added to a benchmark that uses no parameter.
std::string get_parameter_use_error(const std::string& members, const Overrides& overrides = {}) {
  return capture_error_message([&] {
    return expand_cases(
        {make_test_suite(R"({"source": "sum.cl", "steps": [{"kernel": "k", "global": 1}], )" +
                         members + "}")},
        overrides);
  });
}

TEST(ParameterUse, RejectsASweepThatChangesNothing) {
  for (const std::string members :
       {R"("params": {"V": [0, 1]})", R"("params": [{"V": 0}, {"V": 1}])",
        R"("params": {"V": [0, 1]}, "name": "k${V}", "where": "V < 2", "let": {"w": "V"})",
        R"("params": {"V": [0, 1]}, "options": "-DV")"}) {
    EXPECT_THAT(get_parameter_use_error(members),
                HasSubstr("'V' has several values, but nothing uses it"))
        << members;
  }
  EXPECT_THAT(get_parameter_use_error(R"("params": {"V": 0})", {.parameters = {{"V", {"0", "1"}}}}),
              HasSubstr("nothing uses it"));
}

TEST(ParameterUse, AcceptsIndirectUsesAndLabels) {
  for (const std::string members :
       {R"("params": {"_V": [0, 1], "single": 1})",
        R"("params": {"V": [0, 1], "W": "2 * V"}, "let": {"x": "W"}, "defines": {"X": "${x}"})",
        R"("params": {"V": [1, 2]}, "settings": {"seed": "V"})"}) {
    EXPECT_EQ(get_parameter_use_error(members), "") << members;
  }
}

TEST(ParameterUse, RejectsAMacroThatNamesAParameterAsText) {
  for (const std::string members :
       {R"("defines": {"V": "V"})", R"json("defines": {"T": "max(V << 1, 2)"})json",
        R"("defines": {"T": "${V} * V"})", R"("options": "-w -D V=V")",
        R"("options": "-DT=V*2")"}) {
    EXPECT_THAT(get_parameter_use_error(R"("params": {"V": 1}, )" + members),
                HasSubstr("write ${V} for the value"))
        << members;
  }
  for (const std::string members :
       {R"("defines": {"V": "${V}", "T": "V * 2"})", R"("defines": {"T": "${'V'}"})",
        R"json("defines": {"F(V)": "V * 2", "T": "values[V]"})json"}) {
    EXPECT_EQ(get_parameter_use_error(R"("params": {"V": 1}, )" + members), "") << members;
  }
}

}  // namespace
}  // namespace clbench
