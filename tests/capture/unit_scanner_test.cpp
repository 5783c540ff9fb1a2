#include <string>

#include "capture/trace_format.hpp"
#include "capture/unit_scanner.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(UnitScanner, SeparatesMacrosFromOtherOptions) {
  const TracedUnit unit = scan_unit("", R"(-D A -DB=2  -I "a b" -DB=3 -cl-std=CL2.0 -D S="x y")");
  EXPECT_THAT(unit.macros, ElementsAre(TracedMacro{"A", "1"}, TracedMacro{"B", "3"}));
  EXPECT_THAT(unit.options, ElementsAre("-cl-std=CL2.0", R"(-DS="x y")"));
  EXPECT_THAT(scan_unit("", "-DA -U A").options, ElementsAre("-DA", "-UA"));
}

TEST(UnitScanner, FindsNestedComputedAndEmbeddedHeaders) {
  TestDirectory directory;
  directory.add_file("a.h", " # include \"./b.h\" // comment\n#include \"a.h\"\n");
  for (const char* name : {"b.h", "c.h", "d.cl"}) directory.add_file(name, name);
  const std::string path = directory.get_path();
  const TracedUnit unit = scan_unit(
      "#include <a.h>\n#include TEXT(ROOT/c.h)\n#define LATER TEXT(ROOT/d.cl)\n#include \"e.h\"\n"
      "#include <missing.h>\n#include \"unterminated\n#define N 4\n#",
      "-I" + path + " -DROOT=" + path, {{"e.h", "embedded"}});
  ASSERT_EQ(unit.files.size(), 6);
  EXPECT_EQ(unit.files[2].text, "c.h");
  EXPECT_EQ(unit.files[3].text, "d.cl");
  EXPECT_EQ(unit.files[4].text, "embedded");
  EXPECT_EQ(unit.files[5].path, path + "/b.h");
  const TracedInclude& computed = unit.files[0].includes.at(1);
  EXPECT_EQ(unit.files[0].text.substr(computed.offset, computed.length), "TEXT(ROOT/c.h)");
}

}  // namespace
}  // namespace clbench
