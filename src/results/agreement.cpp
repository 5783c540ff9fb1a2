#include "results/agreement.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/comparator.hpp"
#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "plan/work_counters.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns the buffer of `work` that has the name of `buffer`, unless either is scratch.
const BufferFingerprint* find_shared_buffer(const WorkDescription& work,
                                            const BufferFingerprint& buffer) {
  const auto found = std::ranges::find(work.buffers, buffer.name, &BufferFingerprint::name);
  return found == work.buffers.end() || found->is_scratch || buffer.is_scratch ? nullptr : &*found;
}

const BufferFingerprint* find_unshared_input(const WorkDescription& work,
                                             const WorkDescription& other) {
  const auto found = std::ranges::find_if(work.buffers, [&](const BufferFingerprint& buffer) {
    return !buffer.input_hash.empty() &&
           !std::ranges::contains(other.buffers, buffer.name, &BufferFingerprint::name);
  });
  return found == work.buffers.end() ? nullptr : &*found;
}

std::optional<std::string> find_counter_difference(const WorkCounters& baseline,
                                                   const WorkCounters& candidate) {
  for (const auto& [name, counter] : {std::pair{"items", &WorkCounters::items},
                                      {"bytes", &WorkCounters::bytes},
                                      {"flops", &WorkCounters::flops}}) {
    // A counter that only NEW has is an addition to the suite, not a change of the work.
    if (baseline.*counter == 0 || baseline.*counter == candidate.*counter) continue;
    return fmt::format(R"("work" has {} {} in OLD and {} in NEW)", baseline.*counter, name,
                       candidate.*counter);
  }
  return std::nullopt;
}

// A buffer that one version changes and the other only reads still has contents to compare.
const std::string& get_final_hash(const BufferFingerprint& buffer) {
  return buffer.output_hash.empty() ? buffer.input_hash : buffer.output_hash;
}

const Check* find_check(const CaseResult& result, const std::string& buffer) {
  const auto found = std::ranges::find(result.checks, buffer, &Check::buffer);
  return found == result.checks.end() ? nullptr : &*found;
}

bool is_at_least_as_strict(const Tolerance& tolerance, const Tolerance& other) {
  return tolerance.rule == other.rule && tolerance.ulp <= other.ulp && tolerance.rel <= other.rel &&
         tolerance.abs <= other.abs;
}

bool have_same_code(const CaseResult& baseline, const CaseResult& candidate) {
  return baseline.source_hash == candidate.source_hash &&
         baseline.build_options == candidate.build_options;
}

// Whether both versions passed the same complete check of `name`, which makes their outputs agree.
bool have_passed_same_check(const CaseResult& baseline, const CaseResult& candidate,
                            const std::string& name) {
  const auto& old_buffer = *std::ranges::find(baseline.buffers, name, &BufferFingerprint::name);
  const auto& new_buffer = *std::ranges::find(candidate.buffers, name, &BufferFingerprint::name);
  const Check* old_check = find_check(baseline, name);
  const Check* new_check = find_check(candidate, name);
  if (!old_check || !new_check || candidate.status != Status::passed ||
      !is_at_least_as_strict(new_check->tolerance, old_check->tolerance)) {
    return false;
  }
  const bool has_same_code = have_same_code(baseline, candidate);
  // A predicate may be too weak to show that two different kernels agree.
  if (!new_buffer.predicate_hash.empty())
    return has_same_code && new_buffer.predicate_hash == old_buffer.predicate_hash;
  // A reference kernel may round differently in each run.
  return !new_buffer.expected_hash.empty() &&
         (old_buffer.expected_hash == new_buffer.expected_hash ||
          (has_same_code && !new_check->reference_device.empty()));
}

// For a built-in workload, which has its own reference, for different seeds, and for results that
// have no fingerprints.
Agreement check_agreement_by_status(const CaseResult& baseline, const CaseResult& candidate) {
  const bool has_unchecked_output =
      std::ranges::any_of(candidate.buffers, [&](const BufferFingerprint& buffer) {
        return get_final_hash(buffer) != buffer.input_hash && !find_check(candidate, buffer.name);
      });
  const bool are_both_checked = baseline.status == Status::passed &&
                                candidate.status == Status::passed && !has_unchecked_output;
  if (are_both_checked || have_same_code(baseline, candidate))
    return {Agreement::Kind::same_outputs};
  return {
      Agreement::Kind::unverified,
      R"(the kernel has changed, and the results cannot show that its outputs have not; give each an "expect" or "scratch": true)"};
}

}  // namespace

std::optional<std::string> find_work_difference(const WorkDescription& baseline,
                                                const WorkDescription& candidate,
                                                bool compares_inputs) {
  if (auto difference = find_counter_difference(baseline.counters, candidate.counters))
    return difference;
  if (candidate.buffers.empty() && baseline.buffers.empty()) return std::nullopt;
  bool has_output = false;
  bool has_shared_output = false;
  for (const BufferFingerprint& old_buffer : baseline.buffers) {
    const BufferFingerprint* new_buffer = find_shared_buffer(candidate, old_buffer);
    has_output |= !old_buffer.output_hash.empty();
    if (!new_buffer) continue;
    has_shared_output |= !old_buffer.output_hash.empty();
    if (old_buffer.scalar_type != new_buffer->scalar_type ||
        old_buffer.scalar_count != new_buffer->scalar_count) {
      return fmt::format("'{}' has {} {} values in OLD and {} {} values in NEW", old_buffer.name,
                         old_buffer.scalar_count, old_buffer.scalar_type, new_buffer->scalar_count,
                         new_buffer->scalar_type);
    }
    if (compares_inputs && !old_buffer.input_hash.empty() && !new_buffer->input_hash.empty() &&
        old_buffer.input_hash != new_buffer->input_hash) {
      return fmt::format("'{}' has other initial values in NEW than in OLD", old_buffer.name);
    }
  }
  if (has_output && !has_shared_output) return "NEW has none of the outputs of OLD";
  return std::nullopt;
}

StringList find_changed_outputs(const WorkDescription& baseline, const WorkDescription& candidate) {
  StringList names;
  for (const BufferFingerprint& old_buffer : baseline.buffers) {
    const BufferFingerprint* new_buffer = find_shared_buffer(candidate, old_buffer);
    if (!new_buffer || (old_buffer.output_hash.empty() && new_buffer->output_hash.empty()))
      continue;
    if (get_final_hash(old_buffer) != get_final_hash(*new_buffer)) names.push_back(old_buffer.name);
  }
  return names;
}

Agreement conclude_agreement(const WorkDescription& baseline, const WorkDescription& candidate) {
  StringList dropped_outputs;
  bool has_output = false;
  for (const BufferFingerprint& buffer : baseline.buffers) {
    if (buffer.output_hash.empty()) continue;
    has_output = true;
    const bool is_checked =
        std::ranges::any_of(candidate.buffers, [&](const BufferFingerprint& other) {
          return other.name == buffer.name && !other.expected_hash.empty();
        });
    if (!find_shared_buffer(candidate, buffer) && !is_checked)
      dropped_outputs.push_back("'" + buffer.name + "'");
  }
  if (!has_output && std::ranges::any_of(baseline.buffers, &BufferFingerprint::is_scratch)) {
    return {Agreement::Kind::unverified,
            R"(every buffer that the kernels write is "scratch", so no output was compared)"};
  }
  if (dropped_outputs.empty()) return {Agreement::Kind::same_outputs};
  return {Agreement::Kind::unverified,
          "an output of OLD is absent or scratch in NEW, so it was not compared: " +
              join(dropped_outputs)};
}

Agreement conclude_disagreement(const WorkDescription& baseline, const WorkDescription& candidate,
                                const std::string& description) {
  const BufferFingerprint* old_input = find_unshared_input(baseline, candidate);
  const BufferFingerprint* new_input = find_unshared_input(candidate, baseline);
  if (old_input && new_input) {
    return {Agreement::Kind::different_work,
            fmt::format("the outputs differ, and so do the inputs: OLD has '{}', and NEW has '{}'",
                        old_input->name, new_input->name)};
  }
  return {Agreement::Kind::different_outputs,
          "NEW disagrees with OLD on the same inputs: " + description};
}

Agreement check_stored_agreement(const CaseResult& baseline, const CaseResult& candidate) {
  const std::vector<BufferFingerprint> no_buffers;
  const bool has_fingerprints = !baseline.buffers.empty() && !candidate.buffers.empty();
  const bool has_same_seed = baseline.settings.seed == candidate.settings.seed;
  const WorkDescription old_work{baseline.work, has_fingerprints ? baseline.buffers : no_buffers};
  const WorkDescription new_work{candidate.work, has_fingerprints ? candidate.buffers : no_buffers};
  if (const auto difference = find_work_difference(old_work, new_work, has_same_seed)) {
    return {Agreement::Kind::different_work, *difference};
  }
  if (!has_fingerprints && baseline.workload.empty() &&
      baseline.device_bytes != candidate.device_bytes) {
    return {Agreement::Kind::different_work,
            fmt::format("the buffers have {} bytes in OLD and {} in NEW", baseline.device_bytes,
                        candidate.device_bytes)};
  }
  if (!has_fingerprints || !has_same_seed) return check_agreement_by_status(baseline, candidate);
  for (const std::string& name : find_changed_outputs(old_work, new_work)) {
    if (have_passed_same_check(baseline, candidate, name)) continue;
    return {Agreement::Kind::unverified,
            fmt::format(
                "'{}' differs between OLD and NEW, and they did not pass one complete check of it, "
                "so the results cannot show that the cause is rounding; compare the suites live",
                name)};
  }
  return conclude_agreement(old_work, new_work);
}

}  // namespace clbench
