// Draws valid configurations from a space of any size, in a bounded number of steps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "space/backtracking.hpp"
#include "space/parameter_space.hpp"
#include "space/random_engine.hpp"

namespace clbench {

class SpaceSampler {
 public:
  // `space` must outlive the sampler.
  SpaceSampler(const ParameterSpace& space, uint64_t seed);

  // The distribution is uniform if over a few percent of the combinations are valid. Returns
  // nothing only if no valid configuration is known.
  [[nodiscard]] std::optional<Configuration> draw_configuration();
  // Changes up to `change_count` dimensions of `origin`, and as few others as make the result
  // valid. Returns nothing if that fails.
  [[nodiscard]] std::optional<Configuration> draw_neighbor(Configuration origin,
                                                           size_t change_count);

 private:
  std::optional<Configuration> draw_by_rejection();
  std::optional<Configuration> draw_by_backtracking(Backtracker& backtracker, Configuration start,
                                                    uint64_t max_steps);
  std::optional<Configuration> draw_by_random_walk();
  std::optional<Configuration> repair_configuration(const Configuration& configuration,
                                                    std::vector<size_t> fixed_dimensions);

  const ParameterSpace& space_;
  RandomEngine random_;
  Backtracker backtracker_;
  std::vector<size_t> variable_dimensions_;  // those with several values
  std::optional<Configuration> last_sample_;
};

}  // namespace clbench
