#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "report/formats.hpp"
#include "report_fixtures.hpp"
#include "results/comparison.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::HasSubstr;

TEST(JsonReport, EscapedControlCharactersSurviveARoundTrip) {
  const std::string id = "µ\x1b\x7f\u009b\u2028\U0001F600";
  const auto run = make_run({make_passed_case(id)});
  const std::string text = format_json_report({.run = &run});
  EXPECT_THAT(text, HasSubstr("µ\\u001b\\u007f\\u009b\\u2028\U0001F600"));
  EXPECT_EQ(nlohmann::json::parse(text).at("cases").at(0).at("id"), id);
}

TEST(JsonReport, AComparisonHasVerdictsAndNoFormatVersion) {
  const Comparison comparison = make_regressed_comparison("a");
  const auto json = nlohmann::json::parse(format_json_report({.comparison = &comparison}));
  EXPECT_FALSE(json.contains("format_version"));
  EXPECT_EQ(json.at("gate_fails"), true);
  EXPECT_EQ(json.at("cases").at(0).at("verdict"), "slower");
  EXPECT_EQ(json.at("cases").at(0).at("low"), 1.5);
}

}  // namespace
}  // namespace clbench::report_fixtures
