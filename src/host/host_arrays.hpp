// Turns the outputs of host programs into the arrays of a Plan.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "data/lazy_array.hpp"
#include "host/host_program.hpp"
#include "host/host_protocol.hpp"
#include "plan/outcome.hpp"
#include "plan/plan.hpp"
#include "support/lru_cache.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

// Carries the failure of a host program out of the generator of a LazyArray.
class HostProgramError : public std::runtime_error {
 public:
  explicit HostProgramError(CaseFailure failure)
      : std::runtime_error(failure.message), failure_(std::move(failure)) {}

  [[nodiscard]] const CaseFailure& get_failure() const { return failure_; }

 private:
  CaseFailure failure_;
};

// Runs host programs, and remembers their failures and the outputs of generators.
class HostRunner {
 public:
  // `on_poll` is called every few milliseconds while a program runs.
  explicit HostRunner(std::function<void()> on_poll) : on_poll_(std::move(on_poll)) {}

  // Equal `cache_key`s mean equal programs and inputs. Throws a HostProgramError.
  HostOutputs run_program(const HostProgram& program, const ArrayList& inputs,
                          const std::string& cache_key, Seconds timing_duration = {});
  // Runs `generator` at once, so that the cache keys of the arrays cover their values: a
  // comparison must know whether two versions had the same inputs. Throws a HostProgramError.
  std::vector<LazyArray> generate_arrays(const HostProgram& generator);

 private:
  std::function<void()> on_poll_;
  std::map<std::string, CaseFailure> failures_;
  LruCache<std::vector<LazyArray>> generated_arrays_;
};

// Null in a process that plans cases only to validate, list or compile them.
using HostRunnerPtr = std::shared_ptr<HostRunner>;

// Both return an array for each of HostProgram::outputs. Without a `runner`, the arrays have the
// right sizes, but must not be evaluated.
[[nodiscard]] std::vector<LazyArray> make_generated_arrays(const HostProgram& generator,
                                                           const HostRunnerPtr& runner);
[[nodiscard]] std::vector<LazyArray> make_reference_arrays(const HostProgram& reference,
                                                           const std::vector<LazyArray>& inputs,
                                                           const HostRunnerPtr& runner);

// `reference` must hold a CFunction.
[[nodiscard]] Baseline make_reference_baseline(const HostProgram& reference,
                                               const std::vector<LazyArray>& inputs,
                                               const HostRunnerPtr& runner);

}  // namespace clbench
