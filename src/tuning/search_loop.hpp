// Connects a strategy to whatever evaluates its proposals, with some of them pending.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "plan/case.hpp"
#include "results/result.hpp"
#include "space/parameter_space.hpp"
#include "support/stopwatch.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {

// A run may be stopped once it has taken this many times the best time of its search.
constexpr double stopped_run_ratio = 10;

// A queue of cases.
class CaseEvaluator {
 public:
  virtual ~CaseEvaluator() = default;

  virtual void submit_case(const Case& benchmark_case) = 0;
  // Evaluates the oldest case of the queue. `best_time` is 0 until a case has passed.
  virtual CaseResult evaluate_next_case(Nanoseconds best_time) = 0;
};

// Returns how many proposals to keep pending for `job_count` compiling workers. More keep the
// workers busy, but the model chooses each without the results of the others.
[[nodiscard]] size_t choose_pending_count(const SearchOptions& options, size_t job_count);

class SearchLoop {
 public:
  using CaseFactory = std::function<Case(const Configuration&)>;

  SearchLoop(SearchStrategy& strategy, CaseFactory make_case, CaseEvaluator& evaluator,
             size_t pending_count)
      : strategy_(strategy),
        make_case_(std::move(make_case)),
        evaluator_(evaluator),
        pending_count_(pending_count) {}

  // Takes an evaluation of an earlier process, which has `value_indexes`.
  void record_result(const CaseResult& result);
  // Returns nothing once the strategy has no further proposal.
  std::optional<CaseResult> evaluate_next_configuration();

  [[nodiscard]] const std::vector<Evaluation>& get_evaluations() const { return evaluations_; }
  // The passed case with the least median time.
  [[nodiscard]] const std::optional<CaseResult>& get_best_result() const { return best_result_; }
  // The time that the strategy has taken.
  [[nodiscard]] Nanoseconds get_strategy_duration() const { return strategy_duration_; }

 private:
  SearchStrategy& strategy_;
  CaseFactory make_case_;
  CaseEvaluator& evaluator_;
  size_t pending_count_;
  std::deque<Configuration> pending_;
  std::vector<Evaluation> evaluations_;
  std::optional<CaseResult> best_result_;
  Nanoseconds best_time_{};
  Nanoseconds strategy_duration_{};
};

}  // namespace clbench
