// Finds and replaces the values of a step that hold a BUFFER[INDEX]. The functions leave out the
// step's condition and the body of a loop, and throw a LocatedError.
#pragma once

#include <optional>
#include <span>

#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"

namespace clbench {

// Whether evaluating `spec` may read a buffer. Rejects an unknown buffer and an image.
[[nodiscard]] bool reads_buffers(const ValueSpec& spec, const Scope& scope,
                                 std::span<const Buffer> buffers);

// Returns `step` with a valid constant for each such value, or nothing if it has none.
[[nodiscard]] std::optional<StepSpec> insert_placeholders(const StepSpec& step, const Scope& scope,
                                                          std::span<const Buffer> buffers);

// Returns `step` with the values that `read` gives, or nothing if the step is skipped: its
// condition is false, or a global size that it reads is 0.
[[nodiscard]] std::optional<StepSpec> insert_read_values(const StepSpec& step, Scope scope,
                                                         std::span<const Buffer> buffers,
                                                         const BufferReader& read);

}  // namespace clbench
