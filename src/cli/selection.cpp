#include "cli/selection.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"
#include "results/shard_position.hpp"
#include "suite/expand.hpp"
#include "suite/option_values.hpp"
#include "suite/setting_table.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "suite/tuning_problem.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_digest_input_bytes = size_t{1} << 20U;

Shard parse_shard(const std::string& text) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos) throw_input_error("expected K/N, as in 1/4");
  const uint64_t count =
      evaluate_option_number(text.substr(slash + 1)).to_integer_in_range(1, max_cases);
  return {evaluate_option_number(text.substr(0, slash)).to_integer_in_range(1, count), count};
}

std::function<bool(const std::string&)> parse_filter(const std::string& pattern) {
  try {
    return [regex = std::regex(pattern)](const std::string& id) {
      return std::regex_search(id, regex);
    };
  } catch (const std::regex_error& error) {
    throw_input_error("'{}' is not a regular expression: {}", truncate_text(pattern), error.what());
  }
}

}  // namespace

void Selection::declare(Options& options) {
  options.set_group("Cases");
  options.add_repeated("--set", "NAME=V[,V]", parameter_assignments_,
                       "Give the parameter NAME these values, in every benchmark that has it");
  options.add_value(
      "--filter", "REGEX",
      [this](const std::string& text) { filter_ = parse_filter(filter_pattern_ = text); },
      "Select only the cases whose id contains a match of REGEX");
  options.add_value(
      "--shard", "K/N", [this](const std::string& text) { shard_ = parse_shard(text); },
      "Select shard K of N, which has one of every N consecutive cases");
  options.set_group("Checking and timing");
  for (const SettingDefinition& setting : get_setting_definitions())
    declare_setting(options, setting);
}

void Selection::declare_setting(Options& options, const SettingDefinition& setting) {
  const std::string help = setting.format_help(defaults);
  if (setting.kind == SettingDefinition::Kind::flag) {
    options.add_flag(
        setting.option, [this, &setting] { setting_values_.emplace_back(&setting, Number(1)); },
        help);
    return;
  }
  const auto record_value = [this, &setting](const std::string& text) {
    const Value value = setting.kind == SettingDefinition::Kind::choice
                            ? Value(text)
                            : Value(evaluate_option_number(text));
    Settings unused;
    setting.set_value(unused, value);  // validates now, so that an error names the option
    setting_values_.emplace_back(&setting, value);
  };
  options.add_value(setting.option, setting.value_name, record_value, help);
}

Overrides Selection::get_overrides() const {
  Overrides overrides{
      .defaults = defaults, .winners = winners, .baseline_winners = baseline_winners};
  overrides.settings = [values = setting_values_](Settings& settings) {
    for (const auto& [setting, value] : values) setting->set_value(settings, value);
  };
  for (const std::string& assignment : parameter_assignments_) {
    const auto [name, values] = split_assignment("--set", assignment);
    if (!overrides.parameters.emplace(name, split_list(values)).second) {
      throw_input_error("--set {0} is given twice; list the values once, as in --set {0}=A,B",
                        name);
    }
  }
  return overrides;
}

std::vector<Case> Selection::select_cases(const Suites& suites, bool expand_separately) {
  reject_unknown_parameters(suites);
  std::vector<Case> cases;
  apply_filter([&](CaseFilter filter) {
    filter.are_suites_separate = expand_separately;
    cases = expand_cases(suites, get_overrides(), filter);
  });
  if (!winners.empty()) report_missing_winners(suites, cases);
  return cases;
}

std::vector<TuningProblem> Selection::select_tuning_problems(const Suites& suites) {
  const auto has_tuned_parameters = [](const Suite& suite) {
    return std::ranges::any_of(suite.get_spec().benchmarks, [](const BenchmarkSpec& benchmark) {
      return !benchmark.tuned_parameters.empty();
    });
  };
  if (std::ranges::none_of(suites, has_tuned_parameters)) {
    throw_input_error(
        R"(no benchmark has "tune"; list the values to search there, as in "tune": {{"TILE": [16, 32]}})");
  }
  reject_unknown_parameters(suites);
  std::vector<TuningProblem> problems;
  apply_filter([&](const CaseFilter& filter) {
    problems = expand_tuning_problems(suites, get_overrides(), filter);
  });
  return problems;
}

std::set<std::string> Selection::select_ids(const StringList& ids) {
  std::set<std::string> selected_ids;
  apply_filter([&](const CaseFilter& filter) {
    std::set<std::string> seen_ids;
    for (const std::string& id : ids) {
      if (seen_ids.insert(id).second && filter.is_selected(id)) selected_ids.insert(id);
    }
  });
  return selected_ids;
}

void Selection::reject_unknown_parameters(const Suites& suites) const {
  const StringList known_names = get_parameter_names(suites);
  const Overrides overrides = get_overrides();
  for (const auto& [name, values] : overrides.parameters) {
    if (contains(known_names, name)) continue;
    throw_input_error("--set: no benchmark has a parameter '{}'; {}", truncate_text(name),
                      format_suggestion(name, known_names));
  }
}

void Selection::report_missing_winners(const Suites& suites, const std::vector<Case>& cases) const {
  std::set<std::string> missing_ids;
  for (const Case& benchmark_case : cases) {
    const BenchmarkSpec& benchmark =
        suites[benchmark_case.suite_index].get_spec().benchmarks[benchmark_case.benchmark_index];
    if (!benchmark.tuned_parameters.empty() && !winners.contains(benchmark_case.id))
      missing_ids.insert(benchmark_case.id);
  }
  if (missing_ids.empty()) return;
  log_note(fmt::format("--tuned has no winner for {}, so the first valid configuration is used: {}",
                       format_count(missing_ids.size(), "case"),
                       truncate_text(join({missing_ids.begin(), missing_ids.end()}), 300)));
}

void Selection::apply_filter(const std::function<void(CaseFilter)>& expand) {
  const Shard shard = shard_.value_or(Shard());
  std::optional<std::string> first_id;
  uint64_t match_count = 0;
  uint64_t selected_count = 0;
  std::string digest_input;  // the matching ids, of which the earlier ones may be a digest
  const auto is_selected = [&](const std::string& id) {
    if (!first_id) first_id = id;
    if (filter_ && !filter_(id)) return false;
    if (digest_input.size() > max_digest_input_bytes) digest_input = compute_digest(digest_input);
    digest_input += match_count == 0 ? id : "\n" + id;
    if (match_count++ != get_case_position(shard, selected_count)) return false;
    ++selected_count;
    return true;
  };
  expand({.is_selected = is_selected,
          .max_unfiltered_count =
              filter_ ? max_unfiltered_cases
                      : std::min<size_t>(max_cases * shard.count, max_unfiltered_cases)});

  if (!first_id) throw_input_error("there is no case to run; \"where\" excludes all of them");
  if (match_count == 0) {
    throw_input_error("--filter: '{}' matches no case; the ids look like {}",
                      truncate_text(filter_pattern_), *first_id);
  }
  if (!shard_) return;
  if (selected_count == 0) {
    throw_input_error("--shard: with {}, shard {} is empty; use fewer shards",
                      format_count(match_count, "case"), shard.index);
  }
  shard_->total_cases = match_count;
  shard_->selection = compute_digest(digest_input);
}

}  // namespace clbench
