// Seeded data. A value depends only on the stream and its index, never on the thread count.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support/parallel.hpp"

namespace clbench {

// Philox4x32-10, from Random123.
[[nodiscard]] std::array<uint32_t, 4> compute_philox_block(std::array<uint32_t, 4> counter,
                                                           std::array<uint32_t, 2> key);

class RandomStream {
 public:
  RandomStream(uint64_t seed, std::string_view name);

  [[nodiscard]] uint64_t get_cache_key() const { return key_; }
  // Sets words[k] to the random word of index first + k. `first` and words.size() must be even.
  void fill(size_t first, std::span<uint64_t> words) const;
  uint64_t at(size_t index) const;

  // Sets out[i] to transform(the word of index i), on all cores.
  template <class T, class Transform>
  void generate(std::span<T> out, Transform transform) const {
    parallel_for(out.size(), [&](size_t begin, size_t end) {
      std::array<uint64_t, 256> words{};
      for (; begin < end; begin += words.size()) {
        fill(begin, words);
        for (size_t k = 0; k < std::min(words.size(), end - begin); ++k) {
          out[begin + k] = T(transform(words[k]));
        }
      }
    });
  }

 private:
  uint64_t key_;
};

// A random word as a real in [0, 1), and as an integer in [0, range), for a range up to 2^64.
[[nodiscard]] inline double to_unit(uint64_t word) { return double(word >> 11U) * 0x1p-53; }
[[nodiscard]] inline uint64_t to_range(uint64_t word, Int128 range) {
  __extension__ using UInt128 = unsigned __int128;
  return uint64_t((UInt128(word) * UInt128(range)) >> 64U);
}

// These throw an InputError if the scalar cannot hold the values.
[[nodiscard]] LazyArray make_uniform_array(RandomStream stream, Scalar scalar, size_t size,
                                           Number low, Number high);
[[nodiscard]] LazyArray make_normal_array(RandomStream stream, Scalar scalar, size_t size,
                                          double mean, double deviation);
// Each run of `length` values is a permutation of [0, length).
[[nodiscard]] LazyArray make_permutation_array(RandomStream stream, Scalar scalar, size_t size,
                                               size_t length);
// Every bit pattern is equally likely.
[[nodiscard]] LazyArray make_random_bits_array(RandomStream stream, Scalar scalar, size_t size);
// Distinct indexes below `range`, ascending.
[[nodiscard]] LazyArray make_index_sample_array(RandomStream stream, size_t size, size_t range);

}  // namespace clbench
