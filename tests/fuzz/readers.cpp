#include "fuzz/readers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <fmt/core.h>

#include "capture/program_export.hpp"
#include "capture/sample_trace.hpp"
#include "capture/trace.hpp"
#include "capture/trace_format.hpp"
#include "data/array.hpp"
#include "data/array_file.hpp"
#include "data/lazy_array.hpp"
#include "data/npy.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "plan/case.hpp"
#include "report/formats.hpp"
#include "results/comparison.hpp"
#include "results/merge.hpp"
#include "results/result.hpp"
#include "results/result_json.hpp"
#include "results/stored_comparison.hpp"
#include "suite/expand.hpp"
#include "suite/planning.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/unique_fd.hpp"

namespace clbench {
namespace {

void fuzz_suite(const std::string& bytes) {
  const Suites suites{Suite({"fuzz", bytes, SOURCE_DIR "/suites/examples"})};
  const std::vector<Case> cases = expand_cases(suites, {});
  if (!cases.empty()) plan_case(suites[0], cases.back(), {.max_work_group_size = 256});
}

void fuzz_expression(const std::string& bytes) {
  const Expression expression = parse_template(bytes);
  // A sum may have 2^32 terms, which would exceed the fuzzer's timeout.
  if (!bytes.contains("sum"))
    std::ignore = evaluate(expression, {{{"n", make_constant(Number(7))}}});
}

// A file in memory, for the readers that take a path.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes)
      : descriptor_(check_syscall(memfd_create("fuzz", 0), "memfd_create")) {
    check_syscall(int(write(descriptor_.get(), bytes.data(), bytes.size())), "write");
  }

  [[nodiscard]] Path get_path() const { return fmt::format("/proc/self/fd/{}", descriptor_.get()); }

 private:
  UniqueFd descriptor_;
};

// Reads the bytes into buffers of several kinds, with and without a key.
template <FileFormat format>
void fuzz_data_file(const std::string& bytes) {
  const MemoryFile file(bytes);
  const auto read = [&](const BufferDescription& buffer, const std::optional<std::string>& key) {
    const LazyArray values = make_file_array({file.get_path(), format, key}, buffer);
    if (ArrayCache().get(values)->size() != values.size) throw std::logic_error("the size changed");
  };
  const auto try_read = [&](const BufferDescription& buffer,
                            const std::optional<std::string>& key) {
    try {
      read(buffer, key);
    } catch (const InputError&) {
      return;
    }
  };
  try_read({Type::parse("uchar"), "x"}, std::nullopt);
  try_read({Type::parse("long"), "x", 6}, "*");
  try_read({Type::parse("half4"), "x", 6, {3, 2}, "bgra"}, std::nullopt);
  try_read({Type::parse("cfloat"), "x"}, "b,a");
  std::ignore = read_stored_array_info({file.get_path(), format}, "x");
  read({Type::parse("double"), "x"}, std::nullopt);
}

// Returns the contents of a file of 2 rows of 3 uchar3 elements.
std::string make_saved_file(FileFormat format) {
  const Path path =
      std::filesystem::temp_directory_path() / fmt::format("clbench-fuzz-{}", getpid());
  Array values(Scalar::u8, 18);
  std::ranges::iota(values.as<uint8_t>(), uint8_t{40});
  save_array({{path, format, "x"}, {2, 3}}, Type::parse("uchar3"), values);
  std::string bytes = read_text(path, 1000);
  remove(path);
  return bytes;
}

std::string make_structured_npy() {
  const std::string header =
      "{'descr': [('a', '>f4'), (('title', 'b'), [('c', '>f4', (2,))], (2,))], "
      "'fortran_order': True, 'shape': (2, 3), }";
  return std::string(npy_magic) + '\1' + '\0' + char(header.size()) + '\0' + header +
         std::string(120, '@');
}

void fuzz_traced_launch(const std::string& bytes) { std::ignore = parse_traced_launch(bytes); }

void fuzz_traced_program(const std::string& bytes) {
  std::ignore = export_program(parse_traced_program(bytes), "fuzz");
}

void fuzz_result(const std::string& bytes) {
  const Run run = parse_run(bytes, "fuzz");
  const Run merged = merge_runs({{"a", run}, {"b", run}}).run;
  Comparison comparison;
  compare_stored(std::vector{run}, run, false, comparison);
  for (const std::string& format : get_format_names()) {
    find_format_by_name(format).write({.run = &merged, .history = {run, run}});
    find_format_by_name(format).write({.comparison = &comparison});
  }
}

}  // namespace

const std::vector<FuzzTarget>& get_fuzz_targets() {
  static const std::vector<FuzzTarget> targets{
      {"suite", fuzz_suite, read_text(SOURCE_DIR "/suites/examples/heat.json", 100000)},
      {"expression", fuzz_expression,
       "a ${n > 2 ? round_up(n^3, 0x10) % 5 : -min(1e3, sqrt(n))} b"},
      {"npy", fuzz_data_file<FileFormat::npy>, make_structured_npy()},
      {"npz", fuzz_data_file<FileFormat::npz>, make_saved_file(FileFormat::npz)},
      {"png", fuzz_data_file<FileFormat::png>, make_saved_file(FileFormat::png)},
      {"ppm", fuzz_data_file<FileFormat::ppm>, "P3 # plain\n2 1\n300\n1 2 3\n4 5 300\n"},
      {"csv", fuzz_data_file<FileFormat::csv>,
       "sep=;\r\nTitle\r\n\r\n\"\";\"a\";b\r\n0;1.234,5;\"-2e3\"\r\n1;TRUE;0,5 # c\r\n;;\r\n"},
      {"txt", fuzz_data_file<FileFormat::text>,
       "# Created by Octave\n# name: a\n# type: matrix\n# ndims: 2\n 4 1\n 0x1p3 nan\n 1d2 2# c\n"},
      {"launch", fuzz_traced_launch, encode_record(make_sample_launch())},
      {"program", fuzz_traced_program, encode_record(make_sample_program())},
      {"result", fuzz_result, read_text(SOURCE_DIR "/tests/stored/version-1.json", 100000)}};
  return targets;
}

void run_fuzz_target(const FuzzTarget& target, const std::string& bytes) {
  try {
    target.read(bytes);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace clbench
