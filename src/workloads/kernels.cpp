#include "workloads/kernels.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/driver_quirks.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/steps.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/kernel_sources.hpp"

namespace clbench {
namespace {

// Some drivers report only one core's cache.
constexpr uint64_t min_cache_bytes = 4000000;

}  // namespace

// NVIDIA's compiler splits a vector of narrow integers into several accesses, so those are moved as
// uint words.
std::string TuningPolicy::get_word_type(Scalar scalar, size_t count) const {
  if (!is_gpu_) return Type{scalar, 16}.get_name();
  const size_t bytes = std::min<size_t>(count * get_scalar_size(scalar), 16);
  if (get_scalar_size(scalar) >= 4) return Type{scalar, bytes / get_scalar_size(scalar)}.get_name();
  return (bytes < 4 ? Type{get_integer_scalar(bytes, false)} : Type{Scalar::u32, bytes / 4})
      .get_name();
}

size_t TuningPolicy::get_work_group_size(size_t requested) const {
  // Many GPUs cannot give a larger group the registers that these kernels need.
  return is_gpu_ ? std::min<size_t>(requested, is_nvidia_ ? 1024 : 256) : 1;
}

size_t TuningPolicy::get_local_memory_bytes() const {
  return get_driver_quirks(device_).usable_local_memory_bytes;
}

size_t TuningPolicy::get_vectors_per_thread(size_t vector_count) const {
  return is_gpu_ ? 1
                 : std::max<size_t>(
                       256, round_up(ceil_div(vector_count, 32 * get_compute_unit_count()), 4));
}

Program TuningPolicy::make_program(const StringList& files, double bytes) const {
  Program program{.sources = load_kernel_sources(files), .resolves_typedefs = false};
  define_number(program, "SIMD_WIDTH", get_simd_width());
  if (is_nvidia_) define_number(program, "NVIDIA", 1);
  const bool fits_cache = bytes <= double(std::max(device_.cache_bytes, min_cache_bytes));
  if (!is_gpu_ && !device_.is_simulator && !fits_cache) define_number(program, "STREAMING", 1);
  // PoCL 7.1 miscompiles unrolled loops between barriers, and only a GPU gains from them.
  if (is_gpu_ && device_.type == DeviceType::cpu) program.define("UNROLLED", "");
  // Oclgrind cannot interpret all that its optimiser emits.
  if (device_.is_simulator) {
    append_build_option(program, "-cl-opt-disable");
    program.define("INLINE", "static");
  }
  return program;
}

Launch TuningPolicy::make_launch(const std::string& kernel, size_t items,
                                 std::vector<Argument> args) const {
  const size_t size = get_work_group_size();
  return make_group_launch(kernel, ceil_div(items, size), size, std::move(args));
}

Launch make_group_launch(const std::string& kernel, size_t groups, size_t group_size,
                         std::vector<Argument> args) {
  return {kernel, {groups * group_size}, {group_size}, std::move(args)};
}

void define_number(Program& program, const std::string& name, size_t value) {
  program.define(name, std::to_string(value));
}

void append_build_option(Program& program, std::string_view option) {
  if (!program.options.empty()) program.options += ' ';
  program.options += option;
}

void define_real(Program& program, Scalar scalar) {
  program.define("REAL", get_name(scalar));
  define_number(program, "REAL_BYTES", get_scalar_size(scalar));
}

void define_group_scan(Program& program, size_t threads, Scalar accumulator, bool is_product) {
  define_number(program, "THREADS", threads);
  program.define("ACCUMULATOR", get_name(accumulator));
  program.define("SCAN_OP", is_product ? "*" : "+");
  define_number(program, "SCAN_IDENTITY", is_product ? 1 : 0);
}

void define_vector_type(Program& program, const std::string& name, const TuningPolicy& policy,
                        Scalar scalar, size_t count) {
  program.define(name, get_name(scalar));
  program.define(name + "_WORD", policy.get_word_type(scalar, count));
}

Scalar get_unsigned_scalar(Scalar scalar) {
  return get_integer_scalar(get_scalar_size(scalar), false);
}

Buffer make_output_buffer(const std::string& name, Type type, size_t count,
                          ExpectedOutputSpec expected) {
  return {.name = name, .type = type, .count = count, .expected = std::move(expected)};
}

Buffer make_scratch_buffer(const std::string& name, Type type, size_t count) {
  return {.name = name, .type = type, .count = count, .is_scratch = true, .is_poisoned_once = true};
}

BufferArgument get_buffer_argument(const Plan& plan, std::string_view name) {
  const auto buffer = std::ranges::find(plan.buffers, name, &Buffer::name);
  if (buffer == plan.buffers.end())
    throw std::logic_error(fmt::format("the plan has no buffer '{}'", name));
  return {size_t(buffer - plan.buffers.begin())};
}

StringList get_number_type_names() {
  return split_whitespace("char uchar short ushort int uint long ulong float double");
}

}  // namespace clbench
