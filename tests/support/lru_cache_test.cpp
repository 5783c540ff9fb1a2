#include <vector>

#include "support.hpp"
#include "support/lru_cache.hpp"

namespace clbench {
namespace {

TEST(LruCache, CreatesOnceAndOrdersByLastUse) {
  LruCache<int> cache;
  int creation_count = 0;
  for (const char* key : {"a", "b", "c", "a"})
    cache.get_or_create(key, [&] { return ++creation_count; });
  std::vector<int> values;
  cache.evict_if([&](const std::string& key, int value) {
    values.push_back(value);
    return key == "b";
  });
  EXPECT_THAT(values, ElementsAre(1, 3, 2));
  EXPECT_EQ(cache.get_or_create("b", [] { return 9; }), 9);
  EXPECT_EQ(cache.get_or_create("c", [] { return 9; }), 3);
}

}  // namespace
}  // namespace clbench
