#include "data/absolute_floor.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"

namespace clbench {
namespace {

// Returns how many of `count` values cancellation can put below `ratio` times their median: a fixed
// share, plus the number that a flat distribution exceeds by chance once in 10,000 arrays.
size_t get_cancellation_limit(size_t count, double ratio) {
  constexpr size_t max_chance_count = 6;
  const double mean = double(count) * ratio;
  size_t chance_count = 0;
  for (double probability = mean; probability > 1e-4 && chance_count < max_chance_count;) {
    ++chance_count;
    probability *= mean / double(chance_count + 1);
  }
  return size_t(double(count) * std::max(10 * ratio, 0.01)) + chance_count;
}

// Returns the magnitudes that lie too far below `median` for their number, or an empty span.
// `smaller` holds those of all `count` magnitudes that precede the median, and is reordered.
template <class Magnitude>
std::span<Magnitude> find_small_population(std::span<Magnitude> smaller, size_t count,
                                           double median) {
  for (const double ratio : {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7}) {
    const auto rest =
        std::ranges::partition(smaller, [&](Magnitude size) { return size < ratio * median; });
    smaller = smaller.first(smaller.size() - rest.size());
    if (smaller.size() > get_cancellation_limit(count, ratio)) return smaller;
  }
  return {};
}

// Whether `median` is a mask or a sentinel: a value that many elements share, and that therefore
// says nothing about the cancellation in others.
template <class Magnitude>
bool is_mask_value(std::span<const Magnitude> magnitudes, double median) {
  const auto count = std::ranges::count_if(
      magnitudes, [&](Magnitude size) { return std::abs(size - median) <= median / 1000; });
  return size_t(count) >= std::max<size_t>(3, magnitudes.size() / 10);
}

template <class T>
double compute_smallest_scale(std::span<const T> values) {
  using Magnitude = std::conditional_t<(sizeof(T) > 4), double, float>;
  std::vector<Magnitude> magnitudes;
  magnitudes.reserve(values.size());
  size_t zero_count = 0;
  for (const T value : values) {
    const Magnitude size = std::abs(Magnitude(value));
    if (size == 0) ++zero_count;
    if (size > 0 && std::isfinite(size)) magnitudes.push_back(size);
  }
  double median = 0;
  double min_scale = 0;
  for (std::span<Magnitude> population = magnitudes; !population.empty();) {
    const size_t middle = (population.size() - 1) / 2;
    std::ranges::nth_element(population, population.begin() + long(middle));
    median = population[middle];
    const std::span<Magnitude> smaller = population.first(middle);
    const std::span<Magnitude> small_population =
        find_small_population(smaller, population.size(), median);
    if (!small_population.empty() || median <= 1 || !is_mask_value<Magnitude>(population, median)) {
      population = small_population;
      continue;
    }
    // The few values far below a mask are results or rounding noise; a scale of 1 suits both.
    const auto rest =
        std::ranges::partition(smaller, [&](Magnitude size) { return size < median / 100; });
    population = smaller.first(smaller.size() - rest.size());
    if (population.empty() && zero_count == 0) break;
    min_scale = 1;
    median = 0;
  }
  median = std::max(median, min_scale);
  // Many zeros that no other value comes close to, as in a mask of 0 and -1e9, have no scale.
  const bool has_isolated_zeros = zero_count > values.size() / 100 && !magnitudes.empty() &&
                                  std::ranges::min(magnitudes) >= median / 4;
  return has_isolated_zeros ? std::min(median, 1.0) : median;
}

}  // namespace

double compute_absolute_floor(const Array& values) {
  const Scalar scalar = values.scalar();
  if (!is_floating(scalar)) return 0;
  const double scale =
      visit_scalar_type(scalar, [&]<class T>(T) { return compute_smallest_scale(values.as<T>()); });
  // A relative tolerance allows a subnormal result less than one ULP.
  const double subnormal_ulp_count = scalar == Scalar::f16 ? 1 : 4;
  return std::max(Tolerance::get_default(scalar).rel * scale,
                  subnormal_ulp_count * get_float_format(scalar).get_smallest_subnormal());
}

LazyArray make_absolute_floor_array(const LazyArray& values) {
  return make_lazy_array(
      "absolute floor", Scalar::f64, 1, {values},
      [](Array& out, const ArrayList& inputs) { out.set(0, compute_absolute_floor(*inputs[0])); });
}

}  // namespace clbench
