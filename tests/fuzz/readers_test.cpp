#include <random>

#include "fuzz/readers.hpp"
#include "support.hpp"

namespace clbench {
namespace {

// A short, seeded run of the mutations that the fuzzer applies.
TEST(FuzzTargets, MutatedInputIsAcceptedOrGivesAnInputError) {
  std::mt19937 rng(4);
  for (const FuzzTarget& target : get_fuzz_targets()) {
    ASSERT_EQ(capture_error_message([&] { target.read(target.valid_input); }), "") << target.name;
    for (int trial = 0; trial < 300; ++trial) {
      std::string text = target.valid_input;
      text[rng() % text.size()] = trial % 2 == 0 ? char(rng()) : text[rng() % text.size()];
      text.erase(rng() % text.size(), trial % 5 == 0 ? rng() % 9 : 0);
      EXPECT_NO_THROW(run_fuzz_target(target, text)) << text;
    }
  }
}

}  // namespace
}  // namespace clbench
