#include <algorithm>
#include <cstddef>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "data/number.hpp"
#include "plan/device_info.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "report/search_view.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Pairs of column name and formatted value.
using CsvRecord = std::vector<std::pair<std::string, std::string>>;

// Quotes `value` if necessary, and prefixes an apostrophe if a spreadsheet would evaluate it.
std::string format_csv_text(std::string_view value) {
  std::string text = format_single_line(value);
  const size_t first_nonblank_index = text.find_first_not_of(' ');
  if (first_nonblank_index != std::string::npos &&
      text.find_first_of("=+-@") == first_nonblank_index)
    text.insert(0, "'");
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

// Zero stands for an absent value, and gives an empty field.
std::string format_csv_number(double value) { return value > 0 ? fmt::format("{}", value) : ""; }

CsvRecord make_csv_record(const CaseResult& result, const DeviceInfo& device) {
  const Summary time = result.time.value_or(Summary());
  const Phases phases = result.phases.value_or(Phases());
  const CpuBaseline cpu = result.cpu.value_or(CpuBaseline());
  return {{"id", format_csv_text(result.id)},
          {"device", std::to_string(result.device)},
          {"status", get_name(result.status)},
          {"median_ns", format_csv_number(time.median)},
          {"low_ns", format_csv_number(time.low)},
          {"high_ns", format_csv_number(time.high)},
          {"min_ns", format_csv_number(time.min)},
          {"samples", format_csv_number(double(result.samples_ns.size()))},
          {"cache", get_name(result.settings.cache)},
          {"items_per_second", format_csv_number(result.get_rate(result.work.items))},
          {"bytes_per_second", format_csv_number(result.get_rate(result.work.bytes))},
          {"flops_per_second", format_csv_number(result.get_rate(result.work.flops))},
          {"share_of_peak", format_csv_number(result.share_of_peak.value_or(0))},
          {"cpu_ns", format_csv_number(cpu.time_ns)},
          {"speedup", format_csv_number(cpu.speedup)},
          {"speedup_with_transfers", format_csv_number(cpu.speedup_with_transfers)},
          {"build_ns", format_csv_number(phases.build.count())},
          {"prepare_ns", format_csv_number(phases.prepare.count())},
          {"upload_ns", format_csv_number(phases.upload.count())},
          {"download_ns", format_csv_number(phases.download.count())},
          {"check_ns", format_csv_number(phases.check.count())},
          {"device_bytes", format_csv_number(double(result.device_bytes))},
          {"device_name", format_csv_text(device.name)},
          {"message", format_csv_text(result.message)}};
}

CsvRecord make_csv_record(const ComparedCase& compared, const DeviceInfo& device) {
  const Interval ratio = compared.ratio.value_or(Interval());
  return {{"id", format_csv_text(compared.id)},
          {"device", std::to_string(compared.device)},
          {"verdict", get_name(compared.verdict)},
          {"ratio", format_csv_number(ratio.median)},
          {"low", format_csv_number(ratio.low)},
          {"high", format_csv_number(ratio.high)},
          {"old_ns", format_csv_number(compared.old_ns.value_or(0))},
          {"new_ns", format_csv_number(compared.new_ns.value_or(0))},
          {"device_name", format_csv_text(device.name)},
          {"message", format_csv_text(compared.message)}};
}

std::string format_csv_line(const CsvRecord& record, std::string CsvRecord::value_type::* member) {
  StringList cells;
  for (const auto& field : record) cells.push_back(field.*member);
  return join(cells, ",") + '\n';
}

// Appends a field for each of `names`. A name that `record` already has gets a prefix.
void append_parameters(const Params& params, const std::set<std::string>& names,
                       CsvRecord& record) {
  const size_t fixed_count = record.size();
  for (const std::string& name : names) {
    const bool is_taken = std::ranges::contains(record | std::views::take(fixed_count), name,
                                                &CsvRecord::value_type::first);
    const std::string text = format_parameter(params, name);
    const bool is_number = params.contains(name) && std::holds_alternative<Number>(params.at(name));
    record.emplace_back(format_csv_text(is_taken ? "params." + name : name),
                        is_number ? text : format_csv_text(text));
  }
}

template <class Case, class MakeRecord>
std::string format_csv_document(const std::vector<Case>& cases, const Run& context,
                                MakeRecord make_record) {
  std::string text =
      format_csv_line(make_record(Case(), DeviceInfo()), &CsvRecord::value_type::first);
  for (const Case& entry : cases) {
    text += format_csv_line(make_record(entry, context.get_device(entry.device)),
                            &CsvRecord::value_type::second);
  }
  return text;
}

}  // namespace

std::string format_csv_report(const Report& report) {
  if (!report.run) {
    return format_csv_document(report.comparison->cases, report.get_context(),
                               [](const ComparedCase& compared, const DeviceInfo& device) {
                                 return make_csv_record(compared, device);
                               });
  }
  std::set<std::string> names;
  for (const CaseResult& result : report.run->cases) {
    for (const auto& [name, value] : result.params) names.insert(name);
  }
  return format_csv_document(report.run->cases, *report.run,
                             [&](const CaseResult& result, const DeviceInfo& device) {
                               CsvRecord record = make_csv_record(result, device);
                               append_parameters(result.params, names, record);
                               return record;
                             });
}

}  // namespace clbench
