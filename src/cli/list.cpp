#include <cstddef>
#include <memory>
#include <string>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "data/number.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "results/result_json.hpp"
#include "suite/expand.hpp"
#include "suite/suite.hpp"
#include "support/json_fields.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

std::string describe_buffers(const Workload& workload) {
  if (workload.outputs.empty()) return "no buffers";
  return fmt::format("buffers: {} -> {}", workload.inputs.empty() ? "none" : join(workload.inputs),
                     join(workload.outputs));
}

Table make_parameter_table(const Workload& workload, bool shows_choices) {
  Table table{
      fmt::format("{}: {}; {}", workload.name, workload.summary, describe_buffers(workload)),
      {{"parameter"}, {"default"}, {"meaning"}}};
  for (const Parameter& parameter : workload.parameters) {
    table.rows.push_back(
        {{parameter.name, format_value(parameter.default_value), parameter.description},
         Severity::plain,
         shows_choices ? join(parameter.choices, " ") : ""});
  }
  return table;
}

JsonValue make_workload_json(const Workload& workload) {
  JsonValue parameters = JsonValue::array();
  for (const Parameter& parameter : workload.parameters) {
    FieldWriter field(parameters.emplace_back());
    field("name", parameter.name);
    field("default", value_to_json(parameter.default_value));
    field("meaning", parameter.description);
    field.omit_if_empty("choices", parameter.choices);
  }
  return {{"name", workload.name},
          {"summary", workload.summary},
          {"parameters", parameters},
          {"inputs", workload.inputs},
          {"outputs", workload.outputs}};
}

struct ListCommand {
  Output output;
  std::string name;

  ExitCode run() const {
    const bool is_suite = contains(get_bundled_suite_names(), name);
    if (!name.empty() && !is_suite) find_workload(name);
    ReportModel report;
    JsonValue json{{"workloads", JsonValue::array()}, {"suites", JsonValue::array()}};
    for (const Workload& workload : get_workloads()) {
      if (!name.empty() && workload.name != name) continue;
      report.tables.push_back(make_parameter_table(workload, !name.empty()));
      json["workloads"].push_back(make_workload_json(workload));
    }
    Table suites{"bundled suites", {{"name"}, {"cases", Alignment::right}, {"what it covers"}}};
    for (const std::string& suite : get_bundled_suite_names()) {
      if (!name.empty() && suite != name) continue;
      const Suites parsed{Suite(find_bundled_suite(suite))};
      const size_t cases = expand_cases(parsed, {}).size();
      const std::string description = parsed[0].get_spec().description.value_or("");
      suites.rows.push_back({{suite, std::to_string(cases), description}});
      json["suites"].push_back({{"name", suite}, {"cases", cases}, {"description", description}});
    }
    if (!suites.rows.empty()) report.tables.push_back(suites);
    if (name.empty())
      report.summary = "`clbench list WORKLOAD` shows the choices of each parameter.";
    write_stdout(output.is_json_format() ? format_json(json)
                                         : format_text_report(report, should_use_color()));
    return ExitCode::ok;
  }
};

}  // namespace

Action declare_list_command(Options& options) {
  const auto command = std::make_shared<ListCommand>();
  options.add_optional_positional(
      "WORKLOAD", command->name,
      "Show only this workload, with the choices of each parameter, or this bundled suite");
  command->output.declare_format_option(options);
  return [command] { return command->run(); };
}

}  // namespace clbench
