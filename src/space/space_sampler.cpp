#include "space/space_sampler.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "space/backtracking.hpp"
#include "space/parameter_space.hpp"

namespace clbench {
namespace {

constexpr size_t max_rejections = 100;
constexpr uint64_t max_sample_steps = 2000;
constexpr uint64_t max_repair_steps = 200;
constexpr size_t max_repaired_dimensions = 3;
constexpr size_t random_walk_length = 16;

}  // namespace

SpaceSampler::SpaceSampler(const ParameterSpace& space, uint64_t seed)
    : space_(space), random_(seed), backtracker_(space, order_by_constraints(space)) {
  for (size_t index = 0; index < space.get_dimensions().size(); ++index) {
    if (space.get_dimensions()[index].values.size() > 1) variable_dimensions_.push_back(index);
  }
}

std::optional<Configuration> SpaceSampler::draw_configuration() {
  if (space_.count_combinations() == 0) return std::nullopt;
  std::optional<Configuration> sample = draw_by_rejection();
  if (!sample) {
    sample = draw_by_backtracking(backtracker_, Configuration(space_.get_dimensions().size()),
                                  max_sample_steps);
  }
  last_sample_ = sample ? std::move(sample) : draw_by_random_walk();
  return last_sample_;
}

std::optional<Configuration> SpaceSampler::draw_neighbor(Configuration origin,
                                                         size_t change_count) {
  if (variable_dimensions_.empty()) return std::nullopt;
  std::vector<size_t> changed_dimensions;
  for (size_t change = 0; change < change_count; ++change) {
    const size_t dimension = random_.draw_item(variable_dimensions_);
    if (std::ranges::contains(changed_dimensions, dimension)) continue;
    changed_dimensions.push_back(dimension);
    const auto value_count = uint32_t(space_.get_dimensions()[dimension].values.size());
    // One change in four goes to an adjacent value, which matters in a long list.
    const uint32_t choice = random_.draw_index(8);
    const uint32_t offset = choice == 0   ? 1
                            : choice == 1 ? value_count - 1
                                          : 1 + random_.draw_index(value_count - 1);
    origin[dimension] = (origin[dimension] + offset) % value_count;
  }
  if (space_.contains(origin)) return origin;
  return repair_configuration(origin, std::move(changed_dimensions));
}

std::optional<Configuration> SpaceSampler::draw_by_rejection() {
  Configuration configuration(space_.get_dimensions().size());
  for (size_t attempt = 0; attempt < max_rejections; ++attempt) {
    for (const size_t index : variable_dimensions_)
      configuration[index] = random_.draw_index(space_.get_dimensions()[index].values.size());
    if (space_.contains(configuration)) return configuration;
  }
  return std::nullopt;
}

std::optional<Configuration> SpaceSampler::draw_by_backtracking(Backtracker& backtracker,
                                                                Configuration start,
                                                                uint64_t max_steps) {
  std::optional<Configuration> sample;
  const auto keep_first = [&](const Configuration& configuration) {
    sample = configuration;
    return false;
  };
  backtracker.run(std::move(start), keep_first, max_steps, &random_);
  return sample;
}

std::optional<Configuration> SpaceSampler::draw_by_random_walk() {
  if (!last_sample_) {
    const auto first = space_.find_first();
    if (!first) return std::nullopt;
    last_sample_ = *first;
  }
  Configuration current = *last_sample_;
  for (size_t move = 0; move < random_walk_length; ++move)
    current = draw_neighbor(current, 1 + move % 2).value_or(current);
  return current;
}

// Frees one more dimension of a violated constraint at a time, until some values are valid.
std::optional<Configuration> SpaceSampler::repair_configuration(
    const Configuration& configuration, std::vector<size_t> fixed_dimensions) {
  std::vector<size_t> candidates;
  for (const Constraint& constraint : space_.get_constraints()) {
    if (constraint.is_satisfied(configuration)) continue;
    candidates.insert(candidates.end(), constraint.dimension_indexes.begin(),
                      constraint.dimension_indexes.end());
  }
  std::vector<size_t> free_dimensions;
  while (free_dimensions.size() < max_repaired_dimensions) {
    std::erase_if(candidates, [&](size_t index) {
      return std::ranges::contains(fixed_dimensions, index) ||
             !std::ranges::contains(variable_dimensions_, index);
    });
    if (candidates.empty()) break;
    free_dimensions.push_back(random_.draw_item(candidates));
    fixed_dimensions.push_back(free_dimensions.back());
    Backtracker backtracker(space_, free_dimensions);
    if (auto repaired = draw_by_backtracking(backtracker, configuration, max_repair_steps))
      return repaired;
  }
  return std::nullopt;
}

}  // namespace clbench
