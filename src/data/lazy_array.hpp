// Arrays that are generated on first use. A plan's memory use can be checked before anything is
// allocated, and cases that describe the same array share it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/cache_key.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support/lru_cache.hpp"

namespace clbench {

using ArrayList = std::vector<ArrayPtr>;

// A lambda without captures, or a function.
template <class Generator>
concept StatelessGenerator =
    std::is_empty_v<Generator> || std::is_function_v<std::remove_pointer_t<Generator>>;

// Create one with make_lazy_array.
struct LazyArray {
  using Generator = std::function<void(Array& out, const ArrayList& inputs)>;

  [[nodiscard]] size_t get_byte_size() const { return size * get_scalar_size(scalar); }

  std::string cache_key;  // equal keys mean equal arrays
  Scalar scalar;
  size_t size;
  // Shared, because a deep copy of a chain of dependent arrays takes exponential time.
  std::shared_ptr<const std::vector<LazyArray>> inputs;
  std::shared_ptr<const Generator> generator;
  bool is_formula = false;  // `generator` evaluates the user's expression, and needs a timeout

 private:
  template <StatelessGenerator Function, class... Arguments>
  friend LazyArray make_lazy_array(std::string_view name, Scalar scalar, size_t size,
                                   std::vector<LazyArray> inputs, Function generator,
                                   Arguments... arguments);

  // `description` must identify `generator` and everything that it captures.
  LazyArray(std::string_view description, Scalar scalar, size_t size, std::vector<LazyArray> inputs,
            Generator generator);
};

// Describes the `size` scalars that generator(out, input_arrays, arguments...) writes to `out`.
// The cache key covers `name`, `scalar`, `size`, `inputs` and `arguments` (see cache_key.hpp), so
// `name` must be unique to `generator`. The arguments are copied.
template <StatelessGenerator Generator, class... Arguments>
[[nodiscard]] LazyArray make_lazy_array(std::string_view name, Scalar scalar, size_t size,
                                        std::vector<LazyArray> inputs, Generator generator,
                                        Arguments... arguments) {
  static_assert((... && !(std::is_pointer_v<Arguments> || std::ranges::view<Arguments>)),
                "an argument must own its data; pass a std::string or a std::vector");
  const std::string description = make_cache_key(name, arguments...);
  return {description, scalar, size, std::move(inputs),
          [generator, ... arguments = std::move(arguments)](Array& out, const ArrayList& arrays) {
            generator(out, arrays, arguments...);
          }};
}

[[nodiscard]] LazyArray make_constant_array(Scalar scalar, size_t size, Number value);
[[nodiscard]] LazyArray make_list_array(Array values);

// Generates arrays, and keeps them by cache key.
class ArrayCache {
 public:
  ArrayPtr get(const LazyArray& lazy_array);
  ArrayList get(const std::vector<LazyArray>& lazy_arrays);
  // For arrays that are not generated on the host. find() returns null for an unknown key.
  [[nodiscard]] ArrayPtr find(const std::string& key) const;
  void insert(const std::string& key, ArrayPtr array);
  // Keeps the arrays of `required_keys`, and at most 64 others of 256 MiB in total, the most
  // recently used first.
  void trim(const std::set<std::string>& required_keys);

 private:
  LruCache<ArrayPtr> arrays_;
};

}  // namespace clbench
