#include <cstddef>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

std::string make_launch_benchmark(const std::string& arguments) {
  return make_kernel_benchmark(R"("data": {"type": "int", "count": 6})",
                               R"({"kernel": "k", "global": 1, "args": [)" + arguments + "]}");
}

TEST(ArgumentPlanner, AStringIsABufferNameOrAnExpression) {
  const Plan plan = plan_first_case(make_launch_benchmark(R"("data", "len(data) / 2", "inf")"));
  const std::vector<Argument>& arguments = std::get<Launch>(plan.steps[0]).args;
  EXPECT_EQ(std::get<BufferArgument>(arguments[0]).buffer_index, 0);
  EXPECT_EQ(std::get<NumberArgument>(arguments[1]).values.at(0).to_string(), "3");
  EXPECT_EQ(std::get<NumberArgument>(arguments[2]).values.at(0).to_string(), "inf");
  expect_located_error(make_launch_benchmark(R"("date")"), R"("date")",
                       "'date' is not a buffer or a parameter; did you mean 'data'?");
}

TEST(ArgumentPlanner, AStructHasTheAlignmentAndPaddingOfOpenClC) {
  const Plan plan = plan_first_case(make_launch_benchmark(
      R"({"struct": [{"char": 1}, {"short": [2, 3]}, {"struct": [{"char": 4}]}]})"));
  std::vector<int> bytes;
  for (const std::byte byte :
       std::get<BytesArgument>(std::get<Launch>(plan.steps[0]).args[0]).bytes)
    bytes.push_back(int(byte));
  EXPECT_THAT(bytes, ElementsAre(1, 0, 2, 0, 3, 0, 4, 0));
}

}  // namespace
}  // namespace clbench
