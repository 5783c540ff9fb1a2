// Medians and their confidence intervals. Nothing here assumes a shape of the distribution.
#pragma once

#include <vector>

#include "support/stopwatch.hpp"

namespace clbench {

using Samples = std::vector<double>;

// `samples` must not be empty, here and below.
double compute_median(Samples samples);
// Returns the value below which the share `probability` of the samples lies.
double compute_quantile(Samples samples, double probability);

struct Interval {
  double median = 0;
  double low = 0;
  double high = 0;
  double confidence = 0;  // below 1 - alpha if there are too few samples
};

// Returns two order statistics of independent samples that miss the true median with a
// probability of at most `alpha`.
Interval compute_median_interval(Samples samples, double alpha);

// Returns how many independent samples would tell as much about the median as these do, which are
// in the order of their measurement. Load on the machine makes neighbouring samples alike.
double estimate_effective_sample_count(const Samples& samples);

struct Summary : Interval {
  double min = 0;

  // Half the interval's width, as a share of the median.
  [[nodiscard]] double get_relative_half_width() const { return (high - low) / 2 / median; }
  // Whether the median is known to 1% with 95% confidence.
  [[nodiscard]] bool is_precise() const;
};

// Returns the median with its 95% interval, which allows for correlated samples, and for the tick
// of a timer of `timer_resolution`.
Summary summarize_samples(const Samples& samples_ns, Nanoseconds timer_resolution = {});

}  // namespace clbench
