#include "capture/program_export.hpp"
#include "capture/sample_trace.hpp"
#include "capture/trace_format.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(ProgramExport, HeadersLieBesideTheSourceUnderDistinctSafeNames) {
  const TracedUnit unit{.files = {{"",
                                   "#include <a.h>\n#include \"../a.h\"\n#include \"x/..\"\n",
                                   {{9, 5, 1}, {24, 8, 2}, {42, 6, 3}}},
                                  {"/p/q/a.h", "1"},
                                  {"/p/a.h", "2"},
                                  {"x/..", "3"}}};
  const ExportedProgram program = export_program({{unit}}, "k");
  EXPECT_EQ(program.files.at("k.cl"),
            "#include <a.h>\n#include \"a_2.h\"\n#include \"header..\"\n");
  EXPECT_EQ(program.files.at("a_2.h"), "2");
}

TEST(ProgramExport, LinkedUnitsKeepTheirOwnMacrosAndStaticNames) {
  TracedProgram traced = make_sample_program();
  traced.units[1].macros.push_back({"F(x)", "x"});
  const ExportedProgram program = export_program(traced, "k");
  EXPECT_THAT(program.sources, ElementsAre("k.cl", "k_2.cl"));
  EXPECT_THAT(program.macros, ElementsAre(TracedMacro{"N", "1"}));
  EXPECT_EQ(program.options, "-cl-mad-enable");
  EXPECT_EQ(program.files.at("a.h"), "#pragma once\nint g();");
  EXPECT_EQ(program.files.at("k.cl"), "#include \"a.h\"\nstatic int f() {}");
  EXPECT_THAT(program.files.at("k_2.cl"), HasSubstr("#define F(x) x\n#define f f_unit2\n"));
  EXPECT_THAT(program.files.at("k_2.cl"), testing::EndsWith("#undef F\n#undef f\n"));
}

}  // namespace
}  // namespace clbench
