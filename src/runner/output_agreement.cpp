#include "runner/output_agreement.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/absolute_floor.hpp"
#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "opencl/session.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "results/agreement.hpp"
#include "results/interleaved.hpp"
#include "runner/activity.hpp"
#include "runner/case_runner.hpp"
#include "runner/host_arrays.hpp"
#include "runner/output_inspection.hpp"

namespace clbench {
namespace {

size_t find_buffer_index(const VerifiedCase& verified, const std::string& name) {
  return verified.plan->get_buffer_index(name);
}

Outcome<Array> compute_output(VerifiedCase& verified, size_t case_index, const std::string& name) {
  verified.loaded_case.get_context().monitor.set_active_case(case_index);
  CLBENCH_TRY(verified.loaded_case.run(Poison::first));
  return verified.loaded_case.download(find_buffer_index(verified, name))
      .transform([](Download download) { return std::move(download.values); });
}

Array gather_elements(const Array& values, const Array& indexes) {
  Array gathered(values.scalar(), indexes.size());
  const size_t size = get_scalar_size(values.scalar());
  for (const auto [position, index] : std::views::enumerate(indexes.as<uint64_t>())) {
    std::memcpy(gathered.data() + position * size, values.data() + index * size, size);
  }
  return gathered;
}

ArrayPtr double_values(const Array& values) {
  auto doubled = std::make_shared<Array>(Scalar::f64, values.size());
  for (size_t index = 0; index < values.size(); ++index)
    doubled->as<double>()[index] = 2 * values.at(index).to_double();
  return doubled;
}

bool has_sampled_bounds(const std::optional<ExpectedOutputSpec>& spec) {
  return spec && spec->is_sampled && spec->make_sample &&
         spec->tolerance.rule == Tolerance::Rule::formula;
}

bool has_same_predicate(const std::optional<ExpectedOutputSpec>& old_spec,
                        const std::optional<ExpectedOutputSpec>& new_spec) {
  return old_spec && old_spec->predicate && new_spec && new_spec->predicate &&
         new_spec->predicate->cache_key == old_spec->predicate->cache_key;
}

// Whether OLD's "expect" leaves the order of the elements open, and NEW has passed OLD's predicate,
// if there is one.
bool allows_any_order(const std::optional<ExpectedOutputSpec>& old_spec,
                      const std::optional<ExpectedOutputSpec>& new_spec) {
  return old_spec && old_spec->any_order &&
         (!old_spec->predicate || has_same_predicate(old_spec, new_spec));
}

// Each version may be a whole tolerance away from the true value, on opposite sides.
ExpectedOutput make_expected_from_output(const VerifiedCase& baseline, const std::string& name,
                                         Array output) {
  const size_t index = find_buffer_index(baseline, name);
  const std::optional<ExpectedOutputSpec>& spec = baseline.plan->buffers[index].expected;
  ExpectedOutput expected{.tolerance = Tolerance::get_default(output.scalar())};
  if (spec && !has_sampled_bounds(spec)) {
    ExpectedOutput own = baseline.expected.by_buffer_index.at(index);
    // Each error bound belongs to an expected value, wherever the output has that value.
    if (own.unordered_width > 0) own = pair_with_output(output, own);
    if (!spec->has_only_predicate()) expected.tolerance = own.tolerance;
    if (!spec->is_sampled) {
      expected.indexes = own.indexes;
      expected.dont_care_masks = own.dont_care_masks;
      if (own.absolute_error_bounds)
        expected.absolute_error_bounds = double_values(*own.absolute_error_bounds);
    }
  }
  expected.tolerance.may_flush = baseline.expected.arithmetic.may_flush(output.scalar());
  for (double* limit : {&expected.tolerance.ulp, &expected.tolerance.rel, &expected.tolerance.abs})
    *limit *= 2;
  expected.values = std::make_shared<const Array>(
      expected.indexes ? gather_elements(output, *expected.indexes) : std::move(output));
  if (expected.tolerance.rule == Tolerance::Rule::relative_with_floor)
    expected.absolute_floor = 2 * compute_absolute_floor(*expected.values);
  return expected;
}

// A formula is sampled because it is too slow to evaluate at every index. So `expected` has the
// default tolerance, and the formula's bounds are evaluated only where `output` exceeds that.
// Returns the first batch of those indexes that has a mismatch, or any batch if none has.
ExpectedOutput apply_sampled_bounds(const VerifiedCase& baseline, const std::string& name,
                                    const ExpectedOutput& expected, const Array& output) {
  const auto& spec = baseline.plan->buffers[find_buffer_index(baseline, name)].expected;
  if (!has_sampled_bounds(spec)) return expected;
  std::vector<uint64_t> indexes = find_mismatch_indexes(output, expected);
  if (indexes.empty()) return expected;
  constexpr size_t batch_size = 4096;
  ExpectedOutput batch{
      .tolerance = {.rule = Tolerance::Rule::formula, .may_flush = expected.tolerance.may_flush}};
  ArrayCache& arrays = baseline.loaded_case.get_context().arrays;
  for (const auto chunk : indexes | std::views::chunk(batch_size)) {
    Array chunk_indexes(Scalar::u64, chunk.size());
    std::ranges::copy(chunk, chunk_indexes.as<uint64_t>().begin());
    const LazyArray lazy_indexes = make_list_array(std::move(chunk_indexes));
    batch.indexes = arrays.get(lazy_indexes);
    batch.values = std::make_shared<const Array>(gather_elements(*expected.values, *batch.indexes));
    batch.absolute_error_bounds = double_values(
        *generate_host_array(baseline.loaded_case.get_context(),
                             spec->make_sample(lazy_indexes).absolute_error_bounds.value(),
                             Phase::checking, baseline.loaded_case.get_settings().timeout));
    if (compare_values(output, batch, std::nullopt).mismatch_count > 0) break;
  }
  return batch;
}

Outcome<Agreement> compare_output(VerifiedCase& baseline, VerifiedCase& candidate,
                                  const std::string& name) {
  Array old_output = CLBENCH_TRY(compute_output(baseline, 0, name));
  ExpectedOutput expected = make_expected_from_output(baseline, name, std::move(old_output));
  const Buffer& buffer = baseline.plan->buffers[find_buffer_index(baseline, name)];
  const auto& new_spec = candidate.plan->buffers[find_buffer_index(candidate, name)].expected;
  const bool is_unordered = allows_any_order(buffer.expected, new_spec);
  // A predicate may define several right answers, among which a race chooses.
  const bool allows_alternatives =
      has_same_predicate(buffer.expected, new_spec) && buffer.expected->has_only_predicate();
  const int repeatability_run_count = allows_alternatives ? 16 : 3;
  if (is_unordered) {
    expected.indexes = nullptr;
    expected.unordered_width = buffer.type.width;
  }
  const auto compare_with_old = [&](const Array& output) {
    const ExpectedOutput bounded = apply_sampled_bounds(baseline, name, expected, output);
    return Check{name, compare_values(output, bounded, std::nullopt), bounded.tolerance};
  };
  const Array new_output = CLBENCH_TRY(compute_output(candidate, 1, name));
  const Check check = compare_with_old(new_output);
  if (check.stats.mismatch_count == 0) return Agreement{Agreement::Kind::same_outputs};
  for (int run = 0; run < repeatability_run_count; ++run) {
    if (allows_alternatives) {
      const Array other_output = CLBENCH_TRY(compute_output(candidate, 1, name));
      if (compare_with_old(other_output).stats.mismatch_count == 0)
        return Agreement{Agreement::Kind::same_outputs};
    }
    const Array repeated_output = CLBENCH_TRY(compute_output(baseline, 0, name));
    if (compare_with_old(repeated_output).stats.mismatch_count == 0) continue;
    if (allows_alternatives) return Agreement{Agreement::Kind::same_outputs};
    return Agreement{
        Agreement::Kind::unverified,
        fmt::format(
            "'{}' differs from one run of OLD to the next, so it cannot be compared with NEW",
            name)};
  }
  return Agreement{Agreement::Kind::different_outputs, describe_mismatches(check, is_unordered)};
}

}  // namespace

Outcome<Agreement> check_live_agreement(VerifiedCase& baseline, VerifiedCase& candidate) {
  const WorkDescription old_work{baseline.plan->work, baseline.verification.fingerprints};
  const WorkDescription new_work{candidate.plan->work, candidate.verification.fingerprints};
  if (const auto difference = find_work_difference(old_work, new_work, true))
    return Agreement{Agreement::Kind::different_work, *difference};
  Agreement overall = conclude_agreement(old_work, new_work);
  for (const std::string& name : find_changed_outputs(old_work, new_work)) {
    const Agreement agreement = CLBENCH_TRY(compare_output(baseline, candidate, name));
    if (agreement.kind == Agreement::Kind::different_outputs)
      return conclude_disagreement(old_work, new_work, agreement.message);
    if (agreement.kind != Agreement::Kind::same_outputs) overall = agreement;
  }
  return overall;
}

}  // namespace clbench
