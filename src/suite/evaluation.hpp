// Evaluates the leaves of a spec in a case's scope. Each function throws a LocatedError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/data_file.hpp"
#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"
#include "support/enum_names.hpp"
#include "support/files.hpp"

namespace clbench {

// Replaces each ${EXPRESSION} by its value.
[[nodiscard]] std::string evaluate_text(const TextSpec& spec, const Scope& scope);
// The same for a ValueSpec that holds a string.
[[nodiscard]] std::string evaluate_text(const ValueSpec& spec, const Scope& scope);

// Returns the expression of `spec`, after replacing each ${EXPRESSION} in its text.
[[nodiscard]] Expression parse_value(const ValueSpec& spec, const Scope& scope);
[[nodiscard]] Number evaluate_number(const ValueSpec& spec, const Scope& scope);
[[nodiscard]] std::vector<Number> evaluate_numbers(const ValueListSpec& spec, const Scope& scope);
[[nodiscard]] uint64_t evaluate_unsigned(const ValueSpec& spec, const Scope& scope,
                                         uint64_t minimum, uint64_t maximum);
// Returns a finite value of 0 or more, and 0 if `spec` is absent.
[[nodiscard]] double evaluate_non_negative(const std::optional<ValueSpec>& spec,
                                           const Scope& scope);
// Returns one to three sizes, each at least `minimum`.
[[nodiscard]] Extent evaluate_extent(const ValueListSpec& spec, const Scope& scope,
                                     uint64_t minimum);

template <NamedEnum Enum>
[[nodiscard]] Enum evaluate_enumerator(const TextSpec& spec, const Scope& scope) {
  return spec.location.attach_to_errors(
      [&] { return parse_enumerator<Enum>(evaluate_text(spec, scope)); });
}

// A relative path starts at `directory`.
[[nodiscard]] Path evaluate_path(const TextSpec& spec, const Scope& scope, const Path& directory);
[[nodiscard]] DataFile evaluate_data_file(const DataFileSpec& spec, const Scope& scope,
                                          const Path& directory);

}  // namespace clbench
