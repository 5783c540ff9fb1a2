#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "support.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

TEST(ParallelFor, VisitsEachIndexOnce) {
  std::vector<int> visit_counts(1001);
  parallel_for_each(visit_counts.size(), [&](size_t i) { ++visit_counts[i]; }, 10);
  EXPECT_THAT(visit_counts, testing::Each(1));
}

TEST(ParallelFor, RethrowsTheExceptionOfTheLowestChunk) {
  const auto throw_from_37 = [](size_t i) {
    if (i >= 37) throw std::runtime_error(std::to_string(i));
  };
  EXPECT_EQ(capture_error_message([&] { parallel_for_each(1000, throw_from_37, 10); }), "37");
}

}  // namespace
}  // namespace clbench
