#include <filesystem>

#include "suite/paths.hpp"
#include "support.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

TEST(PathChecker, RejectsConflictsBetweenSpellingsOfOnePath) {
  const TestDirectory directory;
  const Path path = directory.get_path() / "a.txt";
  const Path alias = directory.get_path() / "." / "a.txt";
  PathChecker paths;
  paths.add_output(path, "-o");
  EXPECT_FALSE(exists(path));
  EXPECT_THAT(capture_error_message([&] { paths.add_output(alias, "--save"); }),
              HasSubstr("would be written by both -o and --save"));
  paths.add_input(alias);
  EXPECT_THAT(capture_error_message([&] { paths.reject_overwritten_inputs(); }),
              HasSubstr("is an input, and -o would overwrite it"));
}

}  // namespace
}  // namespace clbench
