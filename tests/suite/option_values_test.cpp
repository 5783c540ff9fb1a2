#include "suite/option_values.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(OptionValues, SplitListIgnoresCommasInsideBrackets) {
  EXPECT_THAT(split_list("min(1,2), [3,4],5"), ElementsAre("min(1,2)", "[3,4]", "5"));
  EXPECT_EQ(capture_error_message([] { return split_list("1,,2"); }),
            "the list '1,,2' has an empty item");
}

TEST(OptionValues, SplitAssignmentSplitsAtTheFirstEqualsSign) {
  EXPECT_THAT(split_assignment("--expect", "y=i==0"), testing::Pair("y", "i==0"));
  EXPECT_EQ(capture_error_message([] { return split_assignment("--set", "n="); }),
            "--set n=: expected NAME=VALUE");
}

}  // namespace
}  // namespace clbench
