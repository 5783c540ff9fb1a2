#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/sort/keys.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

constexpr uint64_t distinct_key_count = 16;

// Returns a key from the random `word`. `stream` supplies any further words, and `count` is the
// array length.
using KeyDistribution = uint64_t (*)(uint64_t word, const RandomStream& stream, double count);

const std::map<std::string, KeyDistribution>& get_key_distributions() {
  static const std::map<std::string, KeyDistribution> all{
      {"uniform", [](uint64_t word, const RandomStream&, double) { return word; }},
      {"all_equal", [](uint64_t, const RandomStream& stream, double) { return stream.at(0); }},
      {"few_distinct", [](uint64_t word, const RandomStream& stream,
                          double) { return stream.at(word % distinct_key_count); }},
      // Each bit is set with probability 1/16.
      {"low_entropy",
       [](uint64_t word, const RandomStream& stream, double) {
         std::array<uint64_t, 4> words{};
         stream.fill(word & ~uint64_t{1}, words);
         return words[0] & words[1] & words[2] & words[3];
       }},
      // The probability of k, from 1 to `count`, is approximately proportional to 1/k.
      {"zipf", [](uint64_t word, const RandomStream&,
                  double count) { return uint64_t(std::pow(count + 1, to_unit(word))); }},
  };
  return all;
}

uint64_t get_low_bit_mask(size_t bits) { return ~uint64_t{0} >> (64 - bits); }

void generate_random_keys(Array& out, const ArrayList& /*inputs*/, RandomStream stream,
                          const SortProblem& problem, const std::string& distribution) {
  const KeyDistribution draw_key = get_key_distributions().at(distribution);
  const uint64_t mask = get_low_bit_mask(problem.bits);
  const bool is_integer_valued = distribution == "zipf" || distribution == "low_entropy";
  visit_scalar_type(problem.type.scalar, [&]<class T>(T) {
    stream.generate(out.as<T>(), [&](uint64_t word) {
      const uint64_t key = draw_key(word, stream, double(problem.length));
      if constexpr (is_real<T>) {
        return is_integer_valued ? T(double(key & mask))
                                 : T(std::min(4 * to_unit(key) - 2, 2 - 0x1p-23));
      } else {
        return T(key & mask);
      }
    });
  });
}

LazyArray make_random_keys(RandomStream stream, SortProblem problem,
                           const std::string& distribution) {
  problem.value_type.reset();  // so that sorts with and without values share their keys
  return make_lazy_array("random keys", problem.type.scalar, problem.get_key_count(), {},
                         generate_random_keys, stream, problem, distribution);
}

// Clears all but the low `bits` bits of unsigned keys.
LazyArray make_masked_keys(const LazyArray& keys, size_t bits) {
  const auto generate = [](Array& out, const ArrayList& in, uint64_t mask) {
    visit_scalar_type(out.scalar(), [&]<class T>(T) {
      if constexpr (std::is_unsigned_v<T>) {
        std::ranges::transform(in[0]->as<T>(), out.as<T>().begin(),
                               [mask](T key) { return T(key & mask); });
      }
    });
  };
  return make_lazy_array("masked keys", keys.scalar, keys.size, {keys}, generate,
                         get_low_bit_mask(bits));
}

LazyArray make_reversed_array(const LazyArray& keys) {
  const auto generate = [](Array& out, const ArrayList& in) {
    visit_scalar_type(out.scalar(), [&]<class T>(T) {
      std::ranges::reverse_copy(in[0]->as<T>(), out.as<T>().begin());
    });
  };
  return make_lazy_array("reversed keys", keys.scalar, keys.size, {keys}, generate);
}

}  // namespace

StringList get_key_type_names() { return split_whitespace("uint int float ulong long double"); }

StringList get_distribution_names() {
  return split_whitespace(
      "uniform shuffled sorted reversed all_equal few_distinct low_entropy zipf normal");
}

LazyArray make_keys(RandomStream stream, const SortProblem& problem,
                    const std::string& distribution) {
  const Scalar scalar = problem.type.scalar;
  if (distribution == "sorted")
    return make_sorted_keys(problem, make_random_keys(stream, problem, "uniform"));
  if (distribution == "reversed") return make_reversed_array(make_keys(stream, problem, "sorted"));
  if (distribution == "normal") {
    if (!is_floating(scalar))
      throw ParameterError("distribution",
                           "the distribution normal needs the type float or double");
    return make_normal_array(stream, scalar, problem.get_key_count(), 0, 1);
  }
  if (distribution != "shuffled") return make_random_keys(stream, problem, distribution);
  try {
    const LazyArray keys =
        make_permutation_array(stream, scalar, problem.get_key_count(), problem.length);
    return problem.is_partial() ? make_masked_keys(keys, problem.bits) : keys;
  } catch (const InputError& error) {
    throw ParameterError("distribution", error.what());
  }
}

}  // namespace clbench
