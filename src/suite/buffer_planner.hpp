// Evaluates the "buffers" of a kernel benchmark.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/text.hpp"

namespace clbench {

// Sets plan.buffers, in the order of the spec, plan.replan_buffers and plan.baseline, and adds the
// data files to plan.input_files. `benchmark` must belong to `suite`. A buffer may use the length
// and the initial values of any other. `setup_outputs` replace initial values for all but the
// formulas of "init", and are absent while a "setup" has yet to run. Throws a LocatedError or a
// HostProgramError.
void plan_buffers(const BenchmarkSpec& benchmark, const Suite& suite, Scope scope,
                  const Settings& settings, const std::optional<BufferValues>& setup_outputs,
                  Plan& plan);

// Throws an InputError if no buffer is called `name`.
[[nodiscard]] size_t get_buffer_index(std::span<const Buffer> buffers, const std::string& name);
[[nodiscard]] StringList get_buffer_names(std::span<const Buffer> buffers);

// Both throw a LocatedError.
[[nodiscard]] size_t resolve_buffer(const TextSpec& name, const Scope& scope,
                                    std::span<const Buffer> buffers);
void reject_image(const Buffer& buffer, const SourceLocation& location);

}  // namespace clbench
