#include "worker/protocol.hpp"

#include <cstddef>
#include <exception>
#include <expected>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>

#include <nlohmann/json.hpp>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "results/interleaved.hpp"
#include "results/regression_test.hpp"
#include "results/result_json.hpp"  // IWYU pragma: keep
#include "runner/case_result.hpp"
#include "runner/case_runner.hpp"
#include "suite/suite.hpp"
#include "support/json_fields.hpp"  // IWYU pragma: keep
#include "support/json_text.hpp"
#include "worker/build_request.hpp"
#include "worker/simulation.hpp"
#include "workloads/workload.hpp"

// As text, a number keeps its decimal point, or its lack of one.
template <>
struct nlohmann::adl_serializer<clbench::Value> {
  static void to_json(clbench::JsonValue& json, const clbench::Value& value) {
    json = {std::holds_alternative<clbench::Number>(value), clbench::format_value(value)};
  }
  static void from_json(const clbench::JsonValue& json, clbench::Value& value) {
    const std::string text = json.at(1);
    const auto number = json.at(0) ? clbench::Number::parse(text) : std::nullopt;
    value = number ? clbench::Value(*number) : text;
  }
};

template <>
struct nlohmann::adl_serializer<std::optional<clbench::Snapshot>> {
  template <class Json>
  static void to_json(Json& json, const std::optional<clbench::Snapshot>& snapshot) {
    json = snapshot ? Json(*snapshot) : Json();
  }
  template <class Json>
  static void from_json(const Json& json, std::optional<clbench::Snapshot>& snapshot) {
    if (!json.is_null()) json.get_to(snapshot.emplace());
  }
};

namespace clbench {

// Each list starts with a structured binding of the whole struct, so that a member that is added
// to the struct but not to its list fails to compile.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLBENCH_MESSAGE_FIELDS(Struct, ...)               \
  void to_json(JsonValue& json, const Struct& object) {   \
    const auto& [__VA_ARGS__] = object;                   \
    write_members(json, __VA_ARGS__);                     \
  }                                                       \
  void from_json(const JsonValue& json, Struct& object) { \
    auto& [__VA_ARGS__] = object;                         \
    read_members(json, __VA_ARGS__);                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace {

template <class... Members>
void write_members(JsonValue& json, const Members&... members) {
  json = JsonValue::array();
  (json.push_back(JsonValue(members)), ...);
}

template <class... Members>
void read_members(const JsonValue& json, Members&... members) {
  size_t index = 0;
  (json.at(index++).get_to(members), ...);
}

}  // namespace

CLBENCH_MESSAGE_FIELDS(SuiteSource, name, text, directory, file)
CLBENCH_MESSAGE_FIELDS(BuildRequest, files, defines, includes, options, needs_binary, timeout)
CLBENCH_MESSAGE_FIELDS(Case, suite_index, benchmark_index, name, id, params, settings,
                       overridden_parameters, saves_outputs, is_stored)
CLBENCH_MESSAGE_FIELDS(RegressionTest, threshold, case_count)
CLBENCH_MESSAGE_FIELDS(InterleavedOptions, purpose, test)
CLBENCH_MESSAGE_FIELDS(ListDevicesRequest, skipped_platforms)
CLBENCH_MESSAGE_FIELDS(LoadSuitesRequest, suites)
CLBENCH_MESSAGE_FIELDS(BuildProgramRequest, device, build)
CLBENCH_MESSAGE_FIELDS(ListImageFormatsRequest, device)
CLBENCH_MESSAGE_FIELDS(RunCaseRequest, device, benchmark_case)
CLBENCH_MESSAGE_FIELDS(EvaluateRequest, device, benchmark_case, best_time, run_timeout)
CLBENCH_MESSAGE_FIELDS(PrecompileRequest, device, benchmark_case, is_build_only)
CLBENCH_MESSAGE_FIELDS(InterleavedRequest, device, cases, options)
CLBENCH_MESSAGE_FIELDS(Snapshot, launch_index, path)
CLBENCH_MESSAGE_FIELDS(SimulationOptions, snapshot, max_buffer_bytes, detects_races,
                       detects_uninitialized_values)
CLBENCH_MESSAGE_FIELDS(SaveSnapshotRequest, planned_device, benchmark_case, snapshot)
CLBENCH_MESSAGE_FIELDS(SimulateRequest, planned_device, benchmark_case, options)

CLBENCH_MESSAGE_FIELDS(CaseFailure, status, message, requires_worker_restart, is_input_error,
                       build_log, checks)
CLBENCH_MESSAGE_FIELDS(DeviceEnumeration, devices, problems)
CLBENCH_MESSAGE_FIELDS(SupportedImageFormat, image_type, channel_order, channel_type, access)
CLBENCH_MESSAGE_FIELDS(KernelParameter, name, kind, type_name, element, size, read_only,
                       is_read_write, image_functions)
CLBENCH_MESSAGE_FIELDS(KernelInfo, name, parameters, local_bytes, private_bytes,
                       max_work_group_size, preferred_multiple, required_work_group,
                       allows_non_uniform_work_groups)
CLBENCH_MESSAGE_FIELDS(BuildInfo, log, time_ns, kernels)
CLBENCH_MESSAGE_FIELDS(BuildResponse, info, binary)
CLBENCH_MESSAGE_FIELDS(CaseReport, result, requires_worker_restart)
CLBENCH_MESSAGE_FIELDS(Agreement, kind, message)
CLBENCH_MESSAGE_FIELDS(InterleavedResult, results, agreement)

void to_json(JsonValue& json, const SuitesLoaded& /*object*/) { json = nullptr; }
void from_json(const JsonValue& /*json*/, SuitesLoaded& /*object*/) {}
void to_json(JsonValue& json, const RunFinished& /*object*/) { json = nullptr; }
void from_json(const JsonValue& /*json*/, RunFinished& /*object*/) {}

namespace {

// A message is the CBOR of [index of the alternative, its members]. CBOR carries any bytes in a
// string, where JSON text needs valid UTF-8.
template <class Variant>
std::string serialize_variant(const Variant& variant) {
  JsonValue json = JsonValue::array({variant.index()});
  std::visit([&](const auto& alternative) { json.push_back(JsonValue(alternative)); }, variant);
  std::string message;
  JsonValue::to_cbor(json, message);
  return message;
}

template <class Variant, size_t index = 0>
Variant read_variant(const JsonValue& json) {
  if constexpr (index == std::variant_size_v<Variant>) {
    throw std::runtime_error("unknown message type");
  } else {
    if (json.at(0) != index) return read_variant<Variant, index + 1>(json);
    return json.at(1).get<std::variant_alternative_t<index, Variant>>();
  }
}

}  // namespace

std::string serialize_request(const WorkerRequest& request) { return serialize_variant(request); }

std::string serialize_response(const WorkerResponse& response) {
  return serialize_variant(response);
}

WorkerRequest deserialize_request(const std::string& message) {
  return read_variant<WorkerRequest>(JsonValue::from_cbor(message));
}

std::expected<WorkerResponse, std::string> deserialize_response(const std::string& message) {
  try {
    return read_variant<WorkerResponse>(JsonValue::from_cbor(message));
  } catch (const std::exception& error) {
    return std::unexpected(error.what());
  }
}

CaseIdentity make_case_identity(const Suites& suites, const Case& benchmark_case, size_t device) {
  const Suite& suite = suites.at(benchmark_case.suite_index);
  const Workload* workload = suite.get_benchmarks().at(benchmark_case.benchmark_index).workload;
  return {benchmark_case.id,
          suite.get_name(),
          suite.get_source().file.lexically_normal(),
          benchmark_case.name,
          workload ? workload->name : "",
          device,
          benchmark_case.params,
          benchmark_case.settings};
}

}  // namespace clbench
