#include "runner/output_inspection.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/array_file.hpp"
#include "data/comparator.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "data/unordered_matching.hpp"
#include "opencl/session.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "results/result.hpp"
#include "runner/expected_outputs.hpp"
#include "runner/loaded_case.hpp"
#include "runner/predicate_check.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string hash_array(const Array& values) { return compute_digest(values.as_chars()); }

class OutputInspector {
 public:
  OutputInspector(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                  const InspectionOptions& options)
      : case_(loaded_case),
        arrays_(loaded_case.get_context().arrays),
        expected_(expected),
        options_(options) {}

  Outcome<OutputInspection> inspect() {
    for (const auto& [index, buffer] : std::views::enumerate(case_.get_plan().buffers))
      CLBENCH_TRY(inspect_buffer(index, buffer));
    return std::move(inspection_);
  }

 private:
  Outcome<> inspect_buffer(size_t index, const Buffer& buffer) {
    if (options_.skipped_buffers.contains(index)) return {};
    const bool is_saved = options_.saves_outputs && buffer.save;
    const bool is_hashed = options_.records_fingerprints && case_.is_output(index);
    if (options_.records_fingerprints)
      inspection_.fingerprints.push_back(make_fingerprint(index, buffer));
    if (!buffer.expected && !is_saved && !is_hashed) return {};

    std::map<size_t, ArrayPtr> contents;
    std::set<size_t> indexes = case_.get_checked_buffers(index);
    indexes.insert(index);
    for (const size_t source : indexes) {
      Download download = CLBENCH_TRY(case_.download(source));
      if (source == index && case_.is_output(index))
        inspection_.download_duration += download.duration;
      contents[source] = std::make_shared<const Array>(std::move(download.values));
    }
    const Array& values = *contents.at(index);
    if (is_saved) save_array(*buffer.save, buffer.type, values);
    const ScopedTimer timer(inspection_.check_duration);
    if (is_hashed)
      inspection_.fingerprints.back().output_hash = hash_checked_values(index, buffer, values);
    if (!buffer.expected) return {};
    const size_t problem_count = inspection_.problems.size();
    if (!buffer.expected->has_only_predicate()) check_expected_values(index, buffer, values);
    if (buffer.expected->predicate && inspection_.problems.size() == problem_count)
      check_predicate(index, buffer, contents);
    return {};
  }

  // The order of the elements does not count where the "expect" leaves it open. The hash then
  // covers the predicate, which may be all that constrains the order.
  [[nodiscard]] std::string hash_checked_values(size_t index, const Buffer& buffer,
                                                const Array& values) const {
    const std::optional<ExpectedOutputSpec>& spec = buffer.expected;
    if (!spec || !spec->any_order) return hash_array(values);
    const std::string hash = compute_multiset_hash(
        values, expected_.get_checked_length(index, buffer), buffer.type.width);
    return spec->predicate ? compute_digest(hash + spec->predicate->cache_key) : hash;
  }

  [[nodiscard]] BufferFingerprint make_fingerprint(size_t index, const Buffer& buffer) const {
    BufferFingerprint fingerprint{buffer.name, get_name(buffer.type.scalar),
                                  buffer.get_scalar_count(), buffer.is_scratch};
    // What a setup writes comes from the kernels under test, so it may differ between versions.
    const std::optional<Setup>& setup = case_.get_plan().setup;
    if (const auto& input = (setup ? setup->buffers[index] : buffer).initial_values)
      fingerprint.input_hash = hash_array(*arrays_.get(*input));
    if (buffer.expected && buffer.expected->has_only_predicate()) {
      fingerprint.predicate_hash = compute_digest(buffer.expected->predicate.value().cache_key);
    } else if (buffer.expected && !buffer.expected->is_sampled) {
      const ExpectedOutput& expected = expected_.by_buffer_index.at(index);
      fingerprint.expected_hash = hash_checked_values(index, buffer, *expected.values);
      if (expected.indexes)
        fingerprint.expected_hash =
            compute_digest(fingerprint.expected_hash + hash_array(*expected.indexes));
    }
    return fingerprint;
  }

  [[nodiscard]] std::optional<uint64_t> find_poison_bits(size_t index, const Buffer& buffer) const {
    if (!options_.poison || !case_.get_execution().starts_as_poison(index)) return std::nullopt;
    return get_poison_bits(*options_.poison, buffer.type.scalar);
  }

  [[nodiscard]] VerificationStats compare_output(size_t index, const Buffer& buffer,
                                                 const Array& actual) const {
    const ExpectedOutput& expected = expected_.by_buffer_index.at(index);
    const std::optional<uint64_t> poison_bits = find_poison_bits(index, buffer);
    if (expected.unordered_width == 0) return compare_values(actual, expected, poison_bits);
    const size_t length = expected.values->size();
    const std::pair multiset{index,
                             compute_multiset_hash(actual, length, expected.unordered_width)};
    const bool is_exact = !expected_.matched_multisets.contains(multiset) &&
                          multiset.second == compute_multiset_hash(*expected.values, length,
                                                                   expected.unordered_width);
    // The expected values are a permutation of `actual` if `is_exact`, and need no sorting.
    VerificationStats stats{.compared_count = length};
    if (is_exact && options_.poison) {
      stats.poison_accepted = poison_bits && find_next_poison(actual, *options_.poison, 0) < length;
    } else if (!expected_.matched_multisets.contains(multiset)) {
      stats = compare_values(actual, expected, poison_bits);
    }
    if (stats.mismatch_count == 0) expected_.matched_multisets.insert(multiset);
    return stats;
  }

  void check_expected_values(size_t index, const Buffer& buffer, const Array& actual) {
    const ExpectedOutputSpec& spec = buffer.expected.value();
    const ExpectedOutput& expected = expected_.by_buffer_index.at(index);
    const Check& check = inspection_.checks.emplace_back(
        Check{buffer.name, compare_output(index, buffer, actual), expected.tolerance,
              case_.get_plan().label, spec.values ? "" : expected_.reference_device});
    if (check.stats.mismatch_count > 0) {
      inspection_.problems.push_back(describe_mismatches(check, spec.any_order.has_value()));
      const uint64_t suspect_index = spec.any_order
                                         ? find_next_poison(*expected.values, Poison::reference, 0)
                                         : check.stats.first_mismatches.front().index;
      if (!spec.values && suspect_index < expected.values->size() &&
          holds_poison(*expected.values, Poison::reference, suspect_index)) {
        inspection_.problems.push_back(fmt::format(
            "the reference seems never to have written {}[{}]", buffer.name, suspect_index));
      }
    }
    if (!spec.is_sampled || !options_.flags_poison || !find_poison_bits(index, buffer)) return;
    const Poison poison = options_.poison.value();
    for (size_t scalar = find_next_poison(actual, poison, 0); scalar < actual.size();
         scalar = find_next_poison(actual, poison, scalar + 1))
      inspection_.outputs_with_poison.try_emplace(index, actual.size()).first->second[scalar] = 1;
  }

  // A buffer has one Check: that of its values, unless it has none or its predicate fails.
  void check_predicate(size_t index, const Buffer& buffer,
                       const std::map<size_t, ArrayPtr>& contents) {
    const PredicateCheck predicate(case_, expected_.predicates.at(index), index,
                                   expected_.get_checked_length(index, buffer), contents);
    const PredicateResult result = predicate.evaluate(find_poison_bits(index, buffer));
    if (buffer.expected->has_only_predicate()) {
      inspection_.checks.push_back(
          {.buffer = buffer.name, .stats = result.stats, .label = case_.get_plan().label});
    }
    if (!result.problem.empty()) {
      inspection_.checks.back().stats = result.stats;
      inspection_.problems.push_back(result.problem);
    } else if (options_.flags_poison && options_.poison) {
      predicate.flag_poison_reads(*options_.poison, inspection_.outputs_with_poison);
    }
  }

  LoadedCase& case_;
  ArrayCache& arrays_;
  const ExpectedOutputs& expected_;
  const InspectionOptions& options_;
  OutputInspection inspection_;
};

}  // namespace

Outcome<OutputInspection> inspect_outputs(LoadedCase& loaded_case, const ExpectedOutputs& expected,
                                          const InspectionOptions& options) {
  return OutputInspector(loaded_case, expected, options).inspect();
}

std::string describe_mismatches(const Check& check, bool is_unordered) {
  const VerificationStats& stats = check.stats;
  std::string text = fmt::format("{} of {} of '{}' {}", stats.mismatch_count,
                                 format_count(stats.compared_count, "value"), check.buffer,
                                 stats.mismatch_count == 1 ? "differs" : "differ");
  if (is_unordered) text += " in any order";
  if (stats.unwritten_count > 0) text += fmt::format(", {} never written", stats.unwritten_count);
  if (stats.mismatch_count > stats.unwritten_count && !is_unordered) {
    text += fmt::format("; worst error {:.3g} ({})", stats.worst_error,
                        check.tolerance.get_error_unit());
  }
  if (is_unordered) text += "; each line pairs a surplus value with a missing one";
  for (const Mismatch& mismatch : stats.first_mismatches) {
    text += fmt::format("\n{}[{}]: got {}, expected {}", check.buffer, mismatch.index,
                        mismatch.actual, mismatch.expected);
    if (mismatch.allowed_error > 0)
      text += fmt::format(" (allowed error {:.3g})", mismatch.allowed_error);
  }
  if (std::ranges::any_of(stats.first_mismatches, &Mismatch::allowed_error)) {
    const std::string origin = check.tolerance.describe_default(check.buffer);
    if (!origin.empty()) text += "\n" + origin;
  }
  return text;
}

}  // namespace clbench
