#include "tuning/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "space/parameter_space.hpp"
#include "tuning/value_features.hpp"

namespace clbench {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

// Keeps the covariance matrix positive definite in single precision.
constexpr float min_noise_variance = 1e-3F;

constexpr double prior_noise_variance = 0.01;
// The prior variance of a constant that is added to all scores. Without it, the model would expect
// the mean of the training scores, which the search has made high, far from them.
constexpr float offset_variance = 1;
// The prior weights are this times a feature's share, divided by the number of dimensions.
constexpr double prior_weight_scale = 3;

double get_prior_share(ValueFeature::Kind kind, size_t feature_count) {
  if (feature_count == 1) return 0.5;
  switch (kind) {
    case ValueFeature::Kind::identity: return 0.125;
    case ValueFeature::Kind::rank: return 1;
    case ValueFeature::Kind::divisibility:
    case ValueFeature::Kind::power_of_two: return 0.25;
  }
  std::unreachable();
}

// Scores with a mean of 0 and a variance of 1.
struct StandardizedScores {
  VectorXf values;
  double mean = 0;
  double deviation = 0;

  explicit StandardizedScores(const std::vector<double>& scores) : values(Index(scores.size())) {
    std::ranges::transform(scores, values.data(), [](double score) { return float(score); });
    mean = values.mean();
    values.array() -= float(mean);
    deviation = std::max(std::sqrt(values.squaredNorm() / double(scores.size())), 1e-4);
    values /= float(deviation);
  }
};

}  // namespace

// The covariances between a list of configurations and any others, for the current weights.
class GaussianProcess::Covariance {
 public:
  Covariance(const GaussianProcess& process, std::span<const Configuration> rows)
      : process_(process), rows_(rows), distances_(process.features_.size()) {}

  // Returns the distances along one feature from each row to the value of index `value_index`.
  [[nodiscard]] ArrayXf compute_feature_distances(size_t dimension, const ValueFeature& feature,
                                                  uint32_t value_index) const {
    ArrayXf distances(Index(rows_.size()));
    for (Index row = 0; row < distances.size(); ++row) {
      const float difference =
          feature.coordinates[rows_[size_t(row)][dimension]] - feature.coordinates[value_index];
      distances[row] = std::min(std::abs(difference), 1.0F);
    }
    return distances;
  }

  // Returns exp(-distance), with a column for each of `columns`.
  [[nodiscard]] ArrayXXf compute_correlations(std::span<const Configuration> columns) {
    ArrayXXf distances = ArrayXXf::Zero(Index(rows_.size()), Index(columns.size()));
    for (Index column = 0; column < distances.cols(); ++column) {
      for (size_t dimension = 0; dimension < distances_.size(); ++dimension)
        distances.col(column) += get_distances(dimension, columns[size_t(column)][dimension]);
    }
    return (-distances.min(30.0F)).exp();  // the limit avoids slow subnormal numbers
  }

  // Returns the Cholesky factorization of the rows' covariance matrix.
  [[nodiscard]] Eigen::LLT<MatrixXf> factorize(const ArrayXXf& correlations) const {
    MatrixXf covariances = correlations + offset_variance;
    covariances.diagonal().array() +=
        float(process_.noise_variance_.get_value()) + min_noise_variance;
    return Eigen::LLT<MatrixXf>(covariances);
  }

 private:
  const ArrayXf& get_distances(size_t dimension, uint32_t value_index) {
    const auto [entry, is_new] = distances_[dimension].try_emplace(value_index);
    if (!is_new) return entry->second;
    entry->second.setZero(Index(rows_.size()));
    for (const auto& [feature, weight] : process_.features_[dimension]) {
      entry->second +=
          float(weight.get_value()) * compute_feature_distances(dimension, feature, value_index);
    }
    return entry->second;
  }

  const GaussianProcess& process_;
  std::span<const Configuration> rows_;
  // For each dimension and value index, the weighted distances from the rows.
  std::vector<std::map<uint32_t, ArrayXf>> distances_;
};

double GaussianProcess::Hyperparameter::get_value() const {
  return prior_median * std::exp(log_ratio);
}

void GaussianProcess::Hyperparameter::ascend(double gradient, size_t step_number) {
  constexpr double prior_variance = 1.5;
  constexpr double learning_rate = 0.15;
  constexpr double first_decay = 0.6;
  constexpr double second_decay = 0.9;
  const double log_gradient = gradient * get_value() - log_ratio / prior_variance;
  if (!std::isfinite(log_gradient)) return;
  first_moment = std::lerp(log_gradient, first_moment, first_decay);
  second_moment = std::lerp(log_gradient * log_gradient, second_moment, second_decay);
  const double variance = second_moment / (1 - std::pow(second_decay, double(step_number)));
  log_ratio += learning_rate * first_moment / (std::sqrt(variance) + 0.1);
}

GaussianProcess::GaussianProcess(const std::vector<Dimension>& dimensions)
    : noise_variance_{.prior_median = prior_noise_variance} {
  const auto variable_count = double(std::ranges::count_if(
      dimensions, [](const Dimension& dimension) { return dimension.values.size() > 1; }));
  for (const Dimension& dimension : dimensions) {
    std::vector<WeightedFeature>& weighted = features_.emplace_back();
    std::vector<ValueFeature> features = compute_value_features(dimension.values);
    for (ValueFeature& feature : features) {
      const double share = get_prior_share(feature.kind, features.size());
      weighted.push_back(
          {std::move(feature), {.prior_median = share * prior_weight_scale / variable_count}});
    }
  }
}

void GaussianProcess::fit_weights(const TrainingSet& training, size_t step_count) {
  const VectorXf scores = StandardizedScores(training.scores).values;
  const std::span rows(training.configurations.data(), training.scores.size());
  for (size_t step = 0; step < step_count; ++step) {
    ++step_number_;
    Covariance covariance(*this, rows);
    const ArrayXXf correlations = covariance.compute_correlations(rows);
    const auto factorization = covariance.factorize(correlations);
    MatrixXf inverse = MatrixXf::Identity(scores.size(), scores.size());
    factorization.solveInPlace(inverse);
    // The derivatives of the log likelihood by the entries of the covariance matrix, and then by
    // the distances.
    const VectorXf coefficients = inverse * scores;
    const ArrayXXf by_covariance =
        0.5F * (coefficients * coefficients.transpose() - inverse).array();
    const ArrayXXf by_distance = -by_covariance * correlations;
    for (size_t dimension = 0; dimension < features_.size(); ++dimension) {
      std::map<uint32_t, ArrayXf> sums;  // of the columns that have one value index
      for (Index column = 0; column < scores.size(); ++column) {
        sums.try_emplace(rows[size_t(column)][dimension], ArrayXf::Zero(scores.size()))
            .first->second += by_distance.col(column);
      }
      for (auto& [feature, weight] : features_[dimension]) {
        double gradient = 0;
        for (const auto& [value_index, sum] : sums)
          gradient +=
              (sum * covariance.compute_feature_distances(dimension, feature, value_index)).sum();
        weight.ascend(gradient, step_number_);
      }
    }
    noise_variance_.ascend(by_covariance.matrix().trace(), step_number_);
  }
}

std::vector<Prediction> GaussianProcess::predict_scores(
    const TrainingSet& training, std::span<const Configuration> candidates) const {
  const StandardizedScores standardized(training.scores);
  const VectorXf& scores = standardized.values;
  Covariance covariance(*this, training.configurations);
  const auto factorization =
      covariance.factorize(covariance.compute_correlations(training.configurations));
  // The scores are the last column. Forward substitution leaves their rows independent of the rows
  // of the pending configurations.
  const auto candidate_count = Index(candidates.size());
  MatrixXf solved = MatrixXf::Zero(factorization.rows(), candidate_count + 1);
  solved.leftCols(candidate_count) = covariance.compute_correlations(candidates) + offset_variance;
  solved.col(candidate_count).head(scores.size()) = scores;
  factorization.matrixL().solveInPlace(solved);
  const VectorXf solved_scores = solved.col(candidate_count).head(scores.size());
  std::vector<Prediction> predictions;
  for (Index column = 0; column < candidate_count; ++column) {
    const double mean = solved.col(column).head(scores.size()).dot(solved_scores);
    const double variance = 1 + offset_variance - solved.col(column).squaredNorm();
    predictions.push_back({standardized.mean + standardized.deviation * mean,
                           standardized.deviation * std::sqrt(std::max(variance, 0.0))});
  }
  return predictions;
}

}  // namespace clbench
