// The combinations of parameter values that satisfy a set of constraints.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "data/number.hpp"

namespace clbench {

// For each dimension of a space, the index of one of its values.
using Configuration = std::vector<uint32_t>;
// In a partial configuration, the entry of a dimension that has no value yet.
constexpr uint32_t unbound_index = UINT32_MAX;

struct ConfigurationHash {
  size_t operator()(const Configuration& configuration) const;
};
using ConfigurationSet = std::unordered_set<Configuration, ConfigurationHash>;

struct Dimension {
  std::string name;
  std::vector<Value> values;
};

struct Constraint {
  std::vector<size_t> dimension_indexes;  // the entries of a configuration that it reads
  // Called only when all of `dimension_indexes` are bound.
  std::function<bool(const Configuration&)> is_satisfied;
  // Optional. Takes a partial configuration, and returns false only if no completion is valid.
  std::function<bool(const Configuration&)> may_be_satisfied;
};

enum class EnumerationEnd { complete, stopped, step_limit };
// Returns whether the enumeration goes on.
using ConfigurationVisitor = std::function<bool(const Configuration&)>;

// Stores no configurations. Each constraint is checked as soon as its dimensions are bound.
class ParameterSpace {
 public:
  ParameterSpace(std::vector<Dimension> dimensions, std::vector<Constraint> constraints);

  [[nodiscard]] const std::vector<Dimension>& get_dimensions() const { return dimensions_; }
  [[nodiscard]] const std::vector<Constraint>& get_constraints() const { return constraints_; }
  // The size of the Cartesian product, which may overflow any integer type.
  [[nodiscard]] double count_combinations() const;
  [[nodiscard]] bool contains(const Configuration& configuration) const;

  // Visits the valid configurations in order, with the last dimension varying fastest. A step is
  // one value tried for one dimension.
  EnumerationEnd enumerate(const ConfigurationVisitor& visit, uint64_t max_steps) const;
  // Returns the first valid configuration, or another one if the first takes too many steps to
  // find. The error is `complete` if the space is empty, and `step_limit` if that is unknown.
  [[nodiscard]] std::expected<Configuration, EnumerationEnd> find_first() const;
  // Returns all valid configurations, or nothing if there are more than `max_count` or they cannot
  // be found in a fraction of a second.
  [[nodiscard]] std::optional<std::vector<Configuration>> try_list(size_t max_count) const;

 private:
  std::vector<Dimension> dimensions_;
  std::vector<Constraint> constraints_;
};

}  // namespace clbench
