// The reference and the baseline. They are comparison sorts, and share no algorithm with the radix
// sort.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/sort/block_indirect_sort/block_indirect_sort.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "support/parallel.hpp"
#include "workloads/sort/keys.hpp"

namespace clbench {
namespace {

// Encodes keys as unsigned integers that have the same order. The encoding is invertible unless the
// sort is partial.
template <class Bits>
class KeyEncoding {
 public:
  explicit KeyEncoding(const SortProblem& problem)
      : mask_(~Bits{0} >> (8 * sizeof(Bits) - problem.bits)),
        offset_(is_signed(problem.type.scalar) || is_floating(problem.type.scalar) ? top_bit : 0),
        is_real_(is_floating(problem.type.scalar)) {}

  Bits to_bit_ordered(Bits key) const { return (mirror_negative(key) + offset_) & mask_; }
  Bits from_bit_ordered(Bits ordered_key) const { return mirror_negative(ordered_key - offset_); }

 private:
  static constexpr Bits top_bit = Bits{1} << (8 * sizeof(Bits) - 1);
  // The order of negative reals is the reverse of the order of their bits.
  Bits mirror_negative(Bits key) const {
    return is_real_ && key >= top_bit ? top_bit - 1 - key : key;
  }

  Bits mask_;
  Bits offset_;
  bool is_real_;
};

template <class Visitor>
auto visit_unsigned_type(size_t bytes, Visitor visitor) {
  return bytes == 4 ? visitor(uint32_t{}) : visitor(uint64_t{});
}

template <class T>
void sort_arrays(std::span<T> all, size_t length) {
  if (length < (size_t{1} << 20U)) {
    const auto sort_one = [&](size_t a) {
      boost::sort::pdqsort(all.data() + a * length, all.data() + (a + 1) * length);
    };
    return parallel_for_each(all.size() / length, sort_one, ceil_div(default_chunk_size, length));
  }
  for (T* array = all.data(); array < all.data() + all.size(); array += length) {
    boost::sort::block_indirect_sort(array, array + length);
  }
}

// Sets out[i] to the index of the key at position i of the stable order.
void generate_stable_permutation(Array& out, const ArrayList& in, const SortProblem& problem) {
  visit_unsigned_type(problem.type.get_byte_size(), [&]<class Bits>(Bits) {
    using Tagged = std::conditional_t<sizeof(Bits) == 4, uint64_t, Int128>;
    const KeyEncoding<Bits> encoding(problem);
    Array memory(Scalar::u8, out.size() * sizeof(Tagged));
    const auto tagged = memory.as<Tagged>();
    parallel_for_each(out.size(), [&](size_t i) {
      tagged[i] = Tagged(encoding.to_bit_ordered(in[0]->as<Bits>()[i])) << 32U | i;
    });
    sort_arrays(tagged, problem.length);
    parallel_for_each(out.size(), [&](size_t i) { out.as<uint32_t>()[i] = uint32_t(tagged[i]); });
  });
}

// Ignores `problem.value_type`, so that sorts with different values share the permutation.
LazyArray make_stable_permutation(SortProblem problem, const LazyArray& keys) {
  problem.value_type.reset();
  return make_lazy_array("stable permutation", Scalar::u32, keys.size, {keys},
                         generate_stable_permutation, problem);
}

template <class Key, class Payload>
std::function<void()> prepare_pairs_baseline(const SortProblem& problem, const ArrayList& in) {
  std::vector<std::pair<Key, Payload>> pairs(problem.get_key_count());
  for (size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {KeyEncoding<Key>(problem).to_bit_ordered(in[0]->as<Key>()[i]),
                in.size() > 1 ? in[1]->as<Payload>()[i] : 0};
  }
  return [pairs = std::move(pairs)]() mutable {
    std::ranges::stable_sort(pairs, {}, &std::pair<Key, Payload>::first);
  };
}

template <class Key>
std::function<void()> prepare_keys_baseline(const SortProblem& problem, const ArrayList& in) {
  std::vector<Key> keys(problem.get_key_count());
  for (size_t i = 0; i < keys.size(); ++i)
    keys[i] = KeyEncoding<Key>(problem).to_bit_ordered(in[0]->as<Key>()[i]);
  return [keys = std::move(keys), length = long(problem.length)]() mutable {
    for (auto array = keys.begin(); array != keys.end(); array += length)
      std::sort(array, array + length);
  };
}

}  // namespace

LazyArray make_sorted_keys(const SortProblem& problem, const LazyArray& keys) {
  if (problem.is_stable()) return make_sorted_values(problem, keys, keys);
  const auto generate = [](Array& out, const ArrayList& in, const SortProblem& sort_problem) {
    visit_unsigned_type(sort_problem.type.get_byte_size(), [&]<class Bits>(Bits) {
      const KeyEncoding<Bits> encoding(sort_problem);
      const auto ordered_keys = out.as<Bits>();
      parallel_for_each(ordered_keys.size(), [&, input_keys = in[0]->as<Bits>()](size_t i) {
        ordered_keys[i] = encoding.to_bit_ordered(input_keys[i]);
      });
      sort_arrays(ordered_keys, sort_problem.length);
      parallel_for_each(ordered_keys.size(), [&](size_t i) {
        ordered_keys[i] = encoding.from_bit_ordered(ordered_keys[i]);
      });
    });
  };
  return make_lazy_array("sorted keys", keys.scalar, keys.size, {keys}, generate, problem);
}

LazyArray make_sorted_values(const SortProblem& problem, const LazyArray& keys,
                             const LazyArray& values) {
  const auto generate = [](Array& out, const ArrayList& in) {
    visit_unsigned_type(get_scalar_size(out.scalar()), [&]<class Bits>(Bits) {
      parallel_for_each(out.size(), [permuted = out.as<Bits>(), source = in[1]->as<Bits>(),
                                     permutation = in[0]->as<uint32_t>()](size_t i) {
        permuted[i] = source[permutation[i]];
      });
    });
  };
  return make_lazy_array("permuted values", values.scalar, values.size,
                         {make_stable_permutation(problem, keys), values}, generate);
}

Baseline make_sort_baseline(const SortProblem& problem,
                            const std::vector<LazyArray>& keys_and_values) {
  return {problem.is_stable() ? "std::stable_sort" : "std::sort", keys_and_values,
          [problem](const ArrayList& in) {
            return visit_unsigned_type(problem.type.get_byte_size(), [&]<class Key>(Key) {
              if (!problem.is_stable()) return prepare_keys_baseline<Key>(problem, in);
              return visit_unsigned_type(problem.value_type.value_or(problem.type).get_byte_size(),
                                         [&]<class Payload>(Payload) {
                                           return prepare_pairs_baseline<Key, Payload>(problem, in);
                                         });
            });
          }};
}

}  // namespace clbench
