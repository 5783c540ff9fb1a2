// The valid configurations that a search has neither evaluated nor proposed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "space/parameter_space.hpp"
#include "space/space_sampler.hpp"

namespace clbench {

class UnseenConfigurations {
 public:
  // `space` must outlive this object.
  UnseenConfigurations(const ParameterSpace& space, uint64_t seed);

  void mark_seen(const Configuration& configuration) { seen_.insert(configuration); }
  [[nodiscard]] bool is_seen(const Configuration& configuration) const {
    return seen_.contains(configuration);
  }
  [[nodiscard]] size_t get_seen_count() const { return seen_.size(); }
  // Absent if the space is too large to list.
  [[nodiscard]] std::optional<size_t> get_space_size() const;

  // Returns up to `count` random ones, and none only if the space is exhausted.
  [[nodiscard]] std::vector<Configuration> draw_configurations(size_t count);
  [[nodiscard]] std::optional<Configuration> draw_configuration();
  // See SpaceSampler::draw_neighbor().
  [[nodiscard]] std::optional<Configuration> draw_neighbor(const Configuration& origin,
                                                           size_t change_count);

 private:
  SpaceSampler sampler_;
  std::optional<std::vector<Configuration>> shuffled_;  // all of a small space
  size_t next_index_ = 0;                               // in `shuffled_`
  ConfigurationSet seen_;
};

}  // namespace clbench
