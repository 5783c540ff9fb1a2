#include <cstdint>

#include "capture/launch_selection.hpp"
#include "capture/sample_trace.hpp"
#include "capture/trace.hpp"
#include "capture/trace_format.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TracedLaunch make_keyed_launch(uint64_t kernel_key, uint64_t shape_key) {
  TracedLaunch launch = make_sample_launch();
  launch.kernel_key = kernel_key;
  launch.shape_key = shape_key;
  return launch;
}

auto has_shape_key(uint64_t key) { return testing::Field(&TracedLaunch::shape_key, key); }

TEST(LaunchSelection, EachKernelGetsACaseFirstAndThenTheSlowest) {
  Trace trace{.kernels = {{.key = 1, .time_ns = 5}, {.key = 2, .time_ns = 9}},
              .launches = {make_keyed_launch(1, 10), make_keyed_launch(1, 11),
                           make_keyed_launch(2, 20), make_keyed_launch(2, 21)}};
  EXPECT_THAT(select_launches(trace, 3),
              ElementsAre(has_shape_key(10), has_shape_key(20), has_shape_key(21)));
  EXPECT_THAT(trace.kernels[0].omissions, ElementsAre(HasSubstr("--max-cases")));
  EXPECT_TRUE(trace.kernels[1].omissions.empty());
  EXPECT_THAT(select_launches(trace, 1), ElementsAre(has_shape_key(20)));
}

TEST(LaunchSelection, OfEqualShapesALaunchThatChangedMemoryWins) {
  Trace trace{.kernels = {{.key = 1}}, .launches = {make_sample_launch(), make_sample_launch()}};
  trace.launches[0].memories[0].output_digest = make_test_digest('1');
  trace.launches[1].time_ns = 7;
  EXPECT_THAT(select_launches(trace, 9), ElementsAre(testing::Field(&TracedLaunch::time_ns, 7)));
}

}  // namespace
}  // namespace clbench
