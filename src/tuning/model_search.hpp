// Bayesian optimization: chooses the configuration that a Gaussian process finds most promising.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "space/parameter_space.hpp"
#include "tuning/gaussian_process.hpp"
#include "tuning/search_strategy.hpp"
#include "tuning/unseen_configurations.hpp"

namespace clbench {

class ModelSearch {
 public:
  // `previous` is as for make_search_strategy().
  ModelSearch(const ParameterSpace& space, std::span<const Evaluation> previous);

  // Returns nothing if the space is exhausted. The choice is pending until it is recorded.
  [[nodiscard]] std::optional<Configuration> choose_next(UnseenConfigurations& unseen);
  void record(const Evaluation& evaluation);

 private:
  std::optional<Configuration> choose_initial(UnseenConfigurations& unseen);
  std::optional<Configuration> choose_by_model(UnseenConfigurations& unseen);
  std::vector<Configuration> draw_candidates(UnseenConfigurations& unseen);
  [[nodiscard]] TrainingSet make_training_set() const;

  GaussianProcess model_;
  // Both lists are sorted by time, with the failures last.
  std::vector<Evaluation> evaluations_;
  std::vector<Evaluation> previous_evaluations_;
  std::vector<Configuration> previous_winners_;  // valid here and not yet proposed; the best last
  std::vector<Configuration> pending_;
  std::vector<Configuration> runners_up_;  // the best candidates of the last choice
  size_t next_fit_size_ = 0;               // the number of evaluations at the next fit
};

}  // namespace clbench
