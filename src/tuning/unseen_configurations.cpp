#include "tuning/unseen_configurations.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "space/parameter_space.hpp"
#include "space/random_engine.hpp"

namespace clbench {
namespace {

constexpr size_t max_listed_configurations = 250'000;
// A space that is not listed counts as exhausted after this many draws of seen configurations.
constexpr size_t max_repeated_draws = 5000;

}  // namespace

UnseenConfigurations::UnseenConfigurations(const ParameterSpace& space, uint64_t seed)
    : sampler_(space, seed), shuffled_(space.try_list(max_listed_configurations)) {
  if (shuffled_) RandomEngine(~seed).shuffle(*shuffled_);
}

std::optional<size_t> UnseenConfigurations::get_space_size() const {
  return shuffled_ ? std::optional(shuffled_->size()) : std::nullopt;
}

std::vector<Configuration> UnseenConfigurations::draw_configurations(size_t count) {
  std::vector<Configuration> drawn;
  if (shuffled_) {
    for (size_t attempt = 0; attempt < shuffled_->size() && drawn.size() < count; ++attempt) {
      const Configuration& configuration = (*shuffled_)[next_index_++ % shuffled_->size()];
      if (!is_seen(configuration)) drawn.push_back(configuration);
    }
    return drawn;
  }
  for (size_t attempt = 0; attempt < (drawn.empty() ? max_repeated_draws : count); ++attempt) {
    std::optional<Configuration> configuration = sampler_.draw_configuration();
    if (!configuration) break;
    if (!is_seen(*configuration)) drawn.push_back(std::move(*configuration));
  }
  return drawn;
}

std::optional<Configuration> UnseenConfigurations::draw_configuration() {
  std::vector<Configuration> drawn = draw_configurations(1);
  return drawn.empty() ? std::nullopt : std::optional(std::move(drawn.front()));
}

std::optional<Configuration> UnseenConfigurations::draw_neighbor(const Configuration& origin,
                                                                 size_t change_count) {
  std::optional<Configuration> neighbor = sampler_.draw_neighbor(origin, change_count);
  return neighbor && !is_seen(*neighbor) ? neighbor : std::nullopt;
}

}  // namespace clbench
