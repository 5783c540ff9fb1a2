#include "runner/uninitialized_reads.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <expected>
#include <iterator>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "data/comparator.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "opencl/session.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/status.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/output_inspection.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct ProbedScalar {
  size_t buffer_index;
  uint64_t index;
  std::vector<uint64_t> bits_by_run;
};

// Returns the first mismatches of each output.
std::vector<ProbedScalar> select_wrong_scalars(const Plan& plan, const std::vector<Check>& checks) {
  std::vector<ProbedScalar> scalars;
  for (const Check& check : checks) {
    const size_t buffer_index = plan.get_buffer_index(check.buffer);
    // Such an output may differ between runs for other reasons.
    const ExpectedOutputSpec& spec = plan.buffers[buffer_index].expected.value();
    if (spec.any_order || spec.predicate) continue;
    for (const Mismatch& mismatch : check.stats.first_mismatches)
      scalars.push_back({buffer_index, mismatch.index, {}});
  }
  return scalars;
}

Outcome<> record_scalar_bits(LoadedCase& loaded_case, std::vector<ProbedScalar>& scalars) {
  const auto is_same_buffer = [](const ProbedScalar& first, const ProbedScalar& second) {
    return first.buffer_index == second.buffer_index;
  };
  for (const auto group : scalars | std::views::chunk_by(is_same_buffer)) {
    const Download download = CLBENCH_TRY(loaded_case.download(group.front().buffer_index));
    const size_t size = get_scalar_size(download.values.scalar());
    for (ProbedScalar& scalar : group)
      std::memcpy(&scalar.bits_by_run.emplace_back(), download.values.data() + scalar.index * size,
                  size);
  }
  return {};
}

// `poisons` holds what each run started from; the first and the last are equal.
bool depends_on_poison(const ProbedScalar& scalar, Scalar type,
                       std::span<const std::optional<Poison>> poisons) {
  const std::vector<uint64_t>& bits = scalar.bits_by_run;
  const bool is_repeatable = bits.front() == bits.back();
  const bool is_constant = std::ranges::count(bits, bits.front()) == std::ssize(bits);
  const bool is_unwritten = std::ranges::equal(
      bits, poisons, {}, {},
      [&](std::optional<Poison> poison) { return poison ? get_poison_bits(*poison, type) : 0; });
  return is_repeatable && !is_constant && !is_unwritten;
}

}  // namespace

Outcome<std::optional<OutputInspection>> diagnose_uninitialized_reads(
    LoadedCase& loaded_case, const ExpectedOutputs& expected, const std::vector<Check>& checks,
    Poison poison) {
  const Plan& plan = loaded_case.get_plan();
  StringList uninitialized_names;
  for (const Buffer& buffer : plan.buffers) {
    if (!buffer.initial_values) uninitialized_names.push_back(fmt::format("'{}'", buffer.name));
  }
  std::vector<ProbedScalar> scalars = select_wrong_scalars(plan, checks);
  if (uninitialized_names.empty() || scalars.empty()) return std::nullopt;

  // Both poisons of a real type absorb an addend, so only zeros tell `y[i] += x` from no write.
  const std::array<std::optional<Poison>, 4> poisons{
      poison, poison == Poison::first ? Poison::second : Poison::first, std::nullopt, poison};
  CLBENCH_TRY(record_scalar_bits(loaded_case, scalars));
  for (const std::optional<Poison> next_poison : poisons | std::views::drop(1)) {
    if (const Outcome<> run = loaded_case.run(next_poison); !run) {
      if (run.error().status == Status::wrong) return std::nullopt;
      return std::unexpected(run.error());
    }
    CLBENCH_TRY(record_scalar_bits(loaded_case, scalars));
  }
  const auto dependent = std::ranges::find_if(scalars, [&](const ProbedScalar& scalar) {
    return depends_on_poison(scalar, plan.buffers[scalar.buffer_index].type.scalar, poisons);
  });
  if (dependent == scalars.end()) return std::nullopt;

  OutputInspection inspection =
      CLBENCH_TRY(inspect_outputs(loaded_case, expected, {.poison = std::nullopt}));
  inspection.problems.insert(
      inspection.problems.begin(),
      fmt::format(
          R"({} is read before it is written: {}[{}] depends on its uninitialized contents; write it first, or give it an "init")",
          join(uninitialized_names, " or "), plan.buffers[dependent->buffer_index].name,
          dependent->index));
  return inspection;
}

}  // namespace clbench
