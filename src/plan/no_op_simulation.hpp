// Follows the steps of a plan on the host, to find what its buffers hold if its kernels do nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "data/lazy_array.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"

namespace clbench {

class NoOpSimulation {
 public:
  NoOpSimulation(const Plan& plan, ArrayCache& arrays);

  // Returns false if the run would fail: a loop would not reach its `until_zero` condition, or a
  // step would read back a value that it cannot use.
  bool run_steps(const Steps& steps);

  // Returns nothing for poison.
  [[nodiscard]] const std::optional<LazyArray>& get_contents(size_t buffer_index) const {
    return contents_[buffer_index];
  }

 private:
  static bool run_step(const Launch& /*launch*/) { return true; }
  bool run_step(const Fill& fill);
  bool run_step(const Transfer& transfer);
  bool run_step(const Loop& loop);
  bool run_step(const DeferredStep& step);
  bool starts_with_zero(size_t buffer_index);
  [[nodiscard]] std::string get_state_key() const;

  const Plan& plan_;
  ArrayCache& arrays_;
  std::vector<std::optional<LazyArray>> contents_;
};

}  // namespace clbench
