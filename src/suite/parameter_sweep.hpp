// The combinations of a group of parameters that satisfy a benchmark's "where".
#pragma once

#include <memory>
#include <vector>

#include "space/parameter_space.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/spec.hpp"
#include "suite/where_condition.hpp"
#include "support/text.hpp"

namespace clbench {

class ParameterSweep {
 public:
  struct Options {
    StringList deferred_names;  // the conditions that use one of them are left out
    // Whether a value that equals an earlier one of its parameter is left out.
    bool skips_repeated_values = false;
  };

  // Throws an InputError.
  ParameterSweep(ParameterAxes axes, const std::vector<ValueSpec>& where, const Options& options);

  [[nodiscard]] const ParameterAxes& get_axes() const { return *axes_; }
  [[nodiscard]] const ParameterSpace& get_space() const { return space_; }
  // Throws the InputError of a condition that cannot be evaluated for `configuration`. The space
  // includes such a configuration unless another condition excludes it.
  void check_conditions(const Configuration& configuration) const;

 private:
  std::shared_ptr<const ParameterAxes> axes_;
  std::vector<WhereCondition> conditions_;
  ParameterSpace space_;
};

}  // namespace clbench
