// Predicts a configuration's score, and the uncertainty of that, from the scores of others.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "space/parameter_space.hpp"
#include "tuning/value_features.hpp"

namespace clbench {

struct TrainingSet {
  std::vector<Configuration> configurations;
  // The scores of the leading configurations. The others are pending: they lower the uncertainty
  // near them, and leave the mean as it is.
  std::vector<double> scores;
};

struct Prediction {
  double mean = 0;
  double deviation = 0;
};

// The covariance of two configurations falls with a weighted sum of their features' distances.
class GaussianProcess {
 public:
  explicit GaussianProcess(const std::vector<Dimension>& dimensions);

  // Takes `step_count` gradient steps from the current weights towards those of the highest
  // posterior density.
  void fit_weights(const TrainingSet& training, size_t step_count);
  [[nodiscard]] std::vector<Prediction> predict_scores(
      const TrainingSet& training, std::span<const Configuration> candidates) const;

 private:
  // A positive number with a log-normal prior, and the state of Adam for its logarithm.
  struct Hyperparameter {
    double prior_median = 1;
    double log_ratio = 0;  // of the value to `prior_median`
    double first_moment = 0;
    double second_moment = 0;

    [[nodiscard]] double get_value() const;
    // `gradient` is that of the log likelihood, with respect to the value.
    void ascend(double gradient, size_t step_number);
  };
  struct WeightedFeature {
    ValueFeature feature;
    Hyperparameter weight;
  };
  class Covariance;

  std::vector<std::vector<WeightedFeature>> features_;  // for each dimension
  Hyperparameter noise_variance_;                       // relative to the variance of the scores
  size_t step_number_ = 0;
};

}  // namespace clbench
