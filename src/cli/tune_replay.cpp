#include "cli/tune_replay.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/status.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "space/parameter_space.hpp"
#include "suite/paths.hpp"
#include "support/enum_names.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tuning/recorded_space.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {
namespace {

constexpr size_t max_recorded_space_bytes = size_t{1} << 30U;

CaseResult make_replayed_result(const std::string& name, const RecordedSpace& space,
                                const Evaluation& evaluation) {
  CaseResult result{.suite = name,
                    .name = name,
                    .params = space.get_params(evaluation.configuration),
                    .group = name,
                    .value_indexes = evaluation.configuration};
  result.id = make_case_id(name, result.params);
  if (!evaluation.time) {
    result.status = Status::launch_error;
    result.message = "the recorded space has no time for this configuration";
    return result;
  }
  result.status = Status::passed;
  result.samples_ns = {*evaluation.time};
  result.time = summarize_samples(result.samples_ns);
  StringList defines;
  for (const auto& [macro, value] : result.params)
    defines.push_back(fmt::format("-D{}={}", macro, format_value(value)));
  result.build_options = join(defines, " ");
  return result;
}

}  // namespace

ExitCode replay_search(const Path& space_path, const SearchOptions& options, const Output& output) {
  PathChecker paths;
  paths.add_input(space_path);
  for (const Path& path : output.get_output_paths()) paths.add_output(path, "-o");
  paths.reject_overwritten_inputs();
  const RecordedSpace space =
      RecordedSpace::parse(read_text(space_path, max_recorded_space_bytes), space_path);

  const std::string name = space_path.stem();
  Run run = start_run();
  run.devices = {{.name = space_path.filename(), .platform = "recorded"}};
  SearchRecord& search = run.searches.emplace_back(name);
  for (const Dimension& dimension : space.get_space().get_dimensions())
    search.tuned_parameters.push_back(dimension.name);
  search.strategy = get_name(options.strategy);
  search.configuration_count = double(space.get_size());

  std::optional<TuningResult> best;
  for (const Evaluation& evaluation : space.replay(options)) {
    CaseResult& result = run.cases.emplace_back(make_replayed_result(name, space, evaluation));
    result.settings.seed = options.seed;
    if (evaluation.time && (!best || *evaluation.time < best->time_ns))
      best = {name, 0, result.id, *evaluation.time, {}, result.params, result.build_options};
  }
  if (best) {
    const double optimum_ns = space.find_optimum_ns().value_or(best->time_ns);
    run.notes.push_back(fmt::format("the winner has {:.1f}% of the speed of the optimum, {}",
                                    100 * optimum_ns / best->time_ns, format_time(optimum_ns)));
    run.tuning_results.push_back(*std::move(best));
  }
  output.write_report({.run = &run});
  return get_exit_code(run);
}

}  // namespace clbench
