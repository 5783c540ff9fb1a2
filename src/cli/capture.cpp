// The command `capture`.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "capture/application.hpp"
#include "capture/byte_size.hpp"
#include "capture/capture_directory.hpp"
#include "capture/embedded_layer.hpp"
#include "capture/layer_environment.hpp"
#include "capture/suite_builder.hpp"
#include "cli/capture_backend.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "plan/status.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "results/result.hpp"
#include "suite/expand.hpp"
#include "suite/option_values.hpp"
#include "support/enum_names.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "worker/worker_connection.hpp"

namespace clbench {
namespace {

JsonValue make_capture_json(const CaptureSummary& summary, int command_exit_code) {
  JsonValue kernels = JsonValue::array();
  for (const KernelSummary& kernel : summary.kernels) {
    JsonValue replays = JsonValue::array();
    for (const BenchmarkSummary& benchmark : kernel.benchmarks) {
      replays.push_back({{"id", benchmark.name},
                         {"status", get_name(benchmark.status)},
                         {"message", benchmark.message},
                         {"notes", benchmark.notes}});
    }
    kernels.push_back({{"name", kernel.name},
                       {"launches", kernel.launch_count},
                       {"time_ns", kernel.time_ns},
                       {"cases", kernel.benchmarks.size()},
                       {"replays", replays},
                       {"not_captured", kernel.omissions}});
  }
  return {{"kernels", kernels},
          {"command_exit_code", command_exit_code},
          {"suite", summary.suite_file ? JsonValue(summary.suite_file->string()) : JsonValue()},
          {"notes", summary.notes}};
}

Row make_kernel_row(const KernelSummary& kernel, double total_time_ns) {
  StringList details;
  Severity severity = kernel.benchmarks.empty() ? Severity::warning : Severity::success;
  for (const BenchmarkSummary& benchmark : kernel.benchmarks) {
    const std::string prefix = benchmark.name == kernel.name ? "" : benchmark.name + ": ";
    if (benchmark.status != Status::passed) {
      details.push_back(prefix + benchmark.message);
      if (severity != Severity::failure)
        severity = is_failure(benchmark.status) ? Severity::failure : Severity::warning;
    }
    for (const std::string& note : benchmark.notes) details.push_back(prefix + note);
  }
  for (const std::string& reason : kernel.omissions) details.push_back("not captured: " + reason);
  const auto time_ns = double(kernel.time_ns);
  return {{kernel.name, std::to_string(kernel.launch_count), format_time(time_ns),
           fmt::format("{:.1f}%", 100 * time_ns / std::max(total_time_ns, 1.0)),
           format_time(time_ns / double(std::max<uint64_t>(kernel.launch_count, 1))),
           format_counts(kernel.benchmarks, &BenchmarkSummary::status)},
          severity,
          join(details, "\n")};
}

ReportModel make_capture_report(const CaptureSummary& summary) {
  Table table{.columns = {{"kernel"},
                          {"launches", Alignment::right},
                          {"device time", Alignment::right},
                          {"share", Alignment::right},
                          {"mean", Alignment::right, true},
                          {"replay"}}};
  double total_time_ns = 0;
  size_t case_count = 0;
  for (const KernelSummary& kernel : summary.kernels) {
    total_time_ns += double(kernel.time_ns);
    case_count += kernel.benchmarks.size();
  }
  for (const KernelSummary& kernel : summary.kernels)
    table.rows.push_back(make_kernel_row(kernel, total_time_ns));
  ReportModel model{.summary = "Nothing was captured.", .notes = summary.notes};
  if (!table.rows.empty()) model.tables.push_back(std::move(table));
  if (summary.suite_file) {
    model.summary = fmt::format("Captured {}. Next: clbench run {}",
                                format_count(case_count, "case"), summary.suite_file->string());
  }
  return model;
}

struct CaptureCommand {
  StringList directories;  // one
  StringList command;
  std::string kernel_pattern;
  CaptureLimits limits;
  Output output;

  ExitCode run() const {
    InterruptCounter interrupts;
    const LayerFile layer;
    const CaptureDirectory directory(directories.front(), limits);
    const LayerSetup setup{layer.get_path(), directory.get_trace_directory(), kernel_pattern,
                           find_loader_to_preload(list_loader_candidates())};
    const int command_exit_code = interrupts.run_command(
        command, add_layer_to_environment(get_process_environment(), setup, command));
    directory.close_trace();
    if (command_exit_code != 0)
      log_note(fmt::format("the command failed with exit code {}", command_exit_code));

    const CaptureSummary summary =
        build_suite(directory.get_trace_directory(), directories.front(), limits.max_case_count,
                    *make_capture_backend(directories.front(), interrupts));
    write_stdout(output.is_json_format()
                     ? format_json(make_capture_json(summary, command_exit_code))
                     : format_text_report(make_capture_report(summary), should_use_color()));
    if (summary.kernels.empty()) {
      log_note(summary.has_loaded_layer
                   ? "the command launched no kernel"
                   : "the command launched no kernel that clbench could see, and never loaded the "
                     "capture layer. If it uses OpenCL, its loader ignores OPENCL_LAYERS: install "
                     "ocl-icd 2.3 or later, and put its libOpenCL.so.1 in LD_PRELOAD");
    }
    interrupts.count_later_interrupts();
    if (interrupts.get_signal() != 0) throw Interrupted(interrupts.get_signal());
    if (command_exit_code != 0) return ExitCode::failed;
    return summary.kernels.empty() ? ExitCode::no_device : ExitCode::ok;
  }
};

}  // namespace

Action declare_capture_command(Options& options) {
  const auto capture = std::make_shared<CaptureCommand>();
  CaptureLimits& limits = capture->limits;
  options.add_positional("DIRECTORY", capture->directories, 1,
                         "The directory to create for the suite, its sources and its data");
  options.add_command_line("COMMAND", capture->command,
                           "After --, the application and its arguments");
  options.add_value(
      "--kernel", "REGEX",
      [&pattern = capture->kernel_pattern](const std::string& text) {
        validate_kernel_pattern(text);
        pattern = text;
      },
      "Capture only the kernels whose names contain a match of REGEX; all are still timed");
  options.add_value(
      "--max-cases", "N",
      [&limits](const std::string& text) {
        limits.max_case_count = evaluate_option_number(text).to_integer_in_range(1, max_cases);
      },
      fmt::format("Capture at most N launches (default {})", limits.max_case_count));
  options.add_value(
      "--max-bytes", "SIZE",
      [&limits](const std::string& text) { limits.max_byte_count = parse_byte_size(text); },
      fmt::format("Store at most SIZE bytes of data, such as 500M or 2^32 (default {})",
                  format_bytes(double(limits.max_byte_count))));
  options.add_flag("--reject-binaries", limits.rejects_unknown_binaries,
                   "Fail clCreateProgramWithBinary for binaries with no known source, so that an "
                   "application with a binary cache builds from source");
  capture->output.declare_format_option(options);
  return [capture] { return capture->run(); };
}

}  // namespace clbench
