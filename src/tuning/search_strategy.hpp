// Chooses the configurations that a search evaluates.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "space/parameter_space.hpp"

namespace clbench {

enum class StrategyKind { automatic, random, exhaustive };
constexpr auto get_enumerator_names(StrategyKind /*tag*/) {
  return std::array{"auto", "random", "exhaustive"};
}

struct SearchOptions {
  StrategyKind strategy = StrategyKind::automatic;
  size_t budget = SIZE_MAX;  // the limit of evaluated and pending configurations together
  uint64_t seed = 0;
};

struct Evaluation {
  Configuration configuration;
  std::optional<double> time;  // in any one unit; absent if the configuration failed
};

// The proposals depend only on the options and on the sequence of calls. A caller that evaluates
// ahead stays repeatable if it keeps a fixed number of proposals pending, and records them in
// order.
class SearchStrategy {
 public:
  virtual ~SearchStrategy() = default;

  // Returns a valid configuration that is neither evaluated nor pending, and makes it pending.
  // Returns nothing once the budget or the space is exhausted.
  [[nodiscard]] virtual std::optional<Configuration> propose() = 0;
  // Also takes a configuration that was not proposed, such as one from the journal of a search.
  virtual void record(const Evaluation& evaluation) = 0;
  // The number of valid configurations, if they were few enough to count.
  [[nodiscard]] virtual std::optional<size_t> get_space_size() const = 0;
};

// `space` must outlive the strategy. `previous` holds the evaluations of the same benchmark at
// another problem size; its configurations need not be valid in `space`.
[[nodiscard]] std::unique_ptr<SearchStrategy> make_search_strategy(
    const ParameterSpace& space, const SearchOptions& options,
    std::span<const Evaluation> previous = {});

}  // namespace clbench
