// The command `build`.

#include <memory>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/device_choice.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/source_options.hpp"
#include "plan/device_info.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "results/result_json.hpp"  // IWYU pragma: keep
#include "suite/option_values.hpp"
#include "suite/paths.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json_fields.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "worker/build_request.hpp"
#include "worker/protocol.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

Table make_kernel_table(const DeviceInfo& device, const BuildInfo& info) {
  Table table{format_device_heading(device),
              {{"kernel"},
               {"local", Alignment::right},
               {"private", Alignment::right},
               {"largest group", Alignment::right},
               {"multiple", Alignment::right},
               {"required", Alignment::right}}};
  for (const KernelInfo& kernel : info.kernels) {
    table.rows.push_back(
        {{kernel.name, format_bytes(double(kernel.local_bytes)),
          format_bytes(double(kernel.private_bytes)), std::to_string(kernel.max_work_group_size),
          std::to_string(kernel.preferred_multiple), format_extent(kernel.required_work_group)},
         Severity::plain,
         kernel.format_signature()});
  }
  table.drop_empty_columns();
  return table;
}

JsonValue make_kernel_json(const KernelInfo& kernel) {
  JsonValue arguments = JsonValue::array();
  for (const KernelParameter& parameter : kernel.parameters) {
    arguments.push_back({{"name", parameter.name},
                         {"type", parameter.type_name},
                         {"declaration", parameter.format_declaration()}});
  }
  JsonValue json;
  FieldWriter field(json);
  field("name", kernel.name);
  field("signature", kernel.format_signature());
  field("arguments", arguments);
  field("local_bytes", kernel.local_bytes);
  field("private_bytes", kernel.private_bytes);
  field("max_work_group_size", kernel.max_work_group_size);
  field("preferred_multiple", kernel.preferred_multiple);
  field.omit_if_empty("required_work_group", kernel.required_work_group);
  return json;
}

JsonValue make_build_json(const DeviceInfo& device, Status status, const BuildInfo& info) {
  JsonValue kernels = JsonValue::array();
  for (const KernelInfo& kernel : info.kernels) kernels.push_back(make_kernel_json(kernel));
  JsonValue json;
  FieldWriter field(json);
  field("device", device.index);
  field("status", status);
  field.omit_if_empty("build_ns", info.time_ns);
  field("log", info.log);
  field("kernels", kernels);
  return json;
}

struct BuildCommand {
  Output output;
  DeviceChoice device_choice;
  BuildRequest request;
  std::string binary_path;

  ExitCode run() {
    PathChecker paths;
    for (const Path& file : request.make_program().get_files()) paths.add_input(file);
    request.needs_binary = !binary_path.empty();
    if (request.needs_binary) paths.add_output(binary_path, "--binary");
    paths.reject_overwritten_inputs();

    Supervisor supervisor;
    const std::vector<DeviceInfo> devices = device_choice.select(supervisor);
    if (request.needs_binary && devices.size() > 1)
      throw_input_error("--binary: each device would write this file; choose one device");
    ReportModel model;
    JsonValue builds = JsonValue::array();
    ExitCode exit_code = ExitCode::ok;
    for (const DeviceInfo& device : devices) {
      const Outcome<BuildResponse> build = supervisor.build(request, device.index);
      const Status status = build ? Status::passed : build.error().status;
      const BuildInfo info = build ? build->info : BuildInfo{get_failure_log(build.error())};
      log_text(info.log);
      builds.push_back(make_build_json(device, status, info));
      if (!build) {
        model.notes.push_back(
            fmt::format("{}: {}", format_device_heading(device), get_name(status)));
        exit_code = ExitCode::failed;
        continue;
      }
      model.tables.push_back(make_kernel_table(device, info));
      model.notes.push_back(fmt::format("built {} for device {} in {}",
                                        format_count(info.kernels.size(), "kernel"), device.index,
                                        format_time(info.time_ns)));
      if (request.needs_binary) write_file(binary_path, build->binary);
    }
    write_stdout(output.is_json_format() ? format_json({{"devices", devices}, {"builds", builds}})
                                         : format_text_report(model, should_use_color()));
    return exit_code;
  }
};

}  // namespace

Action declare_build_command(Options& options) {
  const auto command = std::make_shared<BuildCommand>();
  declare_source_options(options, command->request);
  options.add_value("--binary", "FILE", command->binary_path,
                    "Write the driver's binary of the program to FILE");
  options.add_value(
      "--timeout", "SECONDS",
      [&request = command->request](const std::string& text) {
        request.timeout = Seconds(parse_positive_double(text));
      },
      fmt::format("Stop a build that takes longer than SECONDS (default {})",
                  default_timeout.count()));
  command->device_choice.declare_option(options);
  command->output.declare_format_option(options);
  return [command] { return command->run(); };
}

}  // namespace clbench
