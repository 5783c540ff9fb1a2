// The keys of both sort workloads: how they are generated, and their order on the host.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "data/cache_key.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "support/text.hpp"

namespace clbench {

// `arrays` arrays of `length` keys, each to be sorted by its low `bits` bits.
struct SortProblem {
  Type type;
  size_t arrays = 1;
  size_t length = 0;
  size_t bits = 0;
  std::optional<Type> value_type;

  std::string get_cache_key() const {
    return make_cache_key(type, arrays, length, bits, value_type);
  }
  size_t get_key_count() const { return arrays * length; }
  bool is_partial() const { return bits < 8 * type.get_byte_size(); }
  bool is_stable() const { return value_type || is_partial(); }
};

StringList get_key_type_names();
StringList get_distribution_names();
// Throws a ParameterError if the type has no such distribution.
LazyArray make_keys(RandomStream stream, const SortProblem& problem,
                    const std::string& distribution);

// These return the keys, or the values, in the stable order of the keys.
LazyArray make_sorted_keys(const SortProblem& problem, const LazyArray& keys);
LazyArray make_sorted_values(const SortProblem& problem, const LazyArray& keys,
                             const LazyArray& values);
Baseline make_sort_baseline(const SortProblem& problem,
                            const std::vector<LazyArray>& keys_and_values);

}  // namespace clbench
