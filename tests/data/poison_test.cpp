#include <cmath>

#include "data/array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(Poison, PatternsAreDistinctAndTheFirstRealOneIsNan) {
  for (const Scalar scalar : {Scalar::u8, Scalar::i64, Scalar::f16, Scalar::f32, Scalar::f64}) {
    Array array(scalar, 3);
    array.fill_bits(get_poison_bits(Poison::first, scalar));
    array.set(0, 1);
    EXPECT_EQ(std::isnan(array.at(1).to_double()), is_floating(scalar));
    EXPECT_EQ(find_next_poison(array, Poison::first, 0), 1);
    EXPECT_EQ(find_next_poison(array, Poison::second, 0), 3);
    EXPECT_FALSE(holds_poison(array, Poison::reference, 2));
  }
}

}  // namespace
}  // namespace clbench
