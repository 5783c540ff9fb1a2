// Builders of the runs and comparisons that the report tests format.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/number.hpp"
#include "plan/status.hpp"
#include "results/comparison.hpp"
#include "results/regression_test.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"

namespace clbench::report_fixtures {

// A passed case with a median of 2000 ns, which moves 4000 bytes.
inline CaseResult make_passed_case(const std::string& id) {
  CaseResult result;
  result.id = result.name = id;
  result.status = Status::passed;
  result.samples_ns = {1000, 2000, 3000};
  result.time = summarize_samples(result.samples_ns);
  result.work.bytes = 4000;
  return result;
}

inline CaseResult make_untimed_case(const std::string& id, Status status,
                                    const std::string& message) {
  CaseResult result;
  result.id = result.name = id;
  result.status = status;
  result.message = message;
  return result;
}

inline Run make_run(std::vector<CaseResult> cases) {
  Run run;
  run.devices.emplace_back().name = "Test device";
  run.cases = std::move(cases);
  return run;
}

// A search of `k` over TILE and MODE, with DEPTH always 1. TILE=8 wins, and TILE=16 is its tie.
inline Run make_tuning_run() {
  Run run = make_run({});
  const auto add_evaluation = [&](int tile, const std::string& mode, Status status,
                                  double time_ns) {
    const Params params{{"TILE", Number(tile)}, {"MODE", mode}, {"DEPTH", Number(1)}};
    CaseResult& result = run.cases.emplace_back(
        make_untimed_case("k/" + std::to_string(tile), status, time_ns > 0 ? "" : "the cause"));
    result.params = params;
    result.value_indexes = {0, 0, 0};
    result.group = result.name = "k";
    if (time_ns > 0) result.time = summarize_samples(result.samples_ns = {time_ns});
  };
  add_evaluation(64, "a", Status::wrong, 0);
  add_evaluation(2, "a", Status::passed, 9000);
  add_evaluation(16, "a", Status::passed, 1000);
  add_evaluation(32, "b", Status::wrong, 0);
  add_evaluation(8, "b", Status::passed, 1100);
  add_evaluation(4, "b", Status::passed, 3000);
  add_evaluation(1, "b", Status::crashed, 0);
  run.searches = {{.group = "k",
                   .tuned_parameters = {"TILE", "MODE", "DEPTH"},
                   .strategy = "auto",
                   .configuration_count = 50}};
  run.tuning_results = {
      {.group = "k",
       .winner = "k/8",
       .time_ns = 1200,
       .ties = {"k/16"},
       .params = run.cases[4].params,
       .build_options = "-DTILE=8 -DMODE=b -DDEPTH=1",
       .finalists = {{"k/8", summarize_samples({1200})}, {"k/16", summarize_samples({1212})}}}};
  return run;
}

// A comparison whose only case, `id`, takes twice as long as before.
inline Comparison make_regressed_comparison(const std::string& id) {
  Comparison comparison;
  comparison.context = make_run({});
  ComparedCase& compared = comparison.cases.emplace_back();
  compared.id = id;
  compared.verdict = Verdict::slower;
  compared.ratio = Interval{.median = 2, .low = 1.5, .high = 2.5};
  compared.old_ns = 1000;
  compared.new_ns = 2000;
  compared.has_run = compared.is_regression = true;
  return comparison;
}

inline size_t count_occurrences(std::string_view text, std::string_view substring) {
  size_t count = 0;
  for (size_t index = text.find(substring); index != std::string_view::npos;
       index = text.find(substring, index + substring.size())) {
    ++count;
  }
  return count;
}

}  // namespace clbench::report_fixtures
