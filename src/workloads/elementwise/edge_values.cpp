#include "workloads/elementwise/edge_values.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>
#include <vector>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"

namespace clbench {
namespace {

template <class T>
std::vector<T> get_special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{0, 1, 2, 3, 100, Limits::max()};
  if constexpr (is_real<T>) {
    constexpr T epsilon = Limits::epsilon();
    const T overflow = std::log(Limits::max());
    values.insert(values.end(), {Limits::infinity(),
                                 Limits::quiet_NaN(),
                                 Limits::min(),
                                 Limits::denorm_min(),
                                 T(0.5),
                                 T(0.5) - epsilon / 4,
                                 T(1.5),
                                 T(2.5),
                                 1 + epsilon,
                                 1 - epsilon / 2,
                                 epsilon,
                                 1 / epsilon,
                                 T(0x1p31),
                                 T(0x1p63),
                                 std::numbers::pi_v<T> / 2,
                                 std::numbers::pi_v<T>,
                                 overflow - T(0.125),
                                 overflow + T(0.125),
                                 std::sqrt(Limits::max()),
                                 std::sqrt(Limits::min())});
  } else {
    constexpr T half = Limits::max() / 2;
    for (const T value : {half, T(half + 1), T(2 * half)}) values.push_back(value);
  }
  for (const T value : std::vector(values)) values.push_back(T(-value));
  if (!is_real<T>) values.push_back(Limits::min());
  return values;
}

template <class T>
T make_random_edge_value(const std::vector<T>& specials, uint64_t choice, uint64_t bits) {
  if (choice % 4 == 0) return specials[to_range(bits, specials.size())];
  const int shift = int(choice / 8 % (is_real<T> ? std::numeric_limits<T>::digits : 8 * sizeof(T)));
  if constexpr (is_real<T>) {
    const double unit = 2 * to_unit(bits) - 1;
    if (choice % 4 == 1)
      return T(std::copysign(1 + std::ldexp(unit, -shift), choice % 8 == 1 ? 1 : -1));
    if (choice % 4 == 2) return T(std::ldexp(unit, 8 - shift));
    const auto value =
        std::bit_cast<T>(std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>(bits));
    return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
  } else {
    return T(T(bits) >> shift);
  }
}

void generate_edge_values(Array& out, const ArrayList& /*inputs*/, RandomStream stream, Type type,
                          size_t operand, size_t arity) {
  const size_t count = out.size() / type.width;
  visit_scalar_type(type.scalar, [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) {
      const std::vector<T> specials = get_special_values<T>();
      const auto count_combinations = [&](size_t operand_count) {
        return size_t(std::pow(specials.size(), operand_count));
      };
      const size_t combination_count = count_combinations(arity * type.width);
      for (size_t k = 0; k < out.size(); ++k) {
        const size_t i = k / type.width;
        // If the combinations do not fit in half of the array, they are sampled randomly.
        const size_t selector = combination_count <= count / 2
                                    ? i / count_combinations(operand * type.width + k % type.width)
                                    : stream.at(2 * k);
        out.as<T>()[k] =
            i < std::min(combination_count, count / 2)
                ? specials[selector % specials.size()]
                : make_random_edge_value(specials, stream.at(2 * k), stream.at(2 * k + 1));
      }
    }
  });
}

}  // namespace

LazyArray make_edge_values(RandomStream stream, Type type, size_t count, size_t operand,
                           size_t arity) {
  return make_lazy_array("edge values", type.scalar, count * type.width, {}, generate_edge_values,
                         stream, type, operand, arity);
}

}  // namespace clbench
