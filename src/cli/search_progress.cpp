#include "cli/search_progress.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "cli/console.hpp"
#include "data/number.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tuning/search_loop.hpp"

namespace clbench {

void SearchProgress::update(const SearchLoop& loop) {
  std::string text = fmt::format(
      "[{}{}] {}, {:.0f} s", loop.get_evaluations().size(),
      max_evaluation_count_ == SIZE_MAX ? "" : fmt::format("/{}", max_evaluation_count_),
      search_.group, Seconds(stopwatch_.get_elapsed()).count());
  const std::optional<CaseResult>& best = loop.get_best_result();
  if (best) {
    text += ": best " + format_time(best->time.value_or(Summary()).median) + " with";
    for (const auto& [name, value] : best->params) {
      if (contains(search_.tuned_parameters, name)) text += " " + name + "=" + format_value(value);
    }
  }
  if (StatusLine::is_visible()) {
    status_line_.set_text(text);
  } else if (best && std::exchange(best_id_, best->id) != best->id) {
    log_text(text);
  }
}

}  // namespace clbench
