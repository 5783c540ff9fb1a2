#include "results/result_json.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "data/comparator.hpp"
#include "data/number.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/timing.hpp"
#include "plan/work_counters.hpp"
#include "results/result.hpp"
#include "results/statistics.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/host_info.hpp"
#include "support/json_fields.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr uint64_t format_version = 1;
constexpr size_t max_result_bytes = size_t{2} << 30U;
constexpr int max_nesting = 64;

}  // namespace

CLBENCH_JSON_FIELDS(DeviceInfo) {
  field("index", object.index);
  field("name", object.name);
  field("platform", object.platform);
  field("vendor", object.vendor);
  field("driver", object.driver);
  field("version", object.version);
  field("class", object.type);
  field("memory_bytes", object.memory_bytes);
  field("max_allocation_bytes", object.max_allocation_bytes);
  field("local_memory_bytes", object.local_memory_bytes);
  field("constant_memory_bytes", object.constant_memory_bytes);
  field("cache_bytes", object.cache_bytes);
  field("max_work_group_size", object.max_work_group_size);
  field("max_work_item_sizes", object.max_work_item_sizes);
  field("compute_units", object.compute_units);
  field("clock_mhz", object.clock_mhz);
  field.omit_if_empty("nvidia_capability", object.nvidia_capability);
  field("fp64", object.fp64);
  field("fp16", object.fp16);
  field("float_subnormals", object.float_subnormals);
  field.omit_if_empty("lacks_float_fma", object.lacks_float_fma);
  field.omit_if_empty("lacks_float_infinities", object.lacks_float_infinities);
  field.omit_if_empty("rounds_float_to_zero", object.rounds_float_to_zero);
  field.omit_if_empty("embedded_profile", object.is_embedded_profile);
  field("images", object.images);
  field("shares_host_memory", object.shares_host_memory);
  field.omit_if_empty("simulator", object.is_simulator);
  field("extensions", object.extensions);
  field.omit_if_empty("features", object.features);
  field.omit_if_empty("base_alignment_bytes", object.base_alignment_bytes);
  field.omit_if_empty("max_sub_group_count", object.max_sub_group_count);
  field.omit_if_empty("sub_group_sizes", object.sub_group_sizes);
  field.omit_if_empty("non_uniform_work_groups", object.has_non_uniform_work_groups);
}

CLBENCH_JSON_FIELDS(Settings) {
  field("cache", object.cache);
  field.omit_if_empty("samples", object.samples);
  field("max_time", object.max_time);
  field("timeout", object.timeout);
  field("seed", object.seed);
  field("cpu_baseline", object.cpu_baseline);
  field("tuning", object.tuning);
  field("check_only", object.check_only);
  field("soak", object.soak);
  field("guards", object.guards);
  field.omit_if_empty("sanitize", object.sanitize);
}

CLBENCH_JSON_FIELDS(HostInfo) {
  field("name", object.name);
  field("system", object.system);
  field("cpu", object.cpu);
  field("cores", object.cores);
  field("memory_bytes", object.memory_bytes);
}

CLBENCH_JSON_FIELDS(Summary) {
  field("median", object.median);
  field("low", object.low);
  field("high", object.high);
  field("min", object.min);
  field("confidence", object.confidence);
}

CLBENCH_JSON_FIELDS(Phases) {
  field("build", object.build);
  field("prepare", object.prepare);
  field("upload", object.upload);
  field("download", object.download);
  field("check", object.check);
}

CLBENCH_JSON_FIELDS(StepTime) {
  field("kernel", object.kernel);
  field("time_ns", object.time_ns);
  field("launches", object.launches);
}

CLBENCH_JSON_FIELDS(WorkCounters) {
  field.omit_if_empty("items", object.items);
  field.omit_if_empty("bytes", object.bytes);
  field.omit_if_empty("flops", object.flops);
  field.omit_if_empty("unit", object.unit);
  field.omit_if_empty("double_precision", object.is_double_precision);
  field.omit_if_empty("peak", object.peak);
}

CLBENCH_JSON_FIELDS(CpuBaseline) {
  field("name", object.name);
  field("time_ns", object.time_ns);
  field("speedup", object.speedup);
  field("speedup_with_transfers", object.speedup_with_transfers);
}

CLBENCH_JSON_FIELDS(Tolerance) {
  field.require("rule", object.rule);
  field.omit_if_empty("ulp", object.ulp);
  field.omit_if_empty("rel", object.rel);
  field.omit_if_empty("abs", object.abs);
  field.omit_if_empty("signed_zeros", object.signed_zeros);
  field.omit_if_empty("of_larger_component", object.of_larger_component);
  field.omit_if_empty("may_flush", object.may_flush);
}

CLBENCH_JSON_FIELDS(Mismatch) {
  field("index", object.index);
  field("got", object.actual);
  field("expected", object.expected);
  field.omit_if_empty("allowed_error", object.allowed_error);
}

CLBENCH_JSON_FIELDS(Check) {
  field("buffer", object.buffer);
  field.omit_if_empty("probe", object.label);
  field("compared", object.stats.compared_count);
  field("mismatches", object.stats.mismatch_count);
  field.omit_if_empty("unwritten", object.stats.unwritten_count);
  field("worst_error", object.stats.worst_error);
  field("tolerance", object.tolerance);
  field.omit_if_empty("first", object.stats.first_mismatches);
  field.omit_if_empty("reference_device", object.reference_device);
}

CLBENCH_JSON_FIELDS(BufferFingerprint) {
  field("name", object.name);
  field("scalar_type", object.scalar_type);
  field("scalar_count", object.scalar_count);
  field.omit_if_empty("scratch", object.is_scratch);
  field.omit_if_empty("input_hash", object.input_hash);
  field.omit_if_empty("output_hash", object.output_hash);
  field.omit_if_empty("expected_hash", object.expected_hash);
  field.omit_if_empty("predicate_hash", object.predicate_hash);
}

CLBENCH_JSON_FIELDS(Provenance) {
  field.omit_if_empty("run_id", object.run_id);
  field("selection", object.selection);
  field("settings", object.settings);
  field("sources", object.sources);
}

CLBENCH_JSON_FIELDS(SearchRecord) {
  field("group", object.group);
  field("device", object.device);
  field("tuned", object.tuned_parameters);
  field("strategy", object.strategy);
  field("configurations", object.configuration_count);
}

CLBENCH_JSON_FIELDS(Finalist) {
  field("id", object.id);
  field("time_ns", object.time);
}

CLBENCH_JSON_FIELDS(Shard) {
  field("index", object.index);
  field("count", object.count);
  field("total_cases", object.total_cases);
  field("selection", object.selection);
}

JsonValue value_to_json(const Value& value) {
  const auto* number = std::get_if<Number>(&value);
  if (!number || !std::isfinite(number->to_double())) return format_value(value);
  if (!number->is_integer()) return number->to_double();
  return number->get_integer() < 0 ? JsonValue(number->as<int64_t>())
                                   : JsonValue(number->as<uint64_t>());
}

namespace {

Value read_parameter_value(const JsonValue& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  return Number::from_real(json.get<double>(), true);
}

Params read_params(const JsonValue& json) {
  Params params;
  for (const auto& entry : json.items()) params[entry.key()] = read_parameter_value(entry.value());
  return params;
}

template <class Field, class Object>
void visit_tuning_fields(Field field, Object& object, JsonValue& params) {
  field("group", object.group);
  field("device", object.device);
  field("winner", object.winner);
  field("time_ns", object.time_ns);
  field("ties", object.ties);
  field.omit_if_empty("params", params);
  field.omit_if_empty("build_options", object.build_options);
  field.omit_if_empty("finalists", object.finalists);
}

template <class Field, class Object>
void visit_case_fields(Field field, Object& object, JsonValue& params) {
  field("id", object.id);
  field("suite", object.suite);
  field.omit_if_empty("suite_file", object.suite_file);
  field("name", object.name);
  field.omit_if_empty("workload", object.workload);
  field("device", object.device);
  field("params", params);
  field.omit_if_empty("group", object.group);
  field.omit_if_empty("value_indexes", object.value_indexes);
  field.require("status", object.status);
  field("message", object.message);
  field.omit_if_empty("notes", object.notes);
  field("time_ns", object.time);
  field.omit_if_empty("samples_ns", object.samples_ns);
  field.omit_if_empty("extra_samples_ns", object.extra_samples_ns);
  field("clock", object.clock);
  field("settings", object.settings);
  field("cache", object.settings.cache);
  field.omit_if_empty("controls_ns", object.controls_ns);
  field("phases_ns", object.phases);
  field.omit_if_empty("steps", object.steps);
  field.omit_if_empty("device_bytes", object.device_bytes);
  field("work", object.work);
  field("share_of_peak", object.share_of_peak);
  field("cpu", object.cpu);
  field.omit_if_empty("checks", object.checks);
  field.omit_if_empty("buffers", object.buffers);
  field.omit_if_empty("printf", object.printf_output);
  field.omit_if_empty("build_log", object.build_log);
  field.omit_if_empty("build_options", object.build_options);
  field.omit_if_empty("source_hash", object.source_hash);
}

void require_times(const CaseResult& result, const Samples& times) {
  const auto is_time = [](double time) { return time >= 1e-3 && time < 1e18; };
  if (times.empty() || !std::ranges::all_of(times, is_time)) {
    throw_input_error("case '{}' has a time that is missing or not above 0",
                      truncate_text(result.id));
  }
}

template <class Field, class Object>
void visit_run_fields(Field field, Object& object, uint64_t version) {
  field("format_version", version);
  field("clbench_version", object.version);
  field("started", object.started);
  field.omit_if_empty("interrupted", object.interrupted);
  field("shard", object.shard);
  field("provenance", object.provenance);
  field.omit_if_empty("notes", object.notes);
  field("host", object.host);
  field("devices", object.devices);
  field("cases", object.cases);
  field.omit_if_empty("searches", object.searches);
  field.omit_if_empty("best", object.tuning_results);
}

}  // namespace

JsonValue params_to_json(const Params& params) {
  JsonValue json = JsonValue::object();
  for (const auto& [name, value] : params) json[name] = value_to_json(value);
  return json;
}

void to_json(JsonValue& json, const CaseResult& result) {
  JsonValue params = params_to_json(result.params);
  FieldWriter field(json);
  visit_case_fields(field, result, params);
  field.omit_if_empty("items_per_second", result.get_rate(result.work.items));
  field.omit_if_empty("bytes_per_second", result.get_rate(result.work.bytes));
  field.omit_if_empty("flops_per_second", result.get_rate(result.work.flops));
}

void from_json(const JsonValue& json, CaseResult& result) {
  JsonValue params = JsonValue::object();
  try {
    visit_case_fields(FieldReader(json), result, params);
  } catch (const InputError& error) {
    if (result.id.empty()) throw;
    throw_input_error("in case '{}', {}", truncate_text(result.id), error.what());
  }
  if (result.id.empty()) throw_input_error("a case has no \"id\"");
  result.params = read_params(params);
  if (result.name.empty()) result.name = result.id.substr(0, result.id.find('/'));
  for (const auto& control : result.controls_ns) require_times(result, control.second);
  if (!result.time) return;
  if (result.samples_ns.empty()) result.samples_ns = {result.time->median};
  require_times(result, result.samples_ns);
  if (!result.extra_samples_ns.empty()) require_times(result, result.extra_samples_ns);
  require_times(result, {result.time->median, result.time->low, result.time->high});
}

void to_json(JsonValue& json, const TuningResult& tuning) {
  JsonValue params = params_to_json(tuning.params);
  visit_tuning_fields(FieldWriter(json), tuning, params);
}

void from_json(const JsonValue& json, TuningResult& tuning) {
  JsonValue params = JsonValue::object();
  visit_tuning_fields(FieldReader(json), tuning, params);
  tuning.params = read_params(params);
}

void to_json(JsonValue& json, const Run& run) {
  visit_run_fields(FieldWriter(json), run, format_version);
}

std::string format_run_json(const Run& run) { return format_json(run); }

namespace {

// Calls `parse`, and gives `name` to its errors.
template <class Parse>
auto parse_with_name(const std::string& name, Parse parse) {
  try {
    return parse();
  } catch (const InputError& error) {
    throw_input_error("{}: {}", name, error.what());
  } catch (const JsonValue::exception& error) {
    const std::string_view reason = error.what();
    throw_input_error("{}: {}", name, truncate_text(reason.substr(reason.find("] ") + 2), 200));
  }
}

void check_nesting(int depth) {
  if (depth > max_nesting) throw_input_error("it is nested deeper than {}", max_nesting);
}

}  // namespace

CaseResult parse_case_result(std::string_view text, const Run& run, const std::string& name) {
  return parse_with_name(name, [&] {
    const auto on_event = [](int depth, JsonValue::parse_event_t /*event*/, JsonValue& /*value*/) {
      check_nesting(depth);
      return true;
    };
    auto result = JsonValue::parse(text, on_event).get<CaseResult>();
    std::ignore = run.get_device(result.device);
    return result;
  });
}

Run parse_run(std::string_view text, const std::string& name) {
  // Each case leaves the tree as soon as it is read. The parser searches its list again after each
  // object, which takes linear time only while that list stays short.
  std::vector<CaseResult> cases;
  bool is_readable = false;
  JsonValue section;
  const auto on_event = [&](int depth, JsonValue::parse_event_t event, JsonValue& value) {
    using Event = JsonValue::parse_event_t;
    check_nesting(depth);
    if (depth == 1 && event == Event::key) section = value;
    if (depth == 1 && event == Event::value && section == "format_version")
      is_readable = value == format_version;
    if (depth != 2 || event != Event::object_end || !is_readable || section != "cases") return true;
    cases.push_back(value.get<CaseResult>());
    return false;
  };
  return parse_with_name(name, [&] {
    const JsonValue json = JsonValue::parse(text, on_event);
    if (!json.contains("format_version") || !json.contains("devices") || !json.contains("cases")) {
      throw_input_error("it is not a result; write one with `clbench run -o FILE.json`");
    }
    if (!json["format_version"].is_number())
      throw_input_error("its format_version is not a number");
    if (json["format_version"] != format_version) {
      throw_input_error("its format_version is {}, and this clbench reads {}; upgrade clbench",
                        truncate_text(json["format_version"].dump()), format_version);
    }
    Run run;
    visit_run_fields(FieldReader(json), run, 0);
    if (!cases.empty()) run.cases = std::move(cases);
    for (const CaseResult& result : run.cases) std::ignore = run.get_device(result.device);
    for (const TuningResult& tuning : run.tuning_results)
      std::ignore = run.get_device(tuning.device);
    for (const SearchRecord& search : run.searches) std::ignore = run.get_device(search.device);
    return run;
  });
}

Run read_run(const Path& path) {
  return parse_run(read_text(path, max_result_bytes), path.string());
}

bool is_result_file(const Path& path) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return false;
  const std::string text = read_text(path, max_result_bytes);
  return text.contains("\"format_version\"") && text.contains("\"cases\"");
}

bool is_valid_json_file(const Path& path) try {
  return JsonValue::accept(read_text(path, max_result_bytes), true);
} catch (const InputError&) {
  return false;
}

}  // namespace clbench
