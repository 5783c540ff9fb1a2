// Sequential random choices that, unlike std's distributions, are the same in every library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "data/random.hpp"

namespace clbench {

class RandomEngine {
 public:
  explicit RandomEngine(uint64_t seed) : generator_(seed) {}

  // Returns an index below `count`, which must not be 0.
  [[nodiscard]] uint32_t draw_index(size_t count) {
    return uint32_t(to_range(generator_(), count));
  }

  template <class Item>
  [[nodiscard]] const Item& draw_item(const std::vector<Item>& items) {
    return items[draw_index(items.size())];
  }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (size_t count = items.size(); count > 1; --count)
      std::swap(items[count - 1], items[draw_index(count)]);
  }

 private:
  std::mt19937_64 generator_;
};

}  // namespace clbench
