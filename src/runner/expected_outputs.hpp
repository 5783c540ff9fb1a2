// Computes the values that a case's outputs are compared with.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "data/comparator.hpp"
#include "data/kernel_arithmetic.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "runner/device_pool.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

struct ExpectedOutputs {
  std::map<size_t, ExpectedOutput> by_buffer_index;  // without `values` for a predicate alone
  std::string reference_device;  // where the plan's reference ran, if it has one
  Nanoseconds duration{};
  KernelArithmetic arithmetic;
  std::map<size_t, Predicate> predicates;  // by buffer index
  // The buffer index and compute_multiset_hash() of each output in any order that has matched, so
  // that another permutation of it need not be sorted.
  mutable std::set<std::pair<size_t, std::string>> matched_multisets;

  // Returns the number of leading scalars that the check of `buffer`, at `index`, applies to.
  [[nodiscard]] size_t get_checked_length(size_t index, const Buffer& buffer) const {
    const ExpectedOutput& expected = by_buffer_index.at(index);
    return expected.unordered_width > 0 ? expected.values->size() : buffer.get_scalar_count();
  }
};

// `context` is the device under test. A reference runs on a CPU device if there is one that can
// run it, and not at all if its outputs are cached.
Outcome<ExpectedOutputs> compute_expected_outputs(DevicePool& pool, const DeviceContext& context,
                                                  const Plan& plan, const Settings& settings);

// Returns the cache keys of the host arrays that `plan` needs, its reference's outputs included.
std::set<std::string> get_required_array_keys(const Plan& plan);

}  // namespace clbench
