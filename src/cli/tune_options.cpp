#include "cli/tune_options.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "suite/option_values.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {
namespace {

constexpr size_t default_budget = 300;
constexpr Seconds default_time_limit{180};

}  // namespace

void TuneOptions::declare(Options& options) {
  options.set_group("Search");
  options.add_value(
      "--budget", "EVALUATIONS",
      [this](const std::string& text) {
        budget_ = evaluate_option_number(text).to_integer_in_range(1, UINT32_MAX);
      },
      fmt::format("Evaluate at most this many configurations in each search (default {}, unless "
                  "--time-limit is given)",
                  default_budget));
  options.add_value(
      "--time-limit", "SECONDS",
      [this](const std::string& text) { time_limit_ = Seconds(parse_positive_double(text)); },
      fmt::format("End all searches and their final rounds after about this time (default {}, "
                  "unless --budget is given)",
                  default_time_limit.count()));
  options.add_value(
      "--strategy", "auto|random|exhaustive",
      [this](const std::string& text) {
        strategy_ = find_enumerator<StrategyKind>(text);
        if (!strategy_)
          throw_input_error("'{}' is not auto, random or exhaustive", truncate_text(text));
      },
      "How to choose configurations (default auto: by a model of the times so far); exhaustive has "
      "no default limits");
}

bool TuneOptions::has_default_limits() const {
  return !budget_ && !time_limit_ && strategy_ != StrategyKind::exhaustive;
}

SearchOptions TuneOptions::make_search_options(uint64_t seed) const {
  return {strategy_.value_or(StrategyKind::automatic),
          budget_.value_or(has_default_limits() ? default_budget : SIZE_MAX), seed};
}

Seconds TuneOptions::get_time_limit() const {
  return time_limit_.value_or(has_default_limits() ? default_time_limit : Seconds::max());
}

}  // namespace clbench
