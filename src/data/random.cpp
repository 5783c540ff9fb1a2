#include "data/random.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <span>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include <Random123/philox.h>
#include <fmt/core.h>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

void require_representable(Number number, Scalar scalar) {
  std::array<std::byte, sizeof(long double)> unused{};
  store_scalar(number, scalar, unused.data());
}

// Returns the lowest and the highest value of a floating-point type in [low, high).
std::pair<double, double> get_representable_range(Scalar scalar, Number low, Number high) {
  if (!std::isfinite(low.to_double()) || !std::isfinite(high.to_double())) {
    throw_input_error("the bounds of a uniform range must be finite");
  }
  require_representable(low, scalar);
  require_representable(high, scalar);
  const FloatFormat format = get_float_format(scalar);
  const auto compute_spacing = [&](double x) {
    return std::ldexp(1.0, std::max(std::ilogb(x), format.min_exponent) - format.digits + 1);
  };
  const double below_high = std::nextafter(high.to_double(), -HUGE_VAL);
  return {std::ceil(low.to_double() / compute_spacing(low.to_double())) *
              compute_spacing(low.to_double()),
          std::floor(below_high / compute_spacing(below_high)) * compute_spacing(below_high)};
}

[[noreturn]] void throw_empty_range_error(Scalar scalar, Number low, Number high) {
  throw_input_error("no {} lies in [{}, {}); the upper bound is excluded", get_name(scalar),
                    low.to_string(), high.to_string());
}

// Rounding to the type of `out` stays within [low, high), because values are clamped to `limits`.
void generate_uniform_reals(Array& out, const ArrayList& /*inputs*/, RandomStream stream,
                            double low, double high, std::pair<double, double> limits) {
  visit_scalar_type(out.scalar(), [&]<class T>(T) {
    stream.generate(out.as<T>(), [=](uint64_t word) {
      const double unit = to_unit(word);
      return std::clamp(low * (1 - unit) + high * unit, limits.first, limits.second);
    });
  });
}

LazyArray make_uniform_reals(RandomStream stream, Scalar scalar, size_t size, Number low,
                             Number high) {
  const auto limits = get_representable_range(scalar, low, high);
  if (limits.first > limits.second) throw_empty_range_error(scalar, low, high);
  return make_lazy_array("uniform reals", scalar, size, {}, generate_uniform_reals, stream,
                         low.to_double(), high.to_double(), limits);
}

void generate_uniform_integers(Array& out, const ArrayList& /*inputs*/, RandomStream stream,
                               Number minimum, Number maximum) {
  const Int128 first = minimum.get_integer();
  const Int128 range = maximum.get_integer() - first + 1;
  visit_scalar_type(out.scalar(), [&]<class T>(T) {
    if constexpr (!is_real<T>) {
      stream.generate(out.as<T>(), [=](uint64_t word) { return first + to_range(word, range); });
    }
  });
}

LazyArray make_uniform_integers(RandomStream stream, Scalar scalar, size_t size, Number low,
                                Number high) {
  const auto begin = low.try_to_integer();
  // The end of ulong's range, 2^64, can only be written as a real.
  const auto end =
      high.to_double() == 0x1p64 && !high.is_integer() ? Int128{1} << 64U : high.try_to_integer();
  if (!begin || !end) throw_input_error("the bounds for {} must be integers", get_name(scalar));
  if (*end <= *begin) throw_empty_range_error(scalar, low, high);
  const Number minimum = Number::from_integer(*begin);
  const Number maximum = Number::from_integer(*end - 1);
  require_representable(minimum, scalar);
  require_representable(maximum, scalar);
  return make_lazy_array("uniform integers", scalar, size, {}, generate_uniform_integers, stream,
                         minimum, maximum);
}

// The Box-Muller transform.
void generate_normal(Array& out, const ArrayList& /*inputs*/, RandomStream stream, double mean,
                     double deviation) {
  parallel_for_each(out.size(), [&](size_t i) {
    std::array<uint64_t, 2> words{};
    stream.fill(2 * i, words);
    const double radius = std::sqrt(-2 * std::log(1 - to_unit(words[0])));
    const double value =
        mean + deviation * radius * std::cos(2 * std::numbers::pi * to_unit(words[1]));
    out.set(i, is_floating(out.scalar()) ? value : std::round(value));
  });
}

// The inside-out Fisher-Yates shuffle.
void generate_permutations(Array& out, const ArrayList& /*inputs*/, RandomStream stream,
                           size_t length) {
  visit_scalar_type(out.scalar(), [&]<class T>(T) {
    const auto shuffle_run = [&](size_t run) {
      T* values = out.as<T>().data() + run * length;
      for (size_t i = 0; i < length; ++i) {
        values[i] = T(double(i));
        std::swap(values[i], values[to_range(stream.at(run * length + i), i + 1)]);
      }
    };
    parallel_for_each(out.size() / length, shuffle_run, ceil_div(default_chunk_size, length));
  });
}

void generate_random_bits(Array& out, const ArrayList& /*inputs*/, RandomStream stream) {
  const auto words = out.as<uint64_t>();
  stream.generate(words, [](uint64_t word) { return word; });
  const uint64_t last = stream.at(words.size());
  std::memcpy(out.data() + words.size_bytes(), &last, out.get_byte_size() - words.size_bytes());
}

// Floyd's algorithm, whose cost is proportional to out.size() and not to `range`.
void generate_index_sample(Array& out, const ArrayList& /*inputs*/, RandomStream stream,
                           size_t range) {
  std::unordered_set<uint64_t> sample;
  for (size_t last = range - out.size(); last < range; ++last) {
    if (!sample.insert(to_range(stream.at(last), last + 1)).second) sample.insert(last);
  }
  const auto indexes = out.as<uint64_t>();
  std::ranges::copy(sample, indexes.begin());
  std::ranges::sort(indexes);
}

}  // namespace

std::array<uint32_t, 4> compute_philox_block(std::array<uint32_t, 4> counter,
                                             std::array<uint32_t, 2> key) {
  const auto block =
      r123::Philox4x32()({{counter[0], counter[1], counter[2], counter[3]}}, {{key[0], key[1]}});
  return {block[0], block[1], block[2], block[3]};
}

RandomStream::RandomStream(uint64_t seed, std::string_view name)
    : key_(compute_hash(fmt::format("{} {}", seed, name))) {}

void RandomStream::fill(size_t first, std::span<uint64_t> words) const {
  for (size_t k = 0; k + 1 < words.size(); k += 2) {
    const auto block = r123::Philox2x64()({{(first + k) / 2, 0}}, {{key_}});
    words[k] = block[0];
    words[k + 1] = block[1];
  }
}

uint64_t RandomStream::at(size_t index) const {
  std::array<uint64_t, 2> words{};
  fill(index - index % 2, words);
  return words.at(index % 2);
}

LazyArray make_uniform_array(RandomStream stream, Scalar scalar, size_t size, Number low,
                             Number high) {
  return is_floating(scalar) ? make_uniform_reals(stream, scalar, size, low, high)
                             : make_uniform_integers(stream, scalar, size, low, high);
}

LazyArray make_normal_array(RandomStream stream, Scalar scalar, size_t size, double mean,
                            double deviation) {
  if (!std::isfinite(mean) || !std::isfinite(deviation) || deviation < 0) {
    throw_input_error("normal takes a finite mean and a deviation of 0 or more");
  }
  return make_lazy_array("normal", scalar, size, {}, generate_normal, stream, mean, deviation);
}

LazyArray make_permutation_array(RandomStream stream, Scalar scalar, size_t size, size_t length) {
  const size_t bits = is_floating(scalar)
                          ? get_float_format(scalar).digits
                          : 8 * get_scalar_size(scalar) - (is_signed(scalar) ? 1 : 0);
  if (length > Int128{1} << bits) {
    throw_input_error("{} cannot hold a permutation of {} values; use a wider type",
                      get_name(scalar), length);
  }
  return make_lazy_array("permutation", scalar, size, {}, generate_permutations, stream, length);
}

LazyArray make_random_bits_array(RandomStream stream, Scalar scalar, size_t size) {
  return make_lazy_array("random bits", scalar, size, {}, generate_random_bits, stream);
}

LazyArray make_index_sample_array(RandomStream stream, size_t size, size_t range) {
  if (size > range) {
    throw std::invalid_argument(fmt::format("cannot sample {} of {} indexes", size, range));
  }
  return make_lazy_array("index sample", Scalar::u64, size, {}, generate_index_sample, stream,
                         range);
}

}  // namespace clbench
