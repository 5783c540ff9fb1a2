#include <filesystem>
#include <iterator>

#include "support.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

TEST(AtomicFile, ReplacesTheFileOnlyOnCommit) {
  TestDirectory directory;
  const Path path = directory.add_file("a.txt", "old");
  AtomicFile(path).write("discarded");
  EXPECT_EQ(read_text(path, 100), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory.get_path()), {}), 1);
  write_file(path, "new");
  EXPECT_EQ(read_text(path, 100), "new");
}

TEST(ReadText, RemovesTheByteOrderMarkAndEnforcesTheLimit) {
  TestDirectory directory;
  const Path path = directory.add_file("a.txt", "\xEF\xBB\xBFxyz");
  EXPECT_EQ(read_text(path, 6), "xyz");
  EXPECT_THAT(capture_error_message([&] { read_text(path, 5); }),
              HasSubstr("a.txt is larger than the limit of 5 B"));
  EXPECT_THAT(capture_error_message([&] { read_text(directory.get_path(), 5); }),
              HasSubstr("it is a directory"));
}

}  // namespace
}  // namespace clbench
