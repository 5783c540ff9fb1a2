#include "suite/check_planner.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "data/comparator.hpp"
#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "expression/evaluator.hpp"
#include "expression/functions.hpp"
#include "expression/tree_evaluator.hpp"
#include "plan/plan.hpp"
#include "suite/evaluation.hpp"
#include "suite/formula_array.hpp"
#include "suite/spec.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

std::vector<uint8_t> evaluate_predicate(const Formula& formula, const ArrayList& arrays,
                                        size_t count) {
  std::vector<uint8_t> holds(count);
  const auto store = [&](size_t index, std::span<const FormulaResult> results) {
    for (const FormulaResult& result : results)
      holds[index++] = is_true(result.value) && !std::isnan(result.value.to_double()) ? 1 : 0;
  };
  parallel_for(
      count,
      [&](size_t begin, size_t end) { formula.evaluate_range(begin, end, {}, arrays, store); },
      get_formula_chunk_size(count));
  return holds;
}

// "count" is the name of a buffer, or an expression.
void plan_element_count(const ValueSpec& spec, const Scope& scope, size_t max_count,
                        AnyOrder& any_order) {
  if (std::holds_alternative<std::string>(spec.value)) {
    const std::string name = evaluate_text(spec, scope);
    if (scope.buffer_scalars.contains(name)) {
      any_order.count_buffer = name;
      return;
    }
  }
  any_order.count = evaluate_unsigned(spec, scope, 1, max_count);
}

}  // namespace

Predicate plan_predicate(const ValueSpec& spec, const Scope& scope,
                         const KernelArithmetic& arithmetic) {
  const Formula formula = spec.location.attach_to_errors([&] {
    return Formula(parse_value(spec, scope), scope,
                   {.rounded_arguments = arithmetic.rounded_arguments, .allows_outputs = true});
  });
  if (formula.get_outputs().empty()) {
    spec.location.throw_error(
        "the predicate reads no output; y[i] is a value before the run, and output(y, i) one after "
        "it");
  }
  return {
      .cache_key = formula.get_cache_key(),
      .inputs = formula.get_inputs(),
      .outputs = formula.get_outputs(),
      .evaluate = [formula](const ArrayList& arrays,
                            size_t count) { return evaluate_predicate(formula, arrays, count); },
      .visit_reads =
          [formula](const ArrayList& arrays, size_t count, const ReadObserver& observer) {
            parallel_for_each(
                count, [&](size_t index) { formula.evaluate_at(index, arrays, &observer); },
                get_formula_chunk_size(count));
          }};
}

ExpectedOutputSpec plan_any_order(const AnyOrderSpec& spec, const Scope& scope,
                                  const Buffer& buffer, const std::optional<LazyArray>& values,
                                  const std::optional<Tolerance>& tolerance,
                                  const KernelArithmetic& arithmetic) {
  ExpectedOutputSpec expected{
      .values = values,
      .tolerance = tolerance.value_or(Tolerance::get_default(buffer.type.scalar))};
  AnyOrder any_order;
  if (const auto* formula = std::get_if<FormulaSpec>(&spec.values)) {
    expected = plan_expected_formula(formula->expression, scope, buffer, std::nullopt, tolerance,
                                     arithmetic, spec.where);
    if (spec.where) any_order.selection = plan_selection(*spec.where, scope, buffer, arithmetic);
  }
  if (spec.count)
    plan_element_count(*spec.count, scope, values ? values->size / buffer.type.width : buffer.count,
                       any_order);
  expected.any_order = any_order;
  if (spec.predicate) expected.predicate = plan_predicate(*spec.predicate, scope, arithmetic);
  return expected;
}

}  // namespace clbench
