// Checks a buffer's "predicate" on the contents that a run has left.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/poison.hpp"
#include "plan/plan.hpp"
#include "runner/loaded_case.hpp"

namespace clbench {

// By buffer index: a flag for each scalar, which is 1 if the scalar holds the poison.
using PoisonFlags = std::map<size_t, std::vector<uint8_t>>;

struct PredicateResult {
  VerificationStats stats;
  std::string problem;  // empty if the predicate holds at each index
};

class PredicateCheck {
 public:
  // `contents` has an array for the buffer at `buffer_index`, and for each that its predicate
  // reads. The predicate applies to the first `scalar_count` indexes.
  PredicateCheck(const LoadedCase& loaded_case, const Predicate& predicate, size_t buffer_index,
                 size_t scalar_count, const std::map<size_t, ArrayPtr>& contents);

  // A predicate that cannot be evaluated is a problem too: a wrong output may be its index.
  [[nodiscard]] PredicateResult evaluate(std::optional<uint64_t> poison_bits) const;
  // Sets in `flags` the outputs that hold `poison` and that the predicate reads. It must hold.
  void flag_poison_reads(Poison poison, PoisonFlags& flags) const;

 private:
  const LoadedCase& case_;
  const Predicate& predicate_;
  size_t buffer_index_;
  size_t scalar_count_;
  ArrayPtr values_;
  ArrayList arrays_;
};

}  // namespace clbench
