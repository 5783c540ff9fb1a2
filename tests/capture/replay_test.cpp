#include <functional>
#include <string>
#include <variant>

#include "capture/benchmark_builder.hpp"
#include "capture/replay.hpp"
#include "data/number.hpp"
#include "plan/status.hpp"
#include "suite/spec.hpp"
#include "support.hpp"

namespace clbench {
namespace {

class ReplayTest : public testing::Test {
 protected:
  // Simulates a kernel whose output passes the checks that `is_accepted` selects.
  Status replay(bool varies, const std::function<bool(const BufferSpec&)>& is_accepted) {
    int run_count = 0;
    const auto simulate = [&](const KernelBenchmarkSpec& spec,
                              ReplayMode /*mode*/) -> ReplayResult {
      const BufferSpec& buffer = spec.buffers[0].spec;
      if (!buffer.expect)
        return {.status = Status::unchecked,
                .output_hashes = {{"y", std::to_string(varies ? ++run_count : 0)}}};
      return is_accepted(buffer) ? ReplayResult{Status::passed}
                                 : ReplayResult{Status::wrong, "", {"y"}};
    };
    return replay_benchmark(benchmark_, simulate).status;
  }

  CapturedBenchmark benchmark_{
      .spec = {
          .buffers = {
              {"y", {.type = {"float"}, .init = ValueSpec{Number(0)}, .expect = DataFileSpec{}}}}}};
};

TEST_F(ReplayTest, APassingBenchmarkIsUnchanged) {
  EXPECT_EQ(replay(true, [](const BufferSpec&) { return true; }), Status::passed);
  EXPECT_TRUE(benchmark_.notes.empty());
}

TEST_F(ReplayTest, APermutedOutputGetsAnyOrder) {
  EXPECT_EQ(
      replay(true,
             [](const BufferSpec& y) { return std::holds_alternative<AnyOrderSpec>(*y.expect); }),
      Status::passed);
  EXPECT_THAT(benchmark_.notes, ElementsAre(HasSubstr("any order")));
}

TEST_F(ReplayTest, OnlyAnOutputThatVariesGetsATolerance) {
  const auto has_tolerance = [](const BufferSpec& y) { return y.tolerance.has_value(); };
  EXPECT_EQ(replay(false, has_tolerance), Status::wrong);
  EXPECT_THAT(benchmark_.notes, ElementsAre(HasSubstr("the same in every replay")));
  EXPECT_EQ(replay(true, has_tolerance), Status::passed);
}

TEST_F(ReplayTest, AnOutputThatPassesNoCheckBecomesScratch) {
  EXPECT_EQ(replay(true, [](const BufferSpec&) { return false; }), Status::unchecked);
  EXPECT_TRUE(benchmark_.spec.buffers[0].spec.is_scratch);
}

TEST_F(ReplayTest, AnUnchangedBufferLosesItsInitOnlyIfTheKernelOverwritesIt) {
  benchmark_.spec.buffers[0].spec.expect.reset();
  benchmark_.unchanged_writable_buffers = {"y"};
  EXPECT_EQ(replay(false, [](const BufferSpec&) { return false; }), Status::unchecked);
  EXPECT_TRUE(benchmark_.spec.buffers[0].spec.init);
  EXPECT_EQ(replay(false, [](const BufferSpec&) { return true; }), Status::passed);
  EXPECT_FALSE(benchmark_.spec.buffers[0].spec.init);
}

}  // namespace
}  // namespace clbench
