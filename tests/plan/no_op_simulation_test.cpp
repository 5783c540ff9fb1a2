#include <cstddef>

#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/no_op_simulation.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "support.hpp"

namespace clbench {
namespace {

class NoOpSimulationTest : public testing::Test {
 protected:
  double get_first_value(size_t buffer_index) {
    return arrays.get(simulation.get_contents(buffer_index).value())->at(0).to_double();
  }

  const Plan plan{.buffers = {{"a", {Scalar::i32}, 1, make_constant_array(Scalar::i32, 1, 7)},
                              {"b", {Scalar::i32}, 1}}};
  ArrayCache arrays;
  NoOpSimulation simulation{plan, arrays};
};

TEST_F(NoOpSimulationTest, FollowsCopiesAndReadBacks) {
  const DeferredStep increment{
      [](const BufferReader& read) { return Steps{Fill{0, Number(read(1, 0).as<int>() + 1)}}; }};
  EXPECT_FALSE(simulation.run_steps({increment}));  // b is poison
  ASSERT_TRUE(simulation.run_steps({Transfer{0, 1}, increment}));
  EXPECT_EQ(get_first_value(0), 8);
  EXPECT_EQ(get_first_value(1), 7);
}

TEST_F(NoOpSimulationTest, SkipsThePeriodsOfALongLoop) {
  Loop loop{.iteration_count = (size_t{1} << 40U) + 1,
            .make_body = [](size_t /*iteration*/) { return Steps(); },
            .swaps = {{0, 1}}};
  ASSERT_TRUE(simulation.run_steps({loop}));
  EXPECT_EQ(get_first_value(1), 7);
  ++loop.iteration_count;
  ASSERT_TRUE(simulation.run_steps({loop}));
  EXPECT_EQ(get_first_value(1), 7);
}

}  // namespace
}  // namespace clbench
