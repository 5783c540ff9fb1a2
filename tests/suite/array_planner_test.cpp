#include <cmath>

#include "data/lazy_array.hpp"
#include "plan/plan.hpp"
#include "suite/suite_fixtures.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(ArrayPlanner, AnExpectFormulaThatOverflowsDoesNotShareItsArrayWithAnInitFormula) {
  const Plan plan = plan_first_case(make_kernel_benchmark(
      R"("x": {"type": "float", "count": 1, "init": {"formula": "1e39"}, "expect": {"formula": "1e39"}})"));
  const Buffer& buffer = plan.buffers[0];
  ArrayCache cache;
  EXPECT_THAT(to_doubles(*cache.get(buffer.expected.value().values.value())),
              ElementsAre(INFINITY));
  // The error is still located, although the suite has been destroyed.
  EXPECT_THAT(capture_error_message([&] { cache.get(buffer.initial_values.value()); }),
              HasSubstr("s.json:2:89: at i = 0: 1e+39 does not fit in float"));
}

TEST(ArrayPlanner, NullItemsOfAnExpectListAreNotCompared) {
  const Plan plan =
      plan_first_case(make_kernel_benchmark(R"("x": {"type": "int", "expect": [5, null, "2^3"]})"));
  EXPECT_EQ(plan.buffers[0].count, 3);
  const ExpectedOutputSpec& expected = plan.buffers[0].expected.value();
  EXPECT_THAT(generate_doubles(expected.values), ElementsAre(5, 8));
  EXPECT_THAT(generate_doubles(expected.indexes), ElementsAre(0, 2));
  EXPECT_FALSE(expected.is_sampled);
}

TEST(ArrayPlanner, ASampledFormulaIsEvaluatedAtTheSampledIndexes) {
  const Plan plan = plan_first_case(make_kernel_benchmark(
      R"("x": {"type": "int", "count": 1000, "expect": {"formula": "i", "sample": 5}})"));
  const ExpectedOutputSpec& expected = plan.buffers[0].expected.value();
  EXPECT_TRUE(expected.is_sampled);
  EXPECT_EQ(expected.values.value().size, 5);
  EXPECT_EQ(generate_doubles(expected.values), generate_doubles(expected.indexes));
}

TEST(ArrayPlanner, RejectsAListOfTheWrongLength) {
  expect_located_error(
      make_kernel_benchmark(R"("x": {"type": "int2", "count": 2, "init": [1, 2]})"), "[1",
      "this has 2 values, but 'x' needs 4 (2 of int2)");
}

TEST(ArrayPlanner, ASavedPictureHasTheStatedShapeOrThatOfTheInputPicture) {
  TestDirectory directory;
  const std::string picture = directory.add_file("in.ppm", "P6 2 1 255 abcdef").string();
  const Plan plan = plan_first_case(make_kernel_benchmark(
      R"("x": {"type": "uchar", "save": "x.png", "init": {"file": ")" + picture + R"("}},
         "y": {"type": "uchar4", "count": 6, "save": {"file": "y.png", "shape": [2, 3, 4]}},
         "z": {"type": "int", "count": 1, "save": "z.npz"})"));
  EXPECT_THAT(plan.buffers[0].save.value().shape, ElementsAre(1, 2, 3));
  EXPECT_THAT(plan.buffers[1].save.value().shape, ElementsAre(2, 3));
  EXPECT_EQ(plan.buffers[2].save.value().file.key, "z");
}

TEST(ArrayPlanner, RejectsAPictureWithoutAValidShapeBeforeTheRun) {
  expect_located_error(
      make_kernel_benchmark(R"("x": {"type": "uchar", "count": 6, "save": "x.png"})"), R"("x.png)",
      R"(a picture needs a width and a height; add "shape": [HEIGHT, WIDTH] or )"
      "[HEIGHT, WIDTH, CHANNELS] (in exec: FILE:shape=HEIGHT,WIDTH)");
  expect_located_error(
      make_kernel_benchmark(
          R"("x": {"type": "uchar", "count": 6, "save": {"file": "x.png", "shape": [2, 2]}})"),
      "[2, 2]", R"(the "shape" (2, 2) has 4 elements, but 'x' has 6 of uchar)");
}

}  // namespace
}  // namespace clbench
