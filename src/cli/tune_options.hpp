// The options of a search, which `tune` and `exec --tune` share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cli/command.hpp"
#include "support/stopwatch.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {

// The default limits apply only if neither limit is given, and not to the exhaustive strategy.
class TuneOptions {
 public:
  void declare(Options& options);

  [[nodiscard]] bool is_any_given() const { return budget_ || time_limit_ || strategy_; }
  [[nodiscard]] SearchOptions make_search_options(uint64_t seed) const;
  // For all searches together; Seconds::max() if there is none.
  [[nodiscard]] Seconds get_time_limit() const;

 private:
  [[nodiscard]] bool has_default_limits() const;

  std::optional<size_t> budget_;
  std::optional<Seconds> time_limit_;
  std::optional<StrategyKind> strategy_;
};

}  // namespace clbench
