#include <string>

#include "report/formats.hpp"
#include "results/comparison.hpp"
#include "results/result_json.hpp"
#include "support/enum_names.hpp"
#include "support/json_fields.hpp"
#include "support/json_text.hpp"

namespace clbench {

std::string format_json_report(const Report& report) {
  if (report.run) return format_run_json(*report.run);
  const Comparison& comparison = *report.comparison;
  JsonValue json = comparison.context;
  json.erase("format_version");  // a comparison cannot be read as a stored result
  json.erase("cases");
  json.update({{"old", comparison.old_name},
               {"new", comparison.new_name},
               {"method", comparison.is_live ? "live" : "stored"},
               {"threshold_percent", 100 * comparison.test.threshold},
               {"gate_fails", comparison.fails()},
               {"cases", JsonValue::array()}});
  for (const ComparedCase& compared : comparison.cases) {
    FieldWriter field(json["cases"].emplace_back());
    field("id", compared.id);
    field("device", compared.device);
    field("verdict", get_name(compared.verdict));
    if (compared.ratio) {
      field("ratio", compared.ratio->median);
      field("low", compared.ratio->low);
      field("high", compared.ratio->high);
    }
    field("old_ns", compared.old_ns);
    field("new_ns", compared.new_ns);
    field("cause", compared.cause);
    field.omit_if_empty("accepted", compared.is_accepted);
    JsonValue steps = JsonValue::array();
    for (const StepChange& step : compared.steps)
      steps.push_back({{"kernel", step.kernel}, {"old_ns", step.old_ns}, {"new_ns", step.new_ns}});
    field.omit_if_empty("steps", steps);
    field.omit_if_empty("message", compared.message);
  }
  return format_json(json);
}

}  // namespace clbench
