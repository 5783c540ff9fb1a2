#include <optional>
#include <vector>

#include "data/cache_key.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support.hpp"

namespace clbench {
namespace {

TEST(CacheKey, DistinguishesValuesThatPrintAlike) {
  EXPECT_NE(make_cache_key("a;", "b"), make_cache_key("a", ";b"));
  EXPECT_NE(make_cache_key(1, 23), make_cache_key(12, 3));
  EXPECT_NE(make_cache_key(0.0), make_cache_key(-0.0));
  EXPECT_NE(make_cache_key(Number(1)), make_cache_key(Number(1.0)));
  EXPECT_NE(make_cache_key(std::optional<int>()), make_cache_key(std::optional(0)));
  EXPECT_NE(make_cache_key(std::vector{1, 2}, std::vector{3}),
            make_cache_key(std::vector{1}, std::vector{2, 3}));
  EXPECT_NE(make_cache_key(Type::parse("float2")), make_cache_key(Type::parse("cfloat")));
}

}  // namespace
}  // namespace clbench
