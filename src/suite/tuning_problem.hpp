// The configurations under a benchmark's "tune", for one combination of its "params".
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "space/parameter_space.hpp"
#include "suite/parameter_sweep.hpp"

namespace clbench {

class TuningProblem {
 public:
  // Returns the case that has the given values of the names under "tune".
  using CaseFactory = std::function<Case(const Params& tuned_params)>;

  TuningProblem(std::string id, ParameterSweep sweep, Configuration first, CaseFactory make_case)
      : id_(std::move(id)),
        sweep_(std::move(sweep)),
        first_(std::move(first)),
        make_case_(std::move(make_case)) {}

  // The case id without the tuned parameters, which is the id that `run` uses.
  [[nodiscard]] const std::string& get_id() const { return id_; }
  // Problems of one benchmark have the same dimensions, so a search can pass its evaluations on.
  [[nodiscard]] const ParameterSpace& get_space() const { return sweep_.get_space(); }
  [[nodiscard]] const Configuration& get_first_configuration() const { return first_; }

  // Returns the values of the names under "tune". Both functions throw an InputError.
  [[nodiscard]] Params evaluate_configuration(const Configuration& configuration) const {
    sweep_.check_conditions(configuration);
    return sweep_.get_axes().evaluate_params(configuration);
  }
  // The case's `params` and `id` include the tuned parameters. A worker plans it like any other.
  [[nodiscard]] Case make_case(const Configuration& configuration) const {
    return make_case_(evaluate_configuration(configuration));
  }

 private:
  std::string id_;
  ParameterSweep sweep_;
  Configuration first_;
  CaseFactory make_case_;
};

}  // namespace clbench
