#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/process_group.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"

namespace clbench {
namespace {

using testing::HasSubstr;

ProcessResult run_shell_script(const std::string& script, Seconds timeout = Seconds(60)) {
  const ProcessGroup group;
  return group.run_command({"sh", "-c", script}, group.get_directory(), timeout, [] {});
}

TEST(ProcessGroup, ReportsHowAProcessEnded) {
  EXPECT_EQ(run_shell_script("read -r line; true").failure, "");
  EXPECT_EQ(run_shell_script("exit 3").failure, "exited with code 3");
  EXPECT_THAT(run_shell_script("kill -INT $$").failure, HasSubstr("SIGINT"));
  EXPECT_EQ(run_shell_script("echo a; echo b >&2").output, "a\nb");
  EXPECT_THAT(ProcessGroup().run_command({"./missing"}, "/", Seconds(1), [] {}).failure,
              HasSubstr("cannot start './missing'"));
}

TEST(ProcessGroup, KeepsTheStartAndTheEndOfALongOutput) {
  const std::string output = run_shell_script("seq 100000").output;
  EXPECT_THAT(output, testing::AllOf(testing::StartsWith("1\n2\n"), HasSubstr("omitted"),
                                     testing::EndsWith("99999\n100000")));
  EXPECT_LT(output.size(), 7000);
}

TEST(ProcessGroup, StopsAProcessThatPrintsWithoutEnd) {
  EXPECT_TRUE(run_shell_script("yes", Seconds(0.05)).has_timed_out);
}

TEST(ProcessGroup, DoesNotWaitForABackgroundProcess) {
  EXPECT_EQ(run_shell_script("sleep 600 &").failure, "");
}

TEST(ProcessGroup, RemovesItsDirectory) {
  const Path directory = ProcessGroup().get_directory();
  EXPECT_FALSE(std::filesystem::exists(directory));
}

}  // namespace
}  // namespace clbench
