// Synthetic machines and results.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "plan/device_info.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"

namespace clbench {

enum class NoiseModel : uint8_t { drift, outliers, two_modes };

class NoisyMachine {
 public:
  NoisyMachine(NoiseModel noise, uint64_t seed) : noise_(noise), rng_(seed) {}

  // Returns about `work` milliseconds, in nanoseconds.
  double measure_ns(double work) {
    double factor = std::exp(0.03 * normal_(rng_));
    if (noise_ == NoiseModel::drift) factor *= level_ *= std::exp(0.002 + 0.02 * normal_(rng_));
    if (noise_ == NoiseModel::outliers && draw_bool(0.1))
      factor *= 5 + 50 * std::abs(normal_(rng_));
    if (noise_ == NoiseModel::two_modes) factor *= level_ = draw_bool(0.1) ? 3 - level_ : level_;
    return 1e6 * work * factor;
  }
  bool draw_bool(double probability) { return std::bernoulli_distribution(probability)(rng_); }

 private:
  NoiseModel noise_;
  std::mt19937_64 rng_;
  std::normal_distribution<double> normal_;
  double level_ = 1;
};

// A case with one checked output, "y", and if it has run, ten equal samples.
inline CaseResult make_result(std::string id, Status status = Status::passed,
                              double time_ns = 1e6) {
  CaseResult result{.id = std::move(id),
                    .suite = "suite",
                    .name = "case",
                    .status = status,
                    .source_hash = "source"};
  if (status == Status::passed || status == Status::wrong)
    result.checks = {{"y", {.compared_count = 8}}};
  if (!has_run(status)) return result;
  result.samples_ns = Samples(10, time_ns);
  result.time = summarize_samples(result.samples_ns);
  result.buffers = {
      {"x", "float", 8, false, "input"},
      {"y", "float", 8, false, "", "output", status == Status::passed ? "expected" : ""}};
  return result;
}

inline clbench::Run make_run(std::vector<CaseResult> cases,
                             std::string started = "2030-01-01T00:00:00Z") {
  return {.version = "1",
          .started = std::move(started),
          .devices = {{.name = "device", .type = DeviceType::cpu}},
          .cases = std::move(cases)};
}

}  // namespace clbench
