#include "tuning/model_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "data/number.hpp"
#include "space/parameter_space.hpp"
#include "tuning/gaussian_process.hpp"
#include "tuning/search_strategy.hpp"
#include "tuning/unseen_configurations.hpp"

namespace clbench {
namespace {

// These two bound the time of one choice, whatever the budget.
constexpr size_t max_training_size = 200;
constexpr size_t max_previous_size = 60;
constexpr size_t previous_winner_count = 4;
constexpr size_t min_training_size = 8;
// The upper confidence bound is this many standard deviations above the mean. The value is high
// because fast configurations are outliers of the normal distribution that the model assumes.
constexpr double exploration_weight = 4;

// The candidates of one choice: random ones, neighbors of the fastest evaluations, and the best
// candidates of the last choice with neighbors of theirs.
constexpr size_t random_candidate_count = 200;
constexpr size_t neighbor_candidate_count = 300;
constexpr size_t neighbor_origin_count = 3;
constexpr size_t runner_up_count = 50;
constexpr size_t runner_up_neighbor_count = 2;

// The model has one more dimension than the space, which tells the two problem sizes apart.
enum ProblemIndex : uint32_t { current_problem, previous_problem };

std::vector<Dimension> add_problem_dimension(std::vector<Dimension> dimensions, bool has_previous) {
  dimensions.push_back({"", std::vector<Value>(has_previous ? 2 : 1)});
  return dimensions;
}

Configuration add_problem_index(Configuration configuration, ProblemIndex index) {
  configuration.push_back(index);
  return configuration;
}

double get_sort_key(const Evaluation& evaluation) { return evaluation.time.value_or(HUGE_VAL); }

// Adds up to `max_count` of `sorted`: the fastest half, and others evenly spaced. The score is the
// speed relative to the fastest, so slow configurations and failures are all near 0.
void add_scores(const std::vector<Evaluation>& sorted, size_t max_count, ProblemIndex problem,
                TrainingSet& training) {
  const size_t count = std::min(sorted.size(), max_count);
  const size_t half = count / 2;
  for (size_t rank = 0; rank < count; ++rank) {
    const Evaluation& evaluation =
        sorted[rank < half ? rank : half + (rank - half) * (sorted.size() - half) / (count - half)];
    training.configurations.push_back(add_problem_index(evaluation.configuration, problem));
    training.scores.push_back(evaluation.time ? *sorted.front().time / *evaluation.time : 0);
  }
}

}  // namespace

ModelSearch::ModelSearch(const ParameterSpace& space, std::span<const Evaluation> previous)
    : model_(add_problem_dimension(space.get_dimensions(), !previous.empty())) {
  for (const Evaluation& evaluation : previous) {
    if (space.contains(evaluation.configuration)) previous_evaluations_.push_back(evaluation);
  }
  std::ranges::stable_sort(previous_evaluations_, {}, get_sort_key);
  for (const Evaluation& evaluation :
       previous_evaluations_ | std::views::take(previous_winner_count) | std::views::reverse) {
    if (evaluation.time) previous_winners_.push_back(evaluation.configuration);
  }
}

std::optional<Configuration> ModelSearch::choose_next(UnseenConfigurations& unseen) {
  std::erase_if(previous_winners_,
                [&](const Configuration& winner) { return unseen.is_seen(winner); });
  const auto has_time = [](const std::vector<Evaluation>& sorted) {
    return !sorted.empty() && sorted.front().time;
  };
  const bool can_predict =
      evaluations_.size() + previous_evaluations_.size() >= min_training_size &&
      (has_time(evaluations_) || has_time(previous_evaluations_));
  const std::optional<Configuration> choice =
      can_predict && previous_winners_.empty() ? choose_by_model(unseen) : choose_initial(unseen);
  if (choice) pending_.push_back(*choice);
  return choice;
}

void ModelSearch::record(const Evaluation& evaluation) {
  std::erase(pending_, evaluation.configuration);
  evaluations_.insert(
      std::ranges::upper_bound(evaluations_, get_sort_key(evaluation), {}, get_sort_key),
      evaluation);
}

std::optional<Configuration> ModelSearch::choose_initial(UnseenConfigurations& unseen) {
  if (!previous_winners_.empty()) return previous_winners_.back();
  return unseen.draw_configuration();
}

std::optional<Configuration> ModelSearch::choose_by_model(UnseenConfigurations& unseen) {
  std::vector<Configuration> candidates = draw_candidates(unseen);
  if (candidates.empty()) return std::nullopt;
  const TrainingSet training = make_training_set();
  if (evaluations_.size() >= next_fit_size_) {
    // The weights change little once there are many evaluations, and a step then costs more.
    model_.fit_weights(training, next_fit_size_ == 0 ? 20 : 3);
    next_fit_size_ = evaluations_.size() + 1 + evaluations_.size() / 40;
  }
  std::vector<Configuration> inputs;
  for (const Configuration& candidate : candidates)
    inputs.push_back(add_problem_index(candidate, current_problem));
  std::vector<std::pair<double, size_t>> ranking;
  for (const Prediction& prediction : model_.predict_scores(training, inputs)) {
    const double bound = prediction.mean + exploration_weight * prediction.deviation;
    ranking.emplace_back(std::isnan(bound) ? HUGE_VAL : -bound, ranking.size());
  }
  std::ranges::sort(ranking);
  runners_up_.clear();
  for (const size_t index :
       ranking | std::views::values | std::views::drop(1) | std::views::take(runner_up_count))
    runners_up_.push_back(std::move(candidates[index]));
  return std::move(candidates[ranking.front().second]);
}

std::vector<Configuration> ModelSearch::draw_candidates(UnseenConfigurations& unseen) {
  std::vector<Configuration> candidates;
  ConfigurationSet distinct;
  const auto add_candidate = [&](std::optional<Configuration> candidate) {
    if (candidate && !unseen.is_seen(*candidate) && distinct.insert(*candidate).second)
      candidates.push_back(std::move(*candidate));
  };
  for (Configuration& candidate : unseen.draw_configurations(random_candidate_count))
    add_candidate(std::move(candidate));
  const std::vector<Evaluation>& sorted =
      evaluations_.empty() ? previous_evaluations_ : evaluations_;
  for (size_t draw = 0; draw < neighbor_candidate_count; ++draw) {
    const size_t rank = draw / 2 % std::min(neighbor_origin_count, sorted.size());
    add_candidate(unseen.draw_neighbor(sorted[rank].configuration, 1 + draw % 2));
  }
  for (const Configuration& candidate : runners_up_) {
    add_candidate(candidate);
    for (size_t draw = 0; draw < runner_up_neighbor_count; ++draw)
      add_candidate(unseen.draw_neighbor(candidate, 1));
  }
  return candidates;
}

TrainingSet ModelSearch::make_training_set() const {
  TrainingSet training;
  add_scores(evaluations_, max_training_size, current_problem, training);
  add_scores(previous_evaluations_,
             std::min(max_previous_size, max_training_size - training.scores.size()),
             previous_problem, training);
  for (const Configuration& configuration : pending_)
    training.configurations.push_back(add_problem_index(configuration, current_problem));
  return training;
}

}  // namespace clbench
