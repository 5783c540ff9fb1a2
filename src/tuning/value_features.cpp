#include "tuning/value_features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <variant>
#include <vector>

#include "data/number.hpp"

namespace clbench {

std::vector<ValueFeature> compute_value_features(const std::vector<Value>& values) {
  if (values.size() < 2) return {};
  std::vector<ValueFeature> features{{.coordinates = std::vector<float>(values.size())}};
  std::iota(features[0].coordinates.begin(), features[0].coordinates.end(), 0.0F);
  std::vector<double> numbers;
  for (const Value& value : values) {
    const auto* number = std::get_if<Number>(&value);
    if (number && std::isfinite(number->to_double())) numbers.push_back(number->to_double());
  }
  if (values.size() == 2 || numbers.size() < values.size()) return features;

  const auto add_feature = [&](ValueFeature::Kind kind, auto get_coordinate) {
    std::vector<float> coordinates;
    for (const double number : numbers) coordinates.push_back(float(get_coordinate(number)));
    const auto [low, high] = std::ranges::minmax(coordinates);
    if (low == high) return;
    for (float& coordinate : coordinates) coordinate = (coordinate - low) / (high - low);
    if (!std::ranges::contains(features, coordinates, &ValueFeature::coordinates))
      features.push_back({kind, std::move(coordinates)});
  };
  std::vector<double> sorted = numbers;
  std::ranges::sort(sorted);
  add_feature(ValueFeature::Kind::rank, [&](double number) {
    return std::ranges::lower_bound(sorted, number) - sorted.begin();
  });
  const auto is_size = [](double number) {
    return number >= 1 && number < 0x1p63 && number == std::trunc(number);
  };
  if (!std::ranges::all_of(numbers, is_size)) return features;
  add_feature(ValueFeature::Kind::divisibility,
              [](double number) { return std::countr_zero(uint64_t(number)); });
  add_feature(ValueFeature::Kind::power_of_two,
              [](double number) { return std::has_single_bit(uint64_t(number)); });
  return features;
}

}  // namespace clbench
