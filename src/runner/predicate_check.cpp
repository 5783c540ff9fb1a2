#include "runner/predicate_check.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "runner/activity.hpp"
#include "runner/host_arrays.hpp"
#include "runner/loaded_case.hpp"
#include "support/error.hpp"

namespace clbench {

PredicateCheck::PredicateCheck(const LoadedCase& loaded_case, const Predicate& predicate,
                               size_t buffer_index, size_t scalar_count,
                               const std::map<size_t, ArrayPtr>& contents)
    : case_(loaded_case),
      predicate_(predicate),
      buffer_index_(buffer_index),
      scalar_count_(scalar_count),
      values_(contents.at(buffer_index)) {
  for (const LazyArray& input : predicate.inputs) {
    arrays_.push_back(generate_host_array(case_.get_context(), input, Phase::checking,
                                          case_.get_settings().timeout));
  }
  for (const auto& [slot, name] : predicate.outputs)
    arrays_[slot] = contents.at(case_.get_plan().get_buffer_index(name));
}

PredicateResult PredicateCheck::evaluate(std::optional<uint64_t> poison_bits) const {
  const std::string& name = case_.get_plan().buffers[buffer_index_].name;
  PredicateResult result{.stats = {.compared_count = scalar_count_}};
  VerificationStats& stats = result.stats;
  std::vector<uint8_t> holds;
  try {
    const FormulaActivity activity(case_.get_context().monitor, Phase::checking,
                                   case_.get_settings().timeout);
    holds = predicate_.evaluate(arrays_, scalar_count_);
  } catch (const InputError& error) {
    stats.mismatch_count = 1;
    result.problem = fmt::format("the predicate of '{}' is undefined {}", name, error.what());
    return result;
  }
  std::string details;
  const size_t scalar_size = get_scalar_size(values_->scalar());
  for (size_t index = 0; index < scalar_count_; ++index) {
    if (holds[index] != 0) continue;
    const bool is_poison = poison_bits && std::memcmp(values_->data() + index * scalar_size,
                                                      &*poison_bits, scalar_size) == 0;
    stats.unwritten_count += is_poison ? 1 : 0;
    if (stats.mismatch_count++ >= max_reported_mismatches) continue;
    const std::string value = is_poison ? "nothing" : values_->format_element(index);
    stats.first_mismatches.push_back({index, value, "a true predicate"});
    details += fmt::format("\ni = {0}: {1}[{0}] {2}", index, name,
                           is_poison ? "was never written" : "is " + value);
  }
  if (stats.mismatch_count > 0) {
    result.problem = fmt::format("the predicate of '{}' is false for {} of {} values of i{}", name,
                                 stats.mismatch_count, scalar_count_, details);
  }
  return result;
}

void PredicateCheck::flag_poison_reads(Poison poison, PoisonFlags& flags) const {
  std::vector<uint8_t*> flags_by_slot(arrays_.size());
  bool has_poison = false;
  for (const auto& [slot, name] : predicate_.outputs) {
    const size_t index = case_.get_plan().get_buffer_index(name);
    const Array& values = *arrays_[slot];
    if (!case_.get_execution().starts_as_poison(index) ||
        find_next_poison(values, poison, 0) == values.size())
      continue;
    flags_by_slot[slot] = flags.try_emplace(index, values.size()).first->second.data();
    has_poison = true;
  }
  if (!has_poison) return;
  const FormulaActivity activity(case_.get_context().monitor, Phase::checking,
                                 case_.get_settings().timeout);
  predicate_.visit_reads(arrays_, scalar_count_, [&](size_t slot, size_t index) {
    if (flags_by_slot[slot] && holds_poison(*arrays_[slot], poison, index))
      std::atomic_ref(flags_by_slot[slot][index]).store(1, std::memory_order_relaxed);
  });
}

}  // namespace clbench
