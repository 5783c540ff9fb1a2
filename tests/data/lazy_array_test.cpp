#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

LazyArray make_offset_array(const LazyArray& input, int offset) {
  const auto add_offset = [](Array& out, const ArrayList& inputs, int addend) {
    out.set(0, inputs[0]->at(0).to_double() + addend);
  };
  return make_lazy_array("offset", Scalar::i32, 1, {input}, add_offset, offset);
}

TEST(LazyArray, RejectsAGeneratorWithCaptures) {
  const auto stateless = [] { return 0; };
  const auto stateful = [value = 1] { return value; };
  EXPECT_TRUE(StatelessGenerator<decltype(stateless)>);
  EXPECT_FALSE(StatelessGenerator<decltype(stateful)>);
  EXPECT_FALSE(StatelessGenerator<LazyArray::Generator>);
}

TEST(ArrayCache, SharesAnArrayOnlyIfItsInputsAndArgumentsAreEqual) {
  const LazyArray one = make_constant_array(Scalar::i32, 1, 1);
  ArrayCache cache;
  const ArrayPtr first = cache.get(make_offset_array(one, 10));
  EXPECT_THAT(to_doubles(*first), ElementsAre(11));
  EXPECT_EQ(cache.get(make_offset_array(one, 10)), first);
  EXPECT_THAT(to_doubles(*cache.get(make_offset_array(one, 20))), ElementsAre(21));
  EXPECT_THAT(to_doubles(*cache.get(make_offset_array(make_constant_array(Scalar::i32, 1, 2), 10))),
              ElementsAre(12));
}

TEST(ArrayCache, TrimKeepsTheRequiredAndThe64MostRecentArrays) {
  const auto make_constant = [](int value) { return make_constant_array(Scalar::i32, 1, value); };
  ArrayCache cache;
  ArrayList arrays;
  for (int value = 0; value < 66; ++value) arrays.push_back(cache.get(make_constant(value)));
  cache.trim({make_constant(0).cache_key});
  EXPECT_EQ(cache.get(make_constant(0)), arrays[0]);
  EXPECT_NE(cache.get(make_constant(1)), arrays[1]);
  EXPECT_EQ(cache.get(make_constant(2)), arrays[2]);
}

}  // namespace
}  // namespace clbench
