#include "capture/suite_builder.hpp"

#include <algorithm>
#include <cstddef>
#include <expected>
#include <filesystem>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "capture/benchmark_builder.hpp"
#include "capture/data_store.hpp"
#include "capture/launch_selection.hpp"
#include "capture/program_export.hpp"
#include "capture/replay.hpp"
#include "capture/suite_text.hpp"
#include "capture/trace.hpp"
#include "capture/trace_format.hpp"
#include "capture/unique_names.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_base_name_length = 64;

BenchmarkSpec make_benchmark_spec(const std::string& name, const KernelBenchmarkSpec& spec) {
  return {.form = spec, .name = TextSpec{name}};
}

void add_omission(KernelSummary& kernel, const std::string& reason) {
  if (!contains(kernel.omissions, reason)) kernel.omissions.push_back(reason);
}

class SuiteBuilder {
 public:
  SuiteBuilder(const Path& trace_directory, const Path& suite_directory, CaptureBackend& backend)
      : trace_directory_(trace_directory),
        suite_directory_(suite_directory),
        backend_(backend),
        trace_(read_trace(trace_directory)),
        data_(trace_directory, suite_directory) {}

  CaptureSummary build(size_t max_case_count) && {
    launches_ = select_launches(trace_, max_case_count);
    for (const TracedKernel& traced : trace_.kernels) {
      KernelSummary& kernel = kernels_[traced.name];
      kernel.name = traced.name;
      kernel.launch_count += traced.launch_count;
      kernel.time_ns += traced.time_ns;
      for (const std::string& reason : traced.omissions) add_omission(kernel, reason);
    }
    for (const TracedLaunch& launch : launches_) add_case(launch);

    CaptureSummary summary{.has_loaded_layer = trace_.has_loaded_layer, .notes = trace_.notes};
    if (!cases_.empty()) {
      summary.suite_file = suite_directory_ / "suite.json";
      // The replay can take long, and this file survives if clbench is killed meanwhile.
      write_suite_file(*summary.suite_file);
      for (CapturedCase& captured : cases_) replay_case(captured);
      write_suite_file(*summary.suite_file);
    }
    data_.remove_unused_files(find_data_paths());
    for (KernelSummary& kernel : kernels_ | std::views::values)
      summary.kernels.push_back(std::move(kernel));
    std::ranges::stable_sort(summary.kernels, std::greater(), &KernelSummary::time_ns);
    return summary;
  }

 private:
  struct CapturedCase {
    const TracedLaunch* launch = nullptr;
    CapturedBenchmark benchmark;
  };

  KernelSummary& get_kernel_summary(const TracedLaunch& launch) {
    return kernels_.at(
        std::ranges::find(trace_.kernels, launch.kernel_key, &TracedKernel::key)->name);
  }

  // The name has the global size if the kernel has several, so that it is the same in a capture
  // that meets them in another order.
  std::string make_benchmark_name(const TracedLaunch& launch) {
    std::string name = launch.kernel_name.substr(0, max_base_name_length);
    const bool has_other_size = std::ranges::any_of(launches_, [&](const TracedLaunch& other) {
      return other.kernel_name == launch.kernel_name && other.global != launch.global;
    });
    if (has_other_size) name += '_' + format_extent({launch.global.begin(), launch.global.end()});
    return benchmark_names_.add_name(name);
  }

  const ProgramSpec& get_program(const TracedLaunch& launch) {
    if (programs_.contains(launch.program_id)) return programs_.at(launch.program_id);
    const std::string name =
        program_names_.add_name(launch.kernel_name.substr(0, max_base_name_length));
    TracedProgram traced = read_traced_program(trace_directory_, launch.program_id);
    const ExportedProgram exported = export_program(traced, name);
    ProgramSpec program;
    for (const auto& [macro_name, value] : exported.macros)
      program.defines.push_back({macro_name, make_literal_text(value)});
    if (!exported.options.empty()) program.options = make_literal_text(exported.options);

    // Builds that differ only in their macros and options share their files.
    const std::string files_digest = digest_files(std::move(traced));
    if (!source_paths_.contains(files_digest))
      source_paths_[files_digest] = write_sources(exported, name);
    program.sources = source_paths_.at(files_digest);
    return programs_[launch.program_id] = std::move(program);
  }

  static std::string digest_files(TracedProgram program) {
    if (program.units.size() == 1) program.units.front() = {program.units.front().files};
    return compute_digest(encode_record(std::move(program)));
  }

  [[nodiscard]] std::vector<TextSpec> write_sources(const ExportedProgram& exported,
                                                    const std::string& name) const {
    const Path directory = Path("src") / name;
    std::error_code ignored;  // the write reports a failure
    create_directories(suite_directory_ / directory, ignored);
    for (const auto& [file_name, text] : exported.files)
      write_file(suite_directory_ / directory / file_name, text);
    std::vector<TextSpec> paths;
    for (const std::string& source : exported.sources) paths.push_back({directory / source});
    return paths;
  }

  const KernelInfo& get_signature(const TracedLaunch& launch) {
    const std::tuple key(launch.program_id, launch.platform_name, launch.device_name);
    if (!builds_.contains(key)) builds_[key] = backend_.build_program(get_program(launch), launch);
    const auto& build = builds_.at(key);
    if (!build) throw InputError(build.error());
    const KernelInfo* kernel = build->find_kernel(launch.kernel_name);
    if (!kernel) throw_input_error("the captured source does not define it");
    return *kernel;
  }

  void add_case(const TracedLaunch& launch) {
    try {
      const KernelInfo& kernel = get_signature(launch);
      CapturedBenchmark benchmark =
          build_benchmark(make_benchmark_name(launch), launch, kernel, data_);
      benchmark.spec.program = get_program(launch);
      cases_.push_back({&launch, std::move(benchmark)});
    } catch (const InputError& error) {
      add_omission(get_kernel_summary(launch), error.what());
    }
  }

  void replay_case(CapturedCase& captured) {
    CapturedBenchmark& benchmark = captured.benchmark;
    const ReplayResult result =
        replay_benchmark(benchmark, [&](const KernelBenchmarkSpec& spec, ReplayMode mode) {
          return backend_.replay_suite({.benchmarks = {make_benchmark_spec(benchmark.name, spec)}},
                                       *captured.launch, mode);
        });
    get_kernel_summary(*captured.launch)
        .benchmarks.push_back({benchmark.name, result.status, result.message, benchmark.notes});
  }

  void write_suite_file(const Path& path) const {
    SuiteSpec suite;
    StringList devices;
    StringList lines(1);
    for (const auto& [launch, benchmark] : cases_) {
      suite.benchmarks.push_back(make_benchmark_spec(benchmark.name, benchmark.spec));
      const std::string device = fmt::format("{} ({})", launch->device_name, launch->platform_name);
      if (!contains(devices, device)) devices.push_back(device);
      for (const std::string& note : benchmark.notes) lines.push_back(benchmark.name + ": " + note);
    }
    lines.front() = fmt::format("Captured on {}.", join(devices));
    for (const KernelSummary& kernel : kernels_ | std::views::values) {
      for (const std::string& reason : kernel.omissions)
        lines.push_back(fmt::format("{}: not captured: {}.", kernel.name, reason));
    }
    suite.description = join(lines, "\n");
    write_file(path, format_suite(suite));
  }

  [[nodiscard]] std::set<std::string> find_data_paths() const {
    std::set<std::string> paths;
    for (const CapturedCase& captured : cases_) {
      for (const NamedSpec<BufferSpec>& buffer : captured.benchmark.spec.buffers) {
        const auto& init = buffer.spec.init;
        for (const DataFileSpec* file : {init ? std::get_if<DataFileSpec>(&*init) : nullptr,
                                         find_expected_form<DataFileSpec>(buffer.spec.expect)}) {
          if (file) paths.insert(file->path.text);
        }
      }
    }
    return paths;
  }

  Path trace_directory_;
  Path suite_directory_;
  CaptureBackend& backend_;
  Trace trace_;
  DataStore data_;
  std::vector<TracedLaunch> launches_;
  std::vector<CapturedCase> cases_;
  std::map<std::string, KernelSummary> kernels_;  // by name
  UniqueNames benchmark_names_;
  UniqueNames program_names_;
  std::map<std::string, ProgramSpec> programs_;                // by program id
  std::map<std::string, std::vector<TextSpec>> source_paths_;  // by the digest of the files
  // By program id, platform and device.
  std::map<std::tuple<std::string, std::string, std::string>, std::expected<BuildInfo, std::string>>
      builds_;
};

}  // namespace

CaptureSummary build_suite(const Path& trace_directory, const Path& suite_directory,
                           size_t max_case_count, CaptureBackend& backend) {
  return SuiteBuilder(trace_directory, suite_directory, backend).build(max_case_count);
}

}  // namespace clbench
