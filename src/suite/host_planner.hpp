// Evaluates a "generator" or a "reference" that runs on the host. Each function throws a
// LocatedError, and adds the program's file to `input_files` or Plan::input_files.
#pragma once

#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "expression/evaluator.hpp"
#include "host/host_arrays.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "suite/spec.hpp"
#include "support/files.hpp"

namespace clbench {

struct HostPlanningContext {
  const BenchmarkSpec* benchmark = nullptr;
  Path directory;  // of the suite
  Settings settings;
  HostRunnerPtr runner;
};

// Returns null unless `buffer` has "init": "generator".
[[nodiscard]] inline const GeneratorOutputSpec* find_generator_use(const BufferSpec& buffer) {
  return buffer.init ? std::get_if<GeneratorOutputSpec>(&*buffer.init) : nullptr;
}

// Returns the initial values of `buffers`, which are those with "init": "generator".
[[nodiscard]] std::vector<LazyArray> plan_generator(const HostPlanningContext& context,
                                                    const Scope& scope,
                                                    std::span<const Buffer> buffers,
                                                    std::vector<Path>& input_files);

// Gives the buffers of `plan` that expect the reference their expected values. A C function also
// becomes the CPU baseline.
void plan_host_reference(const HostPlanningContext& context, const Scope& scope,
                         const KernelArithmetic& arithmetic, Plan& plan);

// Returns the parameters and "let" names of `benchmark` that its generator may use without the
// suite naming them.
[[nodiscard]] std::set<std::string> find_generator_names(const BenchmarkSpec& benchmark,
                                                         const Path& directory);

}  // namespace clbench
