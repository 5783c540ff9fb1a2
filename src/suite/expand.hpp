// Turns suites into cases.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/settings.hpp"
#include "suite/parameter_axes.hpp"
#include "suite/suite.hpp"
#include "suite/tuning_problem.hpp"
#include "support/text.hpp"

namespace clbench {

// The limits of the cases after and before --filter and --shard.
constexpr size_t max_cases = 100'000;
constexpr size_t max_unfiltered_cases = 5'000'000;

// What the command line changes.
struct Overrides {
  ParameterOverrides parameters;
  Settings defaults;                                           // before the suite's settings
  std::function<void(Settings&)> settings = [](Settings&) {};  // applied after them
  std::map<std::string, Params> winners;  // by case id, values for the names under "tune"
  std::optional<std::map<std::string, Params>> baseline_winners;  // replace those for suite 0
};

struct CaseFilter {
  // Called once for each distinct id, in order, before its case is made.
  std::function<bool(const std::string& id)> is_selected = [](const std::string&) { return true; };
  // More cases than this, selected or not, are refused before any is made.
  size_t max_unfiltered_count = max_cases;
  bool are_suites_separate = false;  // whether cases of different suites may have one id
};

// Returns the selected cases of every suite, in order. The names under "tune" get the winner's
// values, or else the first valid ones, and are not in the id; one for which --set lists several
// values is swept like a parameter. Throws an InputError.
std::vector<Case> expand_cases(const Suites& suites, const Overrides& overrides,
                               const CaseFilter& filter = {});

// Returns a problem for each selected case of the benchmarks that have "tune". `suites` must
// outlive the problems. Throws an InputError.
std::vector<TuningProblem> expand_tuning_problems(const Suites& suites, const Overrides& overrides,
                                                  const CaseFilter& filter = {});

// Returns the names in the benchmarks' "params" and "tune", and the parameters of their workloads.
[[nodiscard]] StringList get_parameter_names(const Suites& suites);

}  // namespace clbench
