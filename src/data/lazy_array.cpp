#include "data/lazy_array.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct ArrayLiteral {
  ArrayPtr values;

  [[nodiscard]] std::string get_cache_key() const { return compute_digest(values->as_chars()); }
};

}  // namespace

LazyArray::LazyArray(std::string_view description, Scalar scalar, size_t size,
                     std::vector<LazyArray> inputs, Generator generator)
    : scalar(scalar),
      size(size),
      inputs(std::make_shared<const std::vector<LazyArray>>(std::move(inputs))),
      generator(std::make_shared<const Generator>(std::move(generator))) {
  std::string identity = fmt::format("{} {} {}", get_name(scalar), size, description);
  for (const LazyArray& input : *this->inputs) identity += " " + input.cache_key;
  cache_key = compute_digest(identity);
}

LazyArray make_constant_array(Scalar scalar, size_t size, Number value) {
  uint64_t bits = 0;
  store_scalar(value, scalar, reinterpret_cast<std::byte*>(&bits));
  const auto fill = [](Array& out, const ArrayList&, uint64_t pattern) { out.fill_bits(pattern); };
  return make_lazy_array("constant", scalar, size, {}, fill, bits);
}

LazyArray make_list_array(Array values) {
  const ArrayLiteral literal{std::make_shared<const Array>(std::move(values))};
  const auto copy = [](Array& out, const ArrayList&, const ArrayLiteral& source) {
    parallel_copy(out.data(), source.values->data(), out.get_byte_size());
  };
  return make_lazy_array("list", literal.values->scalar(), literal.values->size(), {}, copy,
                         literal);
}

ArrayPtr ArrayCache::get(const LazyArray& lazy_array) {
  return arrays_.get_or_create(lazy_array.cache_key, [&]() -> ArrayPtr {
    auto array = std::make_shared<Array>(lazy_array.scalar, lazy_array.size);
    (*lazy_array.generator)(*array, get(*lazy_array.inputs));
    return array;
  });
}

ArrayList ArrayCache::get(const std::vector<LazyArray>& lazy_arrays) {
  ArrayList arrays;
  for (const LazyArray& lazy_array : lazy_arrays) arrays.push_back(get(lazy_array));
  return arrays;
}

ArrayPtr ArrayCache::find(const std::string& key) const {
  const ArrayPtr* array = arrays_.find(key);
  return array ? *array : nullptr;
}

void ArrayCache::insert(const std::string& key, ArrayPtr array) {
  arrays_.get_or_create(key, [&] { return std::move(array); });
}

void ArrayCache::trim(const std::set<std::string>& required_keys) {
  size_t byte_budget = size_t{256} << 20U;
  size_t array_budget = 64;
  arrays_.evict_if([&](const std::string& key, const ArrayPtr& array) {
    if (required_keys.contains(key)) return false;
    if (array_budget == 0 || array->get_byte_size() > byte_budget) return true;
    --array_budget;
    byte_budget -= array->get_byte_size();
    return false;
  });
}

}  // namespace clbench
