#include "tuning/search_loop.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "plan/status.hpp"
#include "results/result.hpp"
#include "space/parameter_space.hpp"
#include "support/stopwatch.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {

size_t choose_pending_count(const SearchOptions& options, size_t job_count) {
  if (options.strategy != StrategyKind::automatic) return 8 * job_count;
  const size_t count = std::clamp(options.budget / 8, job_count, 3 * job_count);
  return std::min(count, std::max<size_t>(options.budget / 4, 2));
}

void SearchLoop::record_result(const CaseResult& result) {
  Evaluation& evaluation = evaluations_.emplace_back(result.value_indexes);
  if (result.status == Status::passed && result.time) {
    evaluation.time = result.time->median;
    if (!best_result_ || result.time->median < best_time_.count()) {
      best_result_ = result;
      best_time_ = Nanoseconds(result.time->median);
    }
  } else if (result.status == Status::timeout && best_result_) {
    evaluation.time = stopped_run_ratio * best_time_.count();  // a lower bound
  }
  const ScopedTimer timer(strategy_duration_);
  strategy_.record(evaluation);
}

std::optional<CaseResult> SearchLoop::evaluate_next_configuration() {
  while (pending_.size() < pending_count_) {
    const Stopwatch stopwatch;
    std::optional<Configuration> configuration = strategy_.propose();
    strategy_duration_ += stopwatch.get_elapsed();
    if (!configuration) break;
    evaluator_.submit_case(make_case_(*configuration));
    pending_.push_back(*std::move(configuration));
  }
  if (pending_.empty()) return std::nullopt;
  CaseResult result = evaluator_.evaluate_next_case(best_time_);
  result.value_indexes = std::move(pending_.front());
  pending_.pop_front();
  record_result(result);
  return result;
}

}  // namespace clbench
