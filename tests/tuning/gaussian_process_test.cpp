#include <cstdint>
#include <vector>

#include <gtest/gtest.h>

#include "space/parameter_space.hpp"
#include "space/space_fixtures.hpp"
#include "tuning/gaussian_process.hpp"

namespace clbench {
namespace {

// The score is the first entry. No configuration has 9 as its second entry.
TrainingSet make_linear_training_set() {
  TrainingSet training;
  for (uint32_t index = 0; index < 20; ++index) {
    training.configurations.push_back({index % 10, index * 7 % 9});
    training.scores.push_back(index % 10);
  }
  return training;
}

TEST(GaussianProcess, FittingFindsThatADimensionIsIrrelevant) {
  const TrainingSet training = make_linear_training_set();
  GaussianProcess process(make_dimensions(2, 10));
  const std::vector<Configuration> candidates{{9, 9}, {2, 9}};
  const double initial_deviation = process.predict_scores(training, candidates)[0].deviation;
  process.fit_weights(training, 30);
  const std::vector<Prediction> predictions = process.predict_scores(training, candidates);
  EXPECT_LT(predictions[0].deviation, 0.7 * initial_deviation);
  EXPECT_NEAR(predictions[0].mean, 9, 0.5);
  EXPECT_NEAR(predictions[1].mean, 2, 0.5);
}

TEST(GaussianProcess, APendingConfigurationLowersTheDeviationAndKeepsTheMean) {
  TrainingSet training = make_linear_training_set();
  const GaussianProcess process(make_dimensions(2, 10));
  const std::vector<Configuration> candidates{{5, 9}};
  const Prediction before = process.predict_scores(training, candidates)[0];
  training.configurations.push_back(candidates[0]);
  const Prediction after = process.predict_scores(training, candidates)[0];
  EXPECT_NEAR(after.mean, before.mean, 1e-2);
  EXPECT_LT(after.deviation, before.deviation / 2);
}

}  // namespace
}  // namespace clbench
