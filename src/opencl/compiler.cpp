#include "opencl/compiler.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <expected>
#include <filesystem>
#include <map>
#include <optional>
#include <regex>
#include <string>
#include <string_view>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "opencl/api.hpp"
#include "opencl/image_functions.hpp"
#include "opencl/kernel_query.hpp"
#include "opencl/program_variables.hpp"
#include "plan/driver_quirks.hpp"
#include "plan/outcome.hpp"
#include "plan/program.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr std::string_view argument_info_option = " -cl-kernel-arg-info";
constexpr size_t max_message_length = 4000;

class ScopedWorkingDirectory {
 public:
  explicit ScopedWorkingDirectory(const Path& directory)
      : previous_directory_fd_(open(".", O_PATH | O_CLOEXEC)) {
    std::filesystem::current_path(directory);
  }
  ~ScopedWorkingDirectory() {
    // To continue would save files in the wrong directory.
    if (fchdir(previous_directory_fd_.get()) != 0) std::abort();
  }
  ScopedWorkingDirectory(const ScopedWorkingDirectory&) = delete;
  ScopedWorkingDirectory& operator=(const ScopedWorkingDirectory&) = delete;

 private:
  UniqueFd previous_directory_fd_;
};

// This also finds the variables that a macro declares, on a driver that has the query.
bool reports_program_variables(const cl::Program& program, const cl::Device& device) {
  constexpr cl_program_build_info global_variable_total_size = 0x1185;  // since OpenCL 2.0
  size_t byte_count = 0;
  return clGetProgramBuildInfo(program(), device(), global_variable_total_size, sizeof byte_count,
                               &byte_count, nullptr) == CL_SUCCESS &&
         byte_count > 0;
}

// Sets the fields of `info` that no driver reports.
void add_source_properties(const Program& program, BuildInfo& info) {
  std::optional<ImageFunctionFinder> finder;
  for (KernelInfo& kernel : info.kernels) {
    kernel.allows_non_uniform_work_groups =
        program.uses_opencl_c_2() && !program.options.contains("-cl-uniform-work-group-size");
    for (KernelParameter& parameter : kernel.parameters) {
      if (parameter.kind != KernelParameter::Kind::image) continue;
      if (!finder) finder.emplace(program);
      parameter.image_functions = finder->find_functions(kernel.name, parameter.name);
    }
  }
}

}  // namespace

// Drivers disagree on quoting in options, so a path with special characters is passed as a
// descriptor.
std::string Compiler::get_include_argument(const Path& directory) {
  const auto is_safe = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/._-").contains(char(c));
  };
  if (std::ranges::all_of(directory.native(), is_safe)) return directory;
  UniqueFd& fd = directory_fds_[directory];
  if (fd.get() < 0) fd = UniqueFd(open(directory.c_str(), O_PATH | O_CLOEXEC));
  return fmt::format("/proc/self/fd/{}", fd.get());
}

// Makes every location in `log` the user's file and line. PoCL puts the name of its temporary copy
// first, and NVIDIA ignores #line.
std::string Compiler::normalize_build_log(const std::string& log, const Program& program) {
  static const std::regex pocl_location(R"(\S*tempfile[-_]\S*\.cl:\d+:\d+ <Spelling=([^>]*)>)");
  static const std::regex nvidia_location(R"(<kernel>:(\d{1,9}))");
  StringList lines;
  boost::split(lines, trim_driver_string(log), boost::is_any_of("\n"));
  for (std::string& line : lines) {
    // std::regex recurses for each character.
    if (line.size() < 4096) line = std::regex_replace(line, pocl_location, "$1");
    if (std::smatch match; std::regex_search(line, match, nvidia_location)) {
      line = match.prefix().str() + program.map_line_to_source(std::stoul(match[1])) +
             match.suffix().str();
    }
    for (const Path& directory : program.include_directories) {
      boost::replace_all(line, get_include_argument(directory) + "/", directory.string() + "/");
    }
  }
  return join(lines, "\n");
}

Compiler::BuildAttempt Compiler::try_build(const Program& program, const std::string& text,
                                           std::string_view extra_options) {
  std::string options = program.options + std::string(extra_options);
  for (const Path& directory : program.include_directories)
    options += " -I" + get_include_argument(directory);
  BuildAttempt attempt{cl::Program(context_.context, text)};
  // Drivers search the working directory for headers, some of them first. OLD and NEW of a
  // comparison would then share a header, so the build runs in a directory without files.
  std::optional<ScopedWorkingDirectory> working_directory;
  if (text.contains("include")) working_directory.emplace("/proc/self/task");
  cl_device_id device = context_.device();
  const cl_int status =
      clBuildProgram(attempt.program(), 1, &device, options.c_str(), nullptr, nullptr);
  attempt.has_succeeded = status == CL_SUCCESS;
  attempt.log = normalize_build_log(
      attempt.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context_.device), program);
  if (!attempt.has_succeeded && (attempt.log.empty() || status != CL_BUILD_PROGRAM_FAILURE)) {
    attempt.log = trim_driver_string(format_driver_error(cl::Error(status, "clBuildProgram")) +
                                     '\n' + attempt.log);
  }
  return attempt;
}

// For DriverQuirks::rejects_argument_info_without_parameters. A second build, used only for the
// signatures, gives each kernel without parameters one through a macro.
std::map<std::string, cl::Kernel> Compiler::build_with_argument_info(
    Program program, const std::map<std::string, cl::Kernel>& kernels) {
  for (const auto& [name, kernel] : kernels) {
    if (kernel.getInfo<CL_KERNEL_NUM_ARGS>() == 0)
      program.define(name + "(...)", name + "(int clbench_unused)");
  }
  const BuildAttempt attempt = try_build(program, program.get_text(), argument_info_option);
  return attempt.has_succeeded ? create_kernels(attempt.program) : kernels;
}

void Compiler::resolve_typedefs(const Program& program, BuildInfo& info) {
  TypedefQuery query(info, context_.device_info);
  if (query.is_empty()) return;
  const BuildAttempt attempt = try_build(program, program.get_text() + query.format_kernel(), "");
  if (attempt.has_succeeded) query.run(context_, attempt.program);
}

Outcome<CompiledProgram> Compiler::compile(const Program& program) {
  const Stopwatch stopwatch;
  const bool declares_variables = declares_program_variables(program);
  // PoCL gives equal builds the same loaded library, and with it the same variables.
  const std::string instance_option =
      declares_variables ? fmt::format(" -DCLBENCH_INSTANCE={}", instance_count_++) : "";
  BuildAttempt attempt =
      try_build(program, program.get_text(), instance_option + std::string(argument_info_option));
  const bool should_retry =
      !attempt.has_succeeded &&
      get_driver_quirks(context_.device_info).rejects_argument_info_without_parameters;
  if (should_retry) attempt = try_build(program, program.get_text(), instance_option);
  if (!attempt.has_succeeded) {
    return std::unexpected(CaseFailure{.status = Status::build_error,
                                       .message = truncate_text(attempt.log, max_message_length),
                                       .build_log = attempt.log});
  }

  CompiledProgram compiled{attempt.program,
                           create_kernels(attempt.program),
                           {attempt.log, stopwatch.get_elapsed().count()}};
  compiled.has_program_variables =
      declares_variables ||
      (program.uses_opencl_c_2() && reports_program_variables(attempt.program, context_.device));
  auto kernels_with_info =
      should_retry ? build_with_argument_info(program, compiled.kernels) : compiled.kernels;
  for (const auto& [name, kernel] : compiled.kernels) {
    compiled.info.kernels.push_back(
        query_kernel_info(context_, name, kernel, kernels_with_info[name]));
  }
  add_source_properties(program, compiled.info);
  if (program.resolves_typedefs) resolve_typedefs(program, compiled.info);
  return compiled;
}

}  // namespace clbench
