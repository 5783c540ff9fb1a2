// Depth-first search for valid configurations, with conflict-directed backjumping.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "space/parameter_space.hpp"
#include "space/random_engine.hpp"

namespace clbench {

// Returns all dimension indexes, in an order that completes the constraints early.
[[nodiscard]] std::vector<size_t> order_by_constraints(const ParameterSpace& space);

class Backtracker {
 public:
  // Binds `free_dimensions` in their order. `space` must outlive the backtracker.
  Backtracker(const ParameterSpace& space, const std::vector<size_t>& free_dimensions);

  // Visits the valid configurations that equal `start` outside the free dimensions. With `random`,
  // each dimension's values are tried in random order.
  EnumerationEnd run(Configuration start, const ConfigurationVisitor& visit, uint64_t max_steps,
                     RandomEngine* random = nullptr);

 private:
  // Bit (depth % 64) stands for a depth. Depths that share a bit only make jumps shorter.
  using DepthSet = uint64_t;

  struct Check {
    const Constraint* constraint = nullptr;
    DepthSet depths = 0;  // of the constraint's free dimensions
    bool is_complete = false;
  };
  struct Level {
    size_t dimension_index = 0;
    std::vector<uint32_t> value_indexes;
    std::vector<Check> checks;
  };

  // Both return the depths whose values explain why no configuration was found.
  DepthSet descend(size_t depth);
  DepthSet check_and_descend(size_t depth);

  std::vector<Level> levels_;
  std::vector<const Constraint*> fixed_constraints_;  // those without a free dimension

  // The state of run().
  Configuration configuration_;
  const ConfigurationVisitor* visit_ = nullptr;
  RandomEngine* random_ = nullptr;
  uint64_t remaining_steps_ = 0;
  EnumerationEnd end_ = EnumerationEnd::complete;
};

}  // namespace clbench
