#include <cstddef>
#include <string>

#include "data/array_file.hpp"
#include "data/data_file.hpp"
#include "data/data_file_fixtures.hpp"
#include "data/type.hpp"
#include "support.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

std::string make_npz(const std::string& key) {
  const TestDirectory directory;
  const Path path = directory.get_path() / "a.npz";
  save_array({{path, FileFormat::npz, key}}, {Scalar::u8},
             *make_array(Scalar::u8, {'p', 'q', 'r'}));
  return read_text(path, 1000);
}

TEST(Npz, TheDefaultKeyIsTheBufferNameOrTheOnlyUnnamedArray) {
  const BufferDescription buffer = describe_buffer("int");
  EXPECT_THAT(read_values({"a.npz"}, make_npz("x"), buffer), ElementsAre('p', 'q', 'r'));
  EXPECT_EQ(read_values({"a.npz"}, make_npz("arr_0"), buffer).size(), 3);
  EXPECT_EQ(read_values({.path = "a.npz", .key = "w"}, make_npz("w"), buffer).size(), 3);
  EXPECT_THAT(get_read_error({"a.npz"}, make_npz("w"), buffer),
              HasSubstr("a.npz: the archive has no array 'x', but w"));
}

TEST(Npz, AChangedValueFailsTheChecksum) {
  std::string file = make_npz("x");
  file[file.find("pqr")] = 'o';
  EXPECT_THAT(get_read_error({"a.npz"}, file, describe_buffer("int")), HasSubstr("CRC error"));
}

TEST(Npz, ADeclaredSizeThatTheArchiveCannotHoldIsRejected) {
  std::string file = make_npz("x");
  constexpr size_t size_offset = 24;  // in an entry of the central directory
  file[file.find("PK\1\2") + size_offset + 3] = '\x7F';
  EXPECT_THAT(get_read_error({"a.npz"}, file, describe_buffer("int")), HasSubstr("cannot hold"));
}

}  // namespace
}  // namespace clbench
