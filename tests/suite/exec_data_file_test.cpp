#include "suite/exec_data_file.hpp"
#include "suite/spec.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(ExecDataFile, AKeyAndOptionsFollowThePath) {
  const DataFileSpec spec = parse_exec_data_file("a:b/x.csv:u,v:header=true:decimal=,").value();
  EXPECT_EQ(spec.path.text, "a:b/x.csv");
  EXPECT_EQ(spec.key.value().text, "u,v");
  EXPECT_EQ(spec.has_header, true);
  EXPECT_EQ(spec.decimal_mark.value().text, ",");
  EXPECT_EQ(parse_exec_data_file("x.png:shape=2,n").value().shape.value().items.size(), 2);
}

TEST(ExecDataFile, AFormulaIsNotAFile) { EXPECT_FALSE(parse_exec_data_file("i < 2 ? 1.5 : 2.5")); }

TEST(ExecDataFile, RejectsAnInvalidOption) {
  EXPECT_THAT(capture_error_message([] { return parse_exec_data_file("x.csv:headr=true"); }),
              HasSubstr("did you mean 'header'?"));
  EXPECT_THAT(capture_error_message([] { return parse_exec_data_file("x.csv:header=2"); }),
              HasSubstr("expected header=true or header=false"));
}

}  // namespace
}  // namespace clbench
