// The reductions on the host.
#pragma once

#include <string>
#include <vector>

#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"

namespace clbench {

enum class Reduction { sum, prod, min, max, dot, mean, stddev };

struct ReduceProblem {
  Reduction op;
  Scalar result;
  Scalar accumulator;
  std::vector<LazyArray> inputs;
  bool flushes_subnormals = false;  // the inputs are float, and the device lacks CL_FP_DENORM
};

// `is_exact`: no operation on the inputs rounds.
ExpectedOutputSpec make_expected_reduction(const ReduceProblem& problem, bool is_exact);
Baseline make_reduce_baseline(const ReduceProblem& problem, const std::string& name);

}  // namespace clbench
