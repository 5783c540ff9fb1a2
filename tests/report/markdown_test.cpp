#include <cstddef>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "plan/status.hpp"
#include "report/formats.hpp"
#include "report_fixtures.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::HasSubstr;

constexpr size_t github_comment_limit = 65536;

TEST(MarkdownReport, ListsFailuresFirstAndAnIdenticalLogOnce) {
  auto run = make_run({make_passed_case("first")});
  for (int index = 0; index < 40; ++index)
    run.cases.push_back(make_untimed_case("k" + std::to_string(index), Status::build_error,
                                          "error: one\nerror: two"));
  const std::string markdown = format_markdown_report({.run = &run});
  ASSERT_THAT(markdown, HasSubstr("| first |"));
  EXPECT_LT(markdown.find("| k39 |"), markdown.find("<details>"));
  EXPECT_LT(markdown.find("<details>"), markdown.find("| first |"));
  EXPECT_THAT(
      markdown,
      HasSubstr("Cases k0, k1, k2, k3, k4 and 35 more:\n\n    error: one\n    error: two\n"));
  EXPECT_EQ(count_occurrences(markdown, "error: one"), 1);
  EXPECT_FALSE(markdown.contains("GitHub"));
}

TEST(MarkdownReport, KeepsTheFailureAndCountsTheOmittedCases) {
  constexpr size_t passed_count = 2000;
  auto run = make_run(std::vector(passed_count, make_passed_case("a")));
  run.cases.push_back(make_untimed_case("last", Status::wrong, "y is off by one"));
  const std::string markdown = format_markdown_report({.run = &run});
  EXPECT_LE(markdown.size(), github_comment_limit);
  EXPECT_GT(markdown.size(), github_comment_limit - 1000);
  EXPECT_THAT(markdown, HasSubstr("| last |"));
  EXPECT_THAT(markdown, HasSubstr("y is off by one"));
  const size_t omitted_count = passed_count - count_occurrences(markdown, "| a |");
  EXPECT_THAT(markdown, HasSubstr("omits " + std::to_string(omitted_count) + " other cases. "));
  EXPECT_THAT(markdown, HasSubstr("`-o FILE.html`"));
  EXPECT_EQ(count_occurrences(markdown, "</details>"), 1);
}

TEST(MarkdownReport, ManyFailuresDoNotDisplaceAllLogsOrNotes) {
  auto run = make_run({});
  run.notes = {"a shard is missing"};
  for (int index = 0; index < 3000; ++index)
    run.cases.push_back(make_untimed_case("k" + std::to_string(index), Status::build_error,
                                          "log " + std::to_string(index)));
  const std::string markdown = format_markdown_report({.run = &run});
  EXPECT_LE(markdown.size(), github_comment_limit);
  EXPECT_THAT(markdown, HasSubstr("    log 0\n"));
  EXPECT_THAT(markdown, HasSubstr("- a shard is missing"));
  const size_t omitted_count = 3000 - count_occurrences(markdown, "**build");
  EXPECT_THAT(markdown, HasSubstr("omits " + std::to_string(omitted_count) +
                                  " failed cases, 2995 messages. "));
}

TEST(MarkdownReport, TruncatesHugeIdsLogsAndNotes) {
  const std::string huge_text(70000, '"');  // each character is escaped as six
  auto run = make_run(
      {make_untimed_case(huge_text, Status::build_error, "start" + std::string(70000, '\n'))});
  run.devices[0].name = huge_text;
  run.notes = {huge_text};
  const std::string markdown = format_markdown_report({.run = &run});
  EXPECT_LE(markdown.size(), github_comment_limit);
  EXPECT_THAT(markdown, HasSubstr("**build\\_error**"));
  EXPECT_THAT(markdown, HasSubstr("    start\n"));
  EXPECT_THAT(markdown, HasSubstr("truncates long texts. "));
}

}  // namespace
}  // namespace clbench::report_fixtures
