// The stored form of results; docs/results.md describes it.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "data/number.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "results/result.hpp"
#include "support/files.hpp"
#include "support/host_info.hpp"
#include "support/json_text.hpp"

namespace clbench {

void to_json(JsonValue& json, const DeviceInfo& device);
void from_json(const JsonValue& json, DeviceInfo& device);
void to_json(JsonValue& json, const Settings& settings);
void from_json(const JsonValue& json, Settings& settings);
void to_json(JsonValue& json, const HostInfo& host);
void to_json(JsonValue& json, const Check& check);
void from_json(const JsonValue& json, Check& check);
void to_json(JsonValue& json, const Run& run);
void to_json(JsonValue& json, const CaseResult& result);
void from_json(const JsonValue& json, CaseResult& result);
void to_json(JsonValue& json, const TuningResult& tuning);
void from_json(const JsonValue& json, TuningResult& tuning);
JsonValue value_to_json(const Value& value);
JsonValue params_to_json(const Params& params);

std::string format_run_json(const Run& run);
// These throw an InputError.
Run parse_run(std::string_view text, const std::string& name);
// Reads one case of `run`. `name` is its location, for messages.
CaseResult parse_case_result(std::string_view text, const Run& run, const std::string& name);
Run read_run(const Path& path);
// Whether a file looks like a stored result rather than a suite.
bool is_result_file(const Path& path);
// Comments are allowed, as in a suite.
bool is_valid_json_file(const Path& path);

}  // namespace clbench
