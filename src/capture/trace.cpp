#include "capture/trace.hpp"

#include <string.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "capture/trace_format.hpp"
#include "capture/unit_scanner.hpp"
#include "expression/parser.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t max_launch_file_count = 1000000;
constexpr size_t max_launch_record_bytes = size_t{1} << 20U;
constexpr size_t max_traced_name_length = 4096;
constexpr uint64_t max_traced_size = uint64_t{1} << 48U;

constexpr std::array all_omissions{
    Omission::unknown_binary,       Omission::no_source,  Omission::shared_virtual_memory,
    Omission::unsupported_argument, Omission::case_limit, Omission::byte_limit,
    Omission::write_error,          Omission::read_error};

void require_valid_field(bool is_valid, std::string_view field_name) {
  if (!is_valid) throw_input_error("the trace has an invalid {}", field_name);
}

bool is_digest(const std::string& text) {
  return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

bool is_valid_extent(const std::vector<uint64_t>& extent) {
  return extent.size() <= 3 && std::ranges::all_of(extent, [](uint64_t size) {
           return size >= 1 && size <= max_traced_size;
         });
}

void validate_memory(const TracedMemory& memory) {
  require_valid_field(memory.byte_count >= 1 && memory.byte_count <= max_traced_size,
                      "buffer size");
  require_valid_field(is_digest(memory.input_digest) && is_digest(memory.output_digest), "digest");
  require_valid_field(is_valid_extent(memory.image_extent), "image extent");
  uint64_t remaining_bytes = memory.byte_count;
  for (const uint64_t size : memory.image_extent) {
    require_valid_field(remaining_bytes % size == 0, "image extent");
    remaining_bytes /= size;
  }
}

void validate_argument(const TracedArgument& argument, const std::vector<TracedMemory>& memories) {
  require_valid_field(argument.bytes.empty() || argument.bytes.size() == argument.size,
                      "argument size");
  if (argument.memory_byte_count == 0) return;
  require_valid_field(argument.memory_index < memories.size(), "buffer index");
  const uint64_t byte_count = memories[argument.memory_index].byte_count;
  require_valid_field(argument.memory_offset <= byte_count &&
                          argument.memory_byte_count <= byte_count - argument.memory_offset,
                      "sub-buffer");
}

std::string read_trace_file(const Path& path, size_t max_bytes) {
  std::optional<std::string> bytes = read_regular_file(path, max_bytes);
  if (!bytes) {
    throw_input_error("the trace's file {} is unreadable, or larger than {}",
                      path.filename().string(), format_bytes(double(max_bytes)));
  }
  return *std::move(bytes);
}

}  // namespace

std::string describe_omission(Omission omission) {
  switch (omission) {
    case Omission::unknown_binary:
      return "its program was loaded from a binary with no known source; clear the application's "
             "cache, or try --reject-binaries";
    case Omission::no_source: return "its program has no OpenCL C source (SPIR-V or built in)";
    case Omission::shared_virtual_memory: return "it uses shared virtual memory (SVM)";
    case Omission::unsupported_argument:
      return "an argument is a pipe, or was set through an extension";
    case Omission::case_limit: return "it has more launch shapes than --max-cases leaves room for";
    case Omission::byte_limit: return "its data exceed what is left of --max-bytes";
    case Omission::write_error: return "its data could not be written; the disk may be full";
    case Omission::read_error:
      return "a launch failed, or its data could not be read from the device";
  }
  std::unreachable();
}

TracedLaunch parse_traced_launch(std::string_view bytes) {
  std::optional<TracedLaunch> launch = decode_record<TracedLaunch>(bytes);
  require_valid_field(launch.has_value(), "launch record");
  require_valid_field(
      is_identifier(launch->kernel_name) && launch->kernel_name.size() <= max_traced_name_length,
      "kernel name");
  require_valid_field(is_digest(launch->program_id), "program id");
  const size_t dimension_count = launch->global.size();
  require_valid_field(dimension_count > 0 && is_valid_extent(launch->global), "global size");
  require_valid_field(launch->local.empty() || (launch->local.size() == dimension_count &&
                                                is_valid_extent(launch->local)),
                      "local size");
  require_valid_field(launch->offset.empty() || launch->offset.size() == dimension_count,
                      "global offset");
  for (const TracedMemory& memory : launch->memories) validate_memory(memory);
  for (const TracedArgument& argument : launch->arguments)
    validate_argument(argument, launch->memories);
  return *std::move(launch);
}

TracedProgram parse_traced_program(std::string_view bytes) {
  std::optional<TracedProgram> program = decode_record<TracedProgram>(bytes);
  require_valid_field(program && !program->units.empty(), "program record");
  for (const TracedUnit& unit : program->units) {
    require_valid_field(!unit.files.empty(), "translation unit");
    for (const TracedFile& file : unit.files) {
      require_valid_field(file.text.size() <= max_traced_source_bytes, "source size");
      uint64_t previous_end = 0;
      for (const TracedInclude& include : file.includes) {
        require_valid_field(include.offset >= previous_end && include.offset <= file.text.size() &&
                                include.length <= file.text.size() - include.offset &&
                                include.file_index > 0 && include.file_index < unit.files.size(),
                            "#include");
        previous_end = include.offset + include.length;
      }
    }
  }
  return *std::move(program);
}

Trace parse_trace_counters(std::string_view bytes) {
  require_valid_field(bytes.size() == sizeof(TraceCounters), "counters file");
  const auto counters = std::make_unique<TraceCounters>();
  std::memcpy(counters.get(), bytes.data(), bytes.size());
  Trace trace{.has_loaded_layer = counters->process_count > 0};
  for (const KernelCounters& entry : counters->kernels) {
    if (entry.key == 0 || (entry.launch_count == 0 && entry.unfinished_count == 0)) continue;
    TracedKernel kernel{entry.key,
                        {entry.name.data(), strnlen(entry.name.data(), entry.name.size())},
                        std::max<uint64_t>(entry.launch_count, 1),
                        entry.time_ns};
    for (const Omission omission : all_omissions) {
      if ((entry.omission_bits & get_omission_bit(omission)) != 0)
        kernel.omissions.push_back(describe_omission(omission));
    }
    if (entry.unfinished_count != 0)
      kernel.omissions.emplace_back("the application ended before a launch of it had finished");
    trace.kernels.push_back(std::move(kernel));
  }
  if (counters->untracked_launch_count > 0) {
    trace.notes.push_back(
        fmt::format("Launches that are not listed, beyond the limit of {} distinct kernels: {}.",
                    counters->kernels.size(), counters->untracked_launch_count));
  }
  if (counters->uses_command_buffers != 0) {
    trace.notes.emplace_back(
        "The application may use cl_khr_command_buffer, whose launches are not listed or "
        "captured.");
  }
  return trace;
}

Trace read_trace(const Path& directory) {
  Trace trace =
      parse_trace_counters(read_trace_file(directory / counters_file_name, sizeof(TraceCounters)));
  // Shorter names first, which orders them by index.
  std::map<std::pair<size_t, std::string>, Path> launch_files;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("launch-")) launch_files[{name.size(), name}] = entry.path();
    require_valid_field(launch_files.size() <= max_launch_file_count, "number of launches");
  }
  for (const auto& [name, path] : launch_files) {
    try {
      TracedLaunch launch = parse_traced_launch(read_trace_file(path, max_launch_record_bytes));
      require_valid_field(
          std::ranges::contains(trace.kernels, launch.kernel_key, &TracedKernel::key),
          "kernel key");
      trace.launches.push_back(std::move(launch));
    } catch (const InputError& error) {
      trace.notes.push_back(fmt::format("A launch was not captured: {}.", error.what()));
    }
  }
  return trace;
}

TracedProgram read_traced_program(const Path& directory, const std::string& id) {
  return parse_traced_program(read_trace_file(directory / ("program-" + id), max_record_bytes));
}

}  // namespace clbench
