// Google Benchmark's JSON, with the fields that its common readers need. A case without a time is
// omitted, because those readers would plot it as 0.
#include <cstddef>
#include <string>

#include "report/formats.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "support/json_fields.hpp"
#include "support/json_text.hpp"

namespace clbench {

std::string format_gbench_report(const Report& report) {
  const Run& context = report.get_context();
  JsonValue rows = JsonValue::array();
  const auto add_row = [&](const auto& entry, double time_ns, size_t sample_count) {
    const std::string name =
        context.devices.size() > 1 ? fmt::format("{}/device={}", entry.id, entry.device) : entry.id;
    FieldWriter field(rows.emplace_back());
    field("name", name);
    field("run_name", name);
    field("run_type", "iteration");
    field("iterations", sample_count);
    field("threads", 1);
    field("real_time", time_ns);
    field("cpu_time", time_ns);
    field("time_unit", "ns");
    return field;
  };
  for (const CaseResult& result : context.cases) {
    if (!result.time) continue;
    FieldWriter field = add_row(result, result.time->median, result.samples_ns.size());
    field.omit_if_empty("items_per_second", result.get_rate(result.work.items));
    field.omit_if_empty("bytes_per_second", result.get_rate(result.work.bytes));
  }
  if (report.comparison) {
    for (const ComparedCase& compared : report.comparison->cases) {
      if (compared.new_ns) add_row(compared, *compared.new_ns, 1);
    }
  }
  return format_json({{"context",
                       {{"date", context.started},
                        {"host_name", context.host.name},
                        {"executable", "clbench"},
                        {"num_cpus", context.host.cores},
                        {"mhz_per_cpu", context.devices.empty() ? 0 : context.devices[0].clock_mhz},
                        {"cpu_scaling_enabled", false},
                        {"caches", JsonValue::array()},
                        {"library_build_type", "release"}}},
                      {"benchmarks", rows}});
}

}  // namespace clbench
