#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "data/number.hpp"
#include "report/formats.hpp"
#include "report_fixtures.hpp"

namespace clbench::report_fixtures {
namespace {

TEST(HeaderReport, DefinesTheTunedParametersOfTheWinner) {
  auto run = make_tuning_run();
  run.tuning_results[0].params["n"] = Number(512);
  EXPECT_THAT(find_format_by_path("best.h").write({.run = &run}),
              testing::EndsWith("1.20 µs */\n#define TILE 8\n#define MODE b\n#define DEPTH 1\n"));
}

TEST(HeaderReport, SelectsAmongSearchesAndDoesNotCompileWithoutAWinner) {
  auto run = make_tuning_run();
  run.searches.push_back({.group = "a*/b"});
  const std::string text = format_header_report({.run = &run});
  EXPECT_THAT(text, testing::HasSubstr("#if CLBENCH_WINNER == 0\n/* k on"));
  EXPECT_THAT(
      text, testing::HasSubstr("#elif CLBENCH_WINNER == 1\n/* a* /b on Test device () */\n#error"));
  run.searches.clear();
  EXPECT_THAT(format_header_report({.run = &run}), testing::HasSubstr("\n#error"));
}

TEST(HeaderReport, AValueCannotAffectTheNextLine) {
  for (const char* value : {"a\\", "a /* b"}) {
    auto run = make_tuning_run();
    run.tuning_results[0].params["MODE"] = value;
    EXPECT_THAT(format_header_report({.run = &run}), testing::HasSubstr(" */\n#define DEPTH 1\n"));
  }
}

}  // namespace
}  // namespace clbench::report_fixtures
