#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <fmt/format.h>

#include "data/data_file_fixtures.hpp"
#include "data/npy.hpp"
#include "support.hpp"

namespace clbench {
namespace {

using namespace std::string_literals;

std::string make_npy(std::string_view descr, std::string_view shape, std::string_view values,
                     bool is_fortran_order = false) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({})}}\n",
                                         descr, is_fortran_order ? "True" : "False", shape);
  return std::string(npy_magic) + "\1\0"s + char(header.size() % 256) + char(header.size() / 256) +
         header + std::string(values);
}

TEST(NpyReader, RandomBigEndianShapesInFortranOrderAreReadInCOrder) {
  std::mt19937 rng(3);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<size_t> shape(1 + rng() % 4);
    size_t count = 1;
    for (size_t& extent : shape) count *= extent = 1 + rng() % 6;
    std::string bytes;
    std::vector<double> expected;
    for (size_t position = 0; position < count; ++position) {
      size_t c_index = 0;
      size_t quotient = position;
      for (const size_t extent : shape) {
        c_index = c_index * extent + quotient % extent;
        quotient /= extent;
      }
      bytes += {char(c_index / 256), char(c_index % 256)};
      expected.push_back(double(position));
    }
    const std::string file =
        make_npy("'>u2'", fmt::format("{},", fmt::join(shape, ",")), bytes, true);
    EXPECT_EQ(read_values({"a.npy"}, file, describe_buffer(trial % 2 ? "ushort" : "float")),
              expected);
  }
}

TEST(NpyReader, FieldsOfOneTypeAreComponents) {
  const std::string file =
      make_npy("[('a', '|u1'), ('b', '|u1', (2,)), ('', '|V1')]", "2,", "\1\2\3?\4\5\6?");
  EXPECT_THAT(read_values({"a.npy"}, file, describe_buffer("float3")),
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(get_read_error({"a.npy"}, file, describe_buffer("float")), HasSubstr("padding"));
}

TEST(NpyReader, MixedFieldsAreBytesOrNeedAKey) {
  const std::string file =
      make_npy("[('id', '>i2'), ('p', [('u', '|i1')]), ('s', '|S1')]", "2,", "\1\2\3a\0\5\xFF!"s);
  EXPECT_THAT(read_values({"a.npy"}, file, describe_buffer("uchar")),
              ElementsAre(2, 1, 3, 'a', 5, 0, 255, '!'));
  EXPECT_THAT(read_values({.path = "a.npy", .key = "p.u,id"}, file, describe_buffer("int2")),
              ElementsAre(3, 258, -1, 5));
  EXPECT_THAT(get_read_error({"a.npy"}, file, describe_buffer("float")),
              HasSubstr("give the buffer the type uchar"));
  EXPECT_THAT(get_read_error({.path = "a.npy", .key = "s"}, file, describe_buffer("int")),
              HasSubstr("the field 's' has the non-numeric dtype '|S1'"));
  EXPECT_THAT(get_read_error({.path = "a.npy", .key = "p.u"}, file, describe_buffer("uint")),
              HasSubstr("at index 1, field 'p.u', -1 does not fit in uint"));
}

TEST(NpyReader, TheCountDecidesAboutAFieldWithTheBufferName) {
  const std::string file = make_npy("[('x', '|u1'), ('y', '|u1')]", "2,", "\1\2\3\4");
  EXPECT_THAT(read_values({"a.npy"}, file, describe_buffer("int", 2)), ElementsAre(1, 3));
  EXPECT_THAT(read_values({"a.npy"}, file, describe_buffer("int", 4)), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(get_read_error({"a.npy"}, file, describe_buffer("int")),
              HasSubstr(R"(add "key": "x")"));
}

TEST(NpyReader, FieldNamesOfVersion1AreLatin1) {
  const std::string file = make_npy("[('a', '|u1'), ('\xE9', '|u1')]", "1,", "\1\2");
  EXPECT_THAT(read_values({.path = "a.npy", .key = "\u00E9"}, file, describe_buffer("int")),
              ElementsAre(2));
}

TEST(NpyReader, RejectsInvalidArrays) {
  const auto get_error = [](const std::string& file, std::string_view type = "uchar") {
    return get_read_error({"a.npy"}, file, describe_buffer(type));
  };
  EXPECT_THAT(get_error(make_npy("'|u1'", "4, 3", std::string(12, 'a')), "uchar2"),
              HasSubstr("a.npy: the shape is (4, 3)"));
  EXPECT_THAT(get_error(make_npy("'|O'", "1,", "a")), HasSubstr("'|O' is not a numeric type"));
  EXPECT_THAT(get_error(make_npy("'|u1'", "4294967296, 4294967296", "")), HasSubstr("2^64"));
  EXPECT_THAT(get_error(make_npy("'|u1'", "1000000000000,", "a")), HasSubstr("1 byte follow"));
  EXPECT_THAT(get_error(make_npy("[('a', [('b', '|u1')], (1000000000,))]", "1,", "")),
              HasSubstr("limit of 65536 fields"));
}

}  // namespace
}  // namespace clbench
