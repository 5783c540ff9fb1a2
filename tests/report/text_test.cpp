#include <cstddef>
#include <random>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "plan/status.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "report_fixtures.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace clbench::report_fixtures {
namespace {

using testing::HasSubstr;

TEST(TextReport, NoLineExceeds100ColumnsForAnyCaseId) {
  std::mt19937 rng(6);
  const StringList fragments{"a", "µ", "/", " ", "n=1048576", "\t", "\xFF", "\x1b[31m"};
  for (size_t iteration = 0; iteration < 200; ++iteration) {
    CaseResult result = make_passed_case("x");
    result.time = summarize_samples({1e3, 2e9});
    result.work.bytes = 1e12;
    result.share_of_peak = 1;
    result.cpu = CpuBaseline{"loop", 1, 1e-5, 1e5};
    for (size_t count = rng() % 200; count > 0; --count)
      result.id += fragments[rng() % (1 + iteration % fragments.size())];
    result.message = result.id;
    auto run = make_run({result});
    run.devices[0].name = result.id;
    const std::string text = format_text_report(make_report_model(run), false);
    ASSERT_EQ(text, make_printable(text));
    for (const std::string& line : split_lines(text))
      ASSERT_LE(count_characters(line), 100) << line;
  }
}

TEST(TextReport, AlignsColumns) {
  const Table table{"",
                    {{"id"}, {"n", Alignment::right}, {"status"}},
                    {{{"a", "100", "ok"}}, {{"long", "1", "ok"}}}};
  EXPECT_EQ(format_text_report({.tables = {table}}, false),
            "id      n  status\n"
            "a     100  ok\n"
            "long    1  ok\n");
}

TEST(TextReport, DropsTheRightmostDroppableColumnOnlyIfThatMakesTheRowsFit) {
  const auto get_header = [](size_t id_length) {
    const Table table{"",
                      {{"id"},
                       {.title = "left", .is_droppable = true},
                       {.title = "right", .is_droppable = true},
                       {"end"}},
                      {{{std::string(id_length, 'x'), "1", "2", "3"}}}};
    return join(split_whitespace(split_lines(format_text_report({.tables = {table}}, false))[0]),
                " ");
  };
  EXPECT_EQ(get_header(82), "id left right end");
  EXPECT_EQ(get_header(83), "id left end");
  EXPECT_EQ(get_header(95), "id end");
  EXPECT_EQ(get_header(96), "id left right end");
}

TEST(TextReport, ColorsTheStatusBySeverity) {
  const auto run = make_run({make_passed_case("a"), make_untimed_case("b", Status::skipped, ""),
                             make_untimed_case("c", Status::wrong, "")});
  const std::string text = format_text_report(make_report_model(run), true);
  EXPECT_THAT(text, HasSubstr("\x1b[32mpassed"));
  EXPECT_THAT(text, HasSubstr("\x1b[33mskipped"));
  EXPECT_THAT(text, HasSubstr("\x1b[31mwrong"));
}

}  // namespace
}  // namespace clbench::report_fixtures
