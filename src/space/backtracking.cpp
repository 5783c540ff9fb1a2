#include "space/backtracking.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "space/parameter_space.hpp"
#include "space/random_engine.hpp"

namespace clbench {
namespace {

uint64_t get_depth_bit(size_t depth) { return uint64_t{1} << (depth % 64); }

}  // namespace

std::vector<size_t> order_by_constraints(const ParameterSpace& space) {
  std::vector<size_t> order;
  std::vector<bool> is_ordered(space.get_dimensions().size());
  const auto append_dimension = [&](size_t index) {
    if (!is_ordered[index]) order.push_back(index);
    is_ordered[index] = true;
  };
  const auto count_open_combinations = [&](const Constraint* constraint) {
    double count = 1;
    for (const size_t index : constraint->dimension_indexes) {
      if (!is_ordered[index]) count *= double(space.get_dimensions()[index].values.size());
    }
    return count;
  };
  std::vector<const Constraint*> remaining;
  for (const Constraint& constraint : space.get_constraints()) remaining.push_back(&constraint);
  while (!remaining.empty()) {
    const auto next = std::ranges::min_element(remaining, {}, count_open_combinations);
    std::ranges::for_each((*next)->dimension_indexes, append_dimension);
    remaining.erase(next);
  }
  for (size_t index = 0; index < is_ordered.size(); ++index) append_dimension(index);
  return order;
}

Backtracker::Backtracker(const ParameterSpace& space, const std::vector<size_t>& free_dimensions) {
  for (const size_t index : free_dimensions) {
    Level& level = levels_.emplace_back(Level{.dimension_index = index});
    level.value_indexes.resize(space.get_dimensions()[index].values.size());
    std::ranges::iota(level.value_indexes, 0U);
  }
  for (const Constraint& constraint : space.get_constraints()) {
    DepthSet depths = 0;
    Level* last_level = nullptr;
    for (size_t depth = 0; depth < levels_.size(); ++depth) {
      if (!std::ranges::contains(constraint.dimension_indexes, free_dimensions[depth])) continue;
      if (last_level && constraint.may_be_satisfied)
        last_level->checks.push_back({&constraint, depths, false});
      depths |= get_depth_bit(depth);
      last_level = &levels_[depth];
    }
    if (last_level) {
      last_level->checks.push_back({&constraint, depths, true});
    } else {
      fixed_constraints_.push_back(&constraint);
    }
  }
}

EnumerationEnd Backtracker::run(Configuration start, const ConfigurationVisitor& visit,
                                uint64_t max_steps, RandomEngine* random) {
  configuration_ = std::move(start);
  for (const Level& level : levels_) configuration_[level.dimension_index] = unbound_index;
  visit_ = &visit;
  random_ = random;
  remaining_steps_ = max_steps;
  end_ = EnumerationEnd::complete;
  if (std::ranges::all_of(fixed_constraints_, [&](const Constraint* constraint) {
        return constraint->is_satisfied(configuration_);
      }))
    descend(0);
  return end_;
}

Backtracker::DepthSet Backtracker::descend(size_t depth) {
  if (depth == levels_.size()) {
    if (!(*visit_)(configuration_)) end_ = EnumerationEnd::stopped;
    return ~DepthSet{0};
  }
  Level& level = levels_[depth];
  std::vector<uint32_t>& indexes = level.value_indexes;
  DepthSet conflicts = 0;
  for (size_t position = 0; position < indexes.size() && end_ == EnumerationEnd::complete;
       ++position) {
    if (remaining_steps_ == 0) {
      end_ = EnumerationEnd::step_limit;
      break;
    }
    --remaining_steps_;
    if (random_)
      std::swap(indexes[position],
                indexes[position + random_->draw_index(indexes.size() - position)]);
    configuration_[level.dimension_index] = indexes[position];
    const DepthSet causes = check_and_descend(depth);
    if ((causes & get_depth_bit(depth)) == 0) {
      conflicts = causes;  // every other value of this dimension would fail in the same way
      break;
    }
    conflicts |= causes;
  }
  configuration_[level.dimension_index] = unbound_index;
  return conflicts;
}

Backtracker::DepthSet Backtracker::check_and_descend(size_t depth) {
  for (const Check& check : levels_[depth].checks) {
    const auto& predicate =
        check.is_complete ? check.constraint->is_satisfied : check.constraint->may_be_satisfied;
    if (!predicate(configuration_)) return check.depths;
  }
  return descend(depth + 1);
}

}  // namespace clbench
