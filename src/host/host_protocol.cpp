#include "host/host_protocol.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <expected>
#include <filesystem>
#include <fstream>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "data/array.hpp"
#include "data/array_file.hpp"
#include "data/data_file.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "host/c_function.hpp"
#include "host/host_program.hpp"
#include "host/process_group.hpp"
#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

void append_words(StringList& command, const StringList& words) {
  command.insert(command.end(), words.begin(), words.end());
}

// Returns the words of the environment variable `name`, such as "ccache gcc", or else `fallback`.
StringList get_tool_command(const char* name, const std::string& fallback) {
  const char* value = std::getenv(name);
  if (!value || split_whitespace(value).empty()) return {fallback};
  StringList words = std::filesystem::exists(value) ? StringList{value} : split_whitespace(value);
  // The tool runs in another working directory.
  if (words.front().contains('/')) words.front() = std::filesystem::absolute(words.front());
  return words;
}

nlohmann::json convert_to_json(const Value& value) {
  const auto* number = std::get_if<Number>(&value);
  if (!number) return std::get<std::string>(value);
  if (!number->is_integer()) return number->to_double();
  if (number->get_integer() < 0) return int64_t(number->get_integer());
  return uint64_t(number->get_integer());
}

std::string get_numpy_dtype(Type type) {
  const size_t byte_count = get_scalar_size(type.scalar);
  if (type.is_complex) return fmt::format("c{}", 2 * byte_count);
  if (is_floating(type.scalar)) return fmt::format("f{}", byte_count);
  return fmt::format("{}{}", is_signed(type.scalar) ? 'i' : 'u', byte_count);
}

class HostRun {
 public:
  HostRun(const HostProgram& program, Seconds timing_duration, const std::function<void()>& on_poll)
      : program_(program), timing_duration_(timing_duration), on_poll_(on_poll) {}

  Outcome<HostOutputs> execute(const ArrayList& inputs) {
    write_inputs(inputs);
    const StringList command = CLBENCH_TRY(
        std::visit([&](const auto& form) { return prepare_command(form); }, program_.form));
    CLBENCH_TRY(run_command(command, Status::launch_error, ""));
    HostOutputs outputs;
    for (const HostBuffer& buffer : program_.outputs)
      outputs.arrays.push_back(CLBENCH_TRY(read_output(buffer)));
    std::ifstream times_file(get_times_path());
    for (double time_ns = 0; times_file >> time_ns;) outputs.call_times_ns.push_back(time_ns);
    return outputs;
  }

 private:
  [[nodiscard]] Path get_data_directory() const { return group_.get_directory() / "data"; }
  [[nodiscard]] Path get_times_path() const { return group_.get_directory() / "times.txt"; }
  [[nodiscard]] Path get_input_path(const HostBuffer& buffer) const {
    return get_data_directory() / (buffer.name + ".npy");
  }
  [[nodiscard]] Path get_output_path(const HostBuffer& buffer) const {
    return get_data_directory() / "expected" / (buffer.name + ".npy");
  }

  // A C function sees the device's layout, in which a 3-vector has four scalars.
  [[nodiscard]] Type get_file_type(Type type) const {
    if (std::holds_alternative<CFunction>(program_.form)) type.width = type.get_slot_count();
    return type;
  }

  void write_inputs(const ArrayList& inputs) const {
    create_directories(get_data_directory() / "expected");
    for (const auto& [buffer, array] : std::views::zip(program_.inputs, inputs)) {
      const SaveTarget target{{get_input_path(buffer), FileFormat::npy}, buffer.shape};
      const Type type = get_file_type(buffer.type);
      if (type == buffer.type) {
        save_array(target, type, *array);
      } else {
        save_array(target, type, copy_with_stride(*array, buffer.type.width, type.width));
      }
    }
    nlohmann::json params = nlohmann::json::object();
    for (const auto& [name, value] : program_.params) params[name] = convert_to_json(value);
    write_file(get_data_directory() / "params.json", params.dump(2) + "\n");
  }

  [[nodiscard]] Path extract_driver(std::string_view name, std::string_view extension) const {
    const Path path = (group_.get_directory() / name).replace_extension(extension);
    write_file(path, get_embedded_files().at(fmt::format("src/host/driver/{}", name)));
    return path;
  }

  [[nodiscard]] Outcome<StringList> prepare_command(const HostCommand& form) const {
    StringList command = form.words;
    command.push_back(get_data_directory());
    return command;
  }

  [[nodiscard]] Outcome<StringList> prepare_command(const PythonFunction& function) const {
    nlohmann::json outputs;
    for (const HostBuffer& buffer : program_.outputs) {
      std::vector<size_t> shape = buffer.shape;
      if (buffer.type.width > 1 && !buffer.type.is_complex) shape.push_back(buffer.type.width);
      outputs[buffer.name] = {{"shape", shape}, {"dtype", get_numpy_dtype(buffer.type)}};
    }
    StringList command = get_tool_command("CLBENCH_PYTHON", "python3");
    // -B leaves no __pycache__ beside the suite, and -u keeps the output of a killed process.
    append_words(command, {"-B", "-u", extract_driver("python_driver.py", ".py"), function.path,
                           function.name, outputs.dump(),
                           nlohmann::json(program_.unchecked_names).dump(), get_data_directory()});
    return command;
  }

  Outcome<Path> compile_function(const CFunction& function) {
    const bool is_cpp = is_cpp_source(function.path);
    const std::string extension = is_cpp ? ".cpp" : ".c";
    const Path call_path = group_.get_directory() / ("call" + extension);
    Path executable = group_.get_directory() / function.path.stem().concat(".out");
    const Path object = group_.get_directory() / "call.o";
    write_file(call_path, make_c_call(function, program_.inputs));
    const StringList compiler =
        is_cpp ? get_tool_command("CXX", "c++") : get_tool_command("CC", "cc");

    StringList command = compiler;
    append_words(command, {"-O2", "-Dmain=clbench_replaced_main"});
    if (!is_cpp) {
      append_words(command, {"-Werror=implicit-function-declaration", "-Werror=int-conversion"});
    }
    StringList link_command = command;
    append_words(command, {"-c", "-include", function.path, call_path, "-o", object});
    append_words(link_command, {extract_driver("c_driver.c", extension), object, "-o", executable});
    append_words(command, function.options);
    append_words(link_command, function.options);
    link_command.emplace_back("-lm");
    CLBENCH_TRY(run_command(command, Status::build_error, "does not build: the compiler "));
    CLBENCH_TRY(run_command(link_command, Status::build_error, "does not link: the compiler "));
    return executable;
  }

  Outcome<StringList> prepare_command(const CFunction& function) {
    StringList command{CLBENCH_TRY(compile_function(function)), get_times_path(),
                       fmt::format("{}", timing_duration_.count())};
    for (const HostBuffer& buffer : program_.inputs) {
      const bool is_output =
          std::ranges::contains(program_.outputs, buffer.name, &HostBuffer::name);
      const size_t byte_count =
          buffer.get_scalar_count() / buffer.type.width * buffer.type.get_byte_size();
      append_words(command, {get_input_path(buffer), is_output ? get_output_path(buffer) : "",
                             std::to_string(byte_count)});
    }
    return command;
  }

  [[nodiscard]] std::unexpected<CaseFailure> make_host_failure(Status status,
                                                               const std::string& cause) const {
    std::string message =
        fmt::format("{} {}{}{}", program_.describe(), cause, output_.empty() ? "" : "\n", output_);
    // The temporary directory is gone when the message is read.
    boost::replace_all(message, get_data_directory().string() + "/", "");
    boost::replace_all(message, group_.get_directory().string() + "/", "");
    return make_failure(status, std::move(message));
  }

  Outcome<> run_command(const StringList& command, Status failure_status, std::string_view prefix) {
    ProcessResult result = group_.run_command(command, program_.working_directory,
                                              program_.timeout + timing_duration_, on_poll_);
    output_ = std::move(result.output);
    if (result.failure.empty()) return {};
    return make_host_failure(result.has_timed_out ? Status::timeout : failure_status,
                             fmt::format("{}{}", prefix, result.failure));
  }

  [[nodiscard]] Outcome<Array> read_output(const HostBuffer& buffer) const {
    Path path = get_output_path(buffer);
    // The command of a generator may also write its arrays where a reference finds its inputs.
    if (!exists(path) && program_.inputs.empty() && exists(get_input_path(buffer)))
      path = get_input_path(buffer);
    if (!exists(path)) {
      return make_host_failure(
          Status::launch_error,
          fmt::format("did not write expected/{}.npy into the directory in its last argument",
                      buffer.name));
    }
    const Type type = get_file_type(buffer.type);
    try {
      const LazyArray file = make_file_array({path, FileFormat::npy}, type);
      if (file.size / type.width * buffer.type.width != buffer.get_scalar_count()) {
        throw_input_error("there {} {}, but the buffer needs {}", file.size == 1 ? "is" : "are",
                          format_count(file.size, "value"), buffer.get_scalar_count());
      }
      Array values(file.scalar, file.size);
      (*file.generator)(values, {});
      if (type == buffer.type) return values;
      return copy_with_stride(values, type.width, buffer.type.width);
    } catch (const InputError& error) {
      return make_host_failure(Status::launch_error, fmt::format("gave invalid values for '{}': {}",
                                                                 buffer.name, error.what()));
    }
  }

  const HostProgram& program_;
  Seconds timing_duration_;
  const std::function<void()>& on_poll_;
  ProcessGroup group_;
  std::string output_;  // of the last command
};

}  // namespace

Outcome<HostOutputs> run_host_program(const HostProgram& program, const ArrayList& inputs,
                                      Seconds timing_duration,
                                      const std::function<void()>& on_poll) {
  return HostRun(program, timing_duration, on_poll).execute(inputs);
}

}  // namespace clbench
