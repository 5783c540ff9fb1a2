// The options that select cases, and those that set how cases are checked and timed.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"
#include "suite/expand.hpp"
#include "suite/setting_table.hpp"
#include "suite/suite.hpp"
#include "suite/tuning_problem.hpp"
#include "support/text.hpp"

namespace clbench {

class Selection {
 public:
  void declare(Options& options);

  [[nodiscard]] Overrides get_overrides() const;
  // Returns the cases that --set, --filter and --shard select, and throws an InputError if there
  // are none. With `expand_separately`, different suites may have cases with the same id.
  std::vector<Case> select_cases(const Suites& suites, bool expand_separately = false);
  // The same for the benchmarks that have "tune". `suites` must outlive the problems.
  std::vector<TuningProblem> select_tuning_problems(const Suites& suites);
  // Applies --filter and --shard to `ids`, which may hold duplicates.
  std::set<std::string> select_ids(const StringList& ids);

  [[nodiscard]] const std::optional<Shard>& get_shard() const { return shard_; }
  // Whether --set or a setting was given. Those options have no effect on stored results.
  [[nodiscard]] bool changes_cases() const {
    return !parameter_assignments_.empty() || !setting_values_.empty() || !winners.empty();
  }

  Settings defaults;
  std::map<std::string, Params> winners;                          // of --tuned, by case id
  std::optional<std::map<std::string, Params>> baseline_winners;  // of --old-tuned

 private:
  void declare_setting(Options& options, const SettingDefinition& setting);
  void reject_unknown_parameters(const Suites& suites) const;
  void report_missing_winners(const Suites& suites, const std::vector<Case>& cases) const;
  // Calls `expand` with the filter of --filter and --shard. Throws an InputError if that selects
  // nothing.
  void apply_filter(const std::function<void(CaseFilter)>& expand);

  StringList parameter_assignments_;  // the values of --set
  std::string filter_pattern_;
  std::function<bool(const std::string&)> filter_;
  std::optional<Shard> shard_;
  std::vector<std::pair<const SettingDefinition*, Value>> setting_values_;
};

}  // namespace clbench
