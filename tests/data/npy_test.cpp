#include <stdio.h>

#include <cstdio>
#include <string>

#include "data/npy.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

NpyHeader parse_npy_header(std::string bytes) {
  return read_npy_header(File(fmemopen(bytes.data(), bytes.size(), "rb"), std::fclose).get());
}

TEST(Npy, AVectorTypeAddsADimension) {
  const std::string bytes = format_npy_header(Type::parse("short4"), {2, 3});
  EXPECT_EQ(bytes.size() % 64, 0);
  EXPECT_THAT(bytes, HasSubstr("'descr': '<i2', 'fortran_order': False, 'shape': (2, 3, 4,)"));
  EXPECT_EQ(parse_npy_header(bytes).count, 24);
  EXPECT_EQ(parse_npy_header(bytes).type.get_name(), "short");
  EXPECT_EQ(capture_error_message([&] { parse_npy_header(bytes.substr(0, 20)); }),
            "the .npy header is truncated");
}

}  // namespace
}  // namespace clbench
