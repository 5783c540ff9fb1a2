#include "space/parameter_space.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include "space/backtracking.hpp"
#include "space/random_engine.hpp"

namespace clbench {
namespace {

// About 0.1 s of evaluating constraints.
constexpr uint64_t max_quick_steps = 2'000'000;
constexpr uint64_t restart_count = 100;

}  // namespace

size_t ConfigurationHash::operator()(const Configuration& configuration) const {
  return boost::hash_range(configuration.begin(), configuration.end());
}

ParameterSpace::ParameterSpace(std::vector<Dimension> dimensions,
                               std::vector<Constraint> constraints)
    : dimensions_(std::move(dimensions)), constraints_(std::move(constraints)) {}

double ParameterSpace::count_combinations() const {
  double count = 1;
  for (const Dimension& dimension : dimensions_) count *= double(dimension.values.size());
  return count;
}

bool ParameterSpace::contains(const Configuration& configuration) const {
  const auto is_in_range = [](uint32_t index, const Dimension& dimension) {
    return index < dimension.values.size();
  };
  return std::ranges::equal(configuration, dimensions_, is_in_range) &&
         std::ranges::all_of(constraints_, [&](const Constraint& constraint) {
           return constraint.is_satisfied(configuration);
         });
}

EnumerationEnd ParameterSpace::enumerate(const ConfigurationVisitor& visit,
                                         uint64_t max_steps) const {
  std::vector<size_t> order(dimensions_.size());
  std::ranges::iota(order, size_t{0});
  return Backtracker(*this, order).run(Configuration(order.size()), visit, max_steps);
}

std::expected<Configuration, EnumerationEnd> ParameterSpace::find_first() const {
  Configuration first;
  const auto keep_first = [&](const Configuration& configuration) {
    first = configuration;
    return false;
  };
  EnumerationEnd end = enumerate(keep_first, max_quick_steps);
  if (end == EnumerationEnd::step_limit) {
    // Short runs in random order leave a large invalid region, and a long one can prove emptiness.
    Backtracker backtracker(*this, order_by_constraints(*this));
    RandomEngine random(0);
    for (uint64_t run = 0; run <= restart_count && end == EnumerationEnd::step_limit; ++run) {
      const uint64_t max_steps =
          run < restart_count ? max_quick_steps / restart_count : 10 * max_quick_steps;
      end = backtracker.run(Configuration(dimensions_.size()), keep_first, max_steps, &random);
    }
  }
  if (end != EnumerationEnd::stopped) return std::unexpected(end);
  return first;
}

std::optional<std::vector<Configuration>> ParameterSpace::try_list(size_t max_count) const {
  size_t count = 0;
  const auto count_one = [&](const Configuration& /*configuration*/) {
    return ++count <= max_count;
  };
  if (enumerate(count_one, max_quick_steps) != EnumerationEnd::complete) return std::nullopt;
  std::vector<Configuration> configurations;
  configurations.reserve(count);
  enumerate(
      [&](const Configuration& configuration) {
        configurations.push_back(configuration);
        return true;
      },
      max_quick_steps);
  return configurations;
}

}  // namespace clbench
