#include <memory>
#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "worker/oclgrind_log.hpp"

namespace clbench {
namespace {

std::string make_log_location(const std::string& instruction, int line, const std::string& file) {
  return fmt::format("\t  {}\n\tAt line {} (column 3) of {}:\n\t  misquoted text\n", instruction,
                     line, file);
}

std::string make_invalid_read_log(int work_item, int line, const std::string& file = "lib/a.cl") {
  return fmt::format(
      "\nInvalid read of size 4 at global memory address 0x{0}0\n\tKernel: copy\n"
      "\tEntity: Global({0},0,0) Local(0,0,0) Group({0},0,0)\n{1}\t\n",
      work_item, make_log_location("%v = load i32, i32* %p", line, file));
}

std::string make_race_log(const std::string& first_instruction, int first_line,
                          const std::string& second_instruction, int second_line) {
  return fmt::format(
      "\nRead-write data race at local memory address 0x40\n\tKernel: copy\n\t\n"
      "\tFirst entity:  Global(5,1,0) Local(1,1,0) Group(1,0,0)\n{}\t\n"
      "\tSecond entity: Group(2,0,0)\n{}\t\n",
      make_log_location(first_instruction, first_line, "lib/a.cl"),
      make_log_location(second_instruction, second_line, "lib/a.cl"));
}

Diagnostics parse_log(const std::string& text) {
  OclgrindLog log;
  log.append(text);
  return log.take_diagnostics();
}

std::string format_log(const std::string& text) {
  const auto make_source = [](const char* name, const char* source_text) {
    return Source{name, std::make_shared<const std::string>(source_text)};
  };
  Plan plan;
  plan.program.sources = {make_source("lib/a.cl", "first();\n  second();\r\nthird();")};
  plan.program.headers = {make_source("/src/one/b.h", "one();"),
                          make_source("/src/two/b.h", "two();")};
  return format_diagnostics(parse_log(text), plan);
}

TEST(OclgrindLogTest, QuotesTheLineOfTheUsersSource) {
  EXPECT_EQ(format_log(make_invalid_read_log(7, 2)),
            "Invalid read of size 4 at global memory, in kernel copy\n"
            "  lib/a.cl:2, work-item (7,0,0): second();");
}

TEST(OclgrindLogTest, FindsAHeaderByTheEndOfItsPath) {
  EXPECT_THAT(format_log(make_invalid_read_log(0, 1, "two/b.h")),
              testing::EndsWith("/src/two/b.h:1, work-item (0,0,0): two();"));
  EXPECT_THAT(format_log(make_invalid_read_log(0, 1, "unknown.h")),
              testing::EndsWith("unknown.h:1, work-item (0,0,0)"));
}

TEST(OclgrindLogTest, FoldsRacesBetweenTheSameLinesInEitherOrder) {
  EXPECT_EQ(format_log(make_race_log("%v = load i32", 3, "store i32", 1) +
                       make_race_log("store i32", 1, "%v = load i32", 3)),
            "Read-write data race at local memory, in kernel copy (2 times)\n"
            "  lib/a.cl:3, work-item (5,1,0): third();\n"
            "  lib/a.cl:1, work-group (2,0,0): first();");
}

TEST(OclgrindLogTest, KeepsDiagnosticsOfDifferentLinesApartAndFormatsFive) {
  std::string text;
  for (int line = 1; line <= 7; ++line)
    text += make_invalid_read_log(1, line) + make_invalid_read_log(2, line);
  EXPECT_EQ(parse_log(text).size(), 7);
  EXPECT_THAT(format_log(text), testing::EndsWith("\nand 2 more diagnostics"));
}

TEST(OclgrindLogTest, AcceptsTextInBlocksOfAnySize) {
  OclgrindLog log;
  for (const char character : make_invalid_read_log(1, 2) + make_invalid_read_log(2, 2))
    log.append({&character, 1});
  const Diagnostics diagnostics = log.take_diagnostics();
  ASSERT_EQ(diagnostics.size(), 1);
  EXPECT_EQ(diagnostics[0].count, 2);
  EXPECT_TRUE(log.take_diagnostics().empty());
}

TEST(OclgrindLogTest, DropsOnlyTheLoadsThatStandForAtomicLoads) {
  const std::string exchange = "%o = call i32 @_Z14atomic_cmpxchgPj(i32* %p)";
  const std::string increment = "%o = call i32 @_Z10atomic_incPj(i32* %p)";
  EXPECT_TRUE(parse_log(make_race_log("%v = load i32", 1, exchange, 2)).empty());
  EXPECT_TRUE(parse_log(make_race_log("%v = load volatile i32", 1, increment, 2)).empty());
  EXPECT_EQ(parse_log(make_race_log("%v = load i32", 1, increment, 2)).size(), 1);
  EXPECT_EQ(parse_log(make_race_log("store i32", 1, exchange, 2)).size(), 1);
  EXPECT_EQ(parse_log(make_race_log("%v = load volatile i32", 1, "store i32* %atom_x", 2)).size(),
            1);
}

TEST(OclgrindLogTest, DropsTheCopyOfAPartlyInitializedStruct) {
  const std::string title = "Uninitialized value written to private memory\n\tKernel: copy\n";
  EXPECT_TRUE(parse_log(title + make_log_location("call void @llvm.memcpy()", 1, "a.cl")).empty());
  EXPECT_EQ(parse_log(title + make_log_location("store i32", 1, "a.cl")).size(), 1);
}

TEST(OclgrindLogTest, SeparatesFatalErrorsAndIgnoresOtherOutput) {
  const Diagnostics diagnostics = parse_log(
      "2 warnings generated.\n\nOCLGRIND FATAL ERROR (file.cpp:1)\nNo such builtin\nWhen "
      "loading\n");
  ASSERT_EQ(diagnostics.size(), 1);
  EXPECT_EQ(diagnostics[0].kind, Diagnostic::Kind::fatal_error);
  EXPECT_EQ(diagnostics[0].title, "fatal error in Oclgrind: No such builtin");
}

TEST(OclgrindLogTest, ReportsADiagnosticOfAnUnknownKindWithoutALine) {
  EXPECT_EQ(format_log("\nSomething new\n\tKernel: copy\n\t(location unknown)\n"),
            "Something new, in kernel copy\n  unknown line");
}

}  // namespace
}  // namespace clbench
