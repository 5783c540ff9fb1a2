#include "suite/formula_array.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/error_model.hpp"
#include "expression/evaluator.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "plan/plan.hpp"
#include "suite/evaluation.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

struct LocatedFormula {
  Formula formula;
  SourceLocation location;  // only for errors, so not in the cache key

  [[nodiscard]] const std::string& get_cache_key() const { return formula.get_cache_key(); }
};

LocatedFormula bind_formula(const Expression& expression, const SourceLocation& location,
                            const Scope& scope, const FormulaOptions& options = {}) {
  return {location.attach_to_errors([&] { return Formula(expression, scope, options); }), location};
}

// Calls store(position, result) for `count` positions. If `is_sampled`, the last of `inputs` holds
// the index of each.
template <class Store>
void for_each_formula_result(size_t count, const ArrayList& inputs, const LocatedFormula& source,
                             bool is_sampled, Store store) {
  const auto indexes = is_sampled ? inputs.back()->as<uint64_t>() : std::span<const uint64_t>();
  const auto store_block = [&](size_t position, std::span<const FormulaResult> results) {
    try {
      for (const FormulaResult& result : results) {
        store(position, result);
        ++position;
      }
    } catch (const InputError& error) {
      throw_input_error("at i = {}: {}", is_sampled ? indexes[position] : position, error.what());
    }
  };
  const auto evaluate_chunk = [&](size_t begin, size_t end) {
    source.formula.evaluate_range(begin, end, indexes, inputs, store_block);
  };
  source.location.attach_to_errors(
      [&] { parallel_for(count, evaluate_chunk, get_formula_chunk_size(count)); });
}

// What becomes of a finite value that is too large for a floating-point type.
enum class RealOverflow : uint8_t { error, infinity };

template <class T>
T convert_result(Number value, RealOverflow overflow) {
  if constexpr (is_real<T>) {
    if (overflow == RealOverflow::infinity) return T(value.to_double());
  }
  return value.as<T>();
}

void generate_formula_values(Array& out, const ArrayList& inputs, const LocatedFormula& source,
                             RealOverflow overflow, bool is_sampled) {
  visit_scalar_type(out.scalar(), [&]<class T>(T) {
    const std::span<T> values = out.as<T>();
    for_each_formula_result(out.size(), inputs, source, is_sampled,
                            [&](size_t position, const FormulaResult& result) {
                              values[position] = convert_result<T>(result.value, overflow);
                            });
  });
}

void generate_selection(Array& out, const ArrayList& inputs, const LocatedFormula& source,
                        size_t width) {
  std::vector<uint8_t> flags(out.size() * width);
  for_each_formula_result(flags.size(), inputs, source, false,
                          [&](size_t position, const FormulaResult& result) {
                            flags[position] = is_true(result.value) ? 1 : 0;
                          });
  const std::span<uint8_t> selection = out.as<uint8_t>();
  for (size_t index = 0; index < flags.size(); ++index) {
    if (flags[index] != flags[index - index % width]) {
      source.location.throw_error(
          R"("where" differs between i = {} and i = {}, which are components of one element)",
          index - index % width, index);
    }
    selection[index / width] = flags[index];
  }
}

Scalar get_bound_scalar(Scalar scalar) {
  return get_scalar_size(scalar) == 8 ? Scalar::f64 : Scalar::f32;
}

size_t get_bounded_value_size(Scalar scalar) {
  return get_scalar_size(get_bound_scalar(scalar)) + get_scalar_size(scalar);
}

// Only an infinite bound may become infinity, which accepts any value.
float narrow_bound(double bound) {
  return float(std::isinf(bound) ? bound
                                 : std::min<double>(bound, std::numeric_limits<float>::max()));
}

// One evaluation gives both results, so `out` holds the bytes of all bounds, then of all values.
void generate_bounded_values(Array& out, const ArrayList& inputs, const LocatedFormula& source,
                             Scalar scalar, bool is_sampled) {
  const size_t count = out.size() / get_bounded_value_size(scalar);
  visit_scalar_type(scalar, [&]<class T>(T) {
    const std::span<T> values = out.as<T>().last(count);
    const std::span<double> double_bounds = out.as<double>();
    const std::span<float> float_bounds = out.as<float>();
    const bool has_double_bounds = get_bound_scalar(scalar) == Scalar::f64;
    for_each_formula_result(
        count, inputs, source, is_sampled, [&](size_t position, const FormulaResult& result) {
          values[position] = convert_result<T>(result.value, RealOverflow::infinity);
          if (has_double_bounds) {
            double_bounds[position] = result.error_bound;
          } else {
            float_bounds[position] = narrow_bound(result.error_bound);
          }
        });
  });
}

LazyArray mark_as_formula(LazyArray array) {
  array.is_formula = true;
  return array;
}

LazyArray make_byte_slice(const LazyArray& bytes, size_t offset, Scalar scalar, size_t size) {
  const auto copy = [](Array& out, const ArrayList& inputs, size_t first) {
    parallel_copy(out.data(), inputs[0]->data() + first, out.get_byte_size());
  };
  return make_lazy_array("byte slice", scalar, size, {bytes}, copy, offset);
}

std::vector<LazyArray> get_generator_inputs(const LocatedFormula& source,
                                            const std::optional<LazyArray>& indexes) {
  std::vector<LazyArray> inputs = source.formula.get_inputs();
  if (indexes) inputs.push_back(*indexes);
  return inputs;
}

LazyArray make_formula_array(const LocatedFormula& source, Scalar scalar, size_t size,
                             RealOverflow overflow, const std::optional<LazyArray>& indexes) {
  return mark_as_formula(make_lazy_array(
      "formula", scalar, size, get_generator_inputs(source, indexes), generate_formula_values,
      source, is_floating(scalar) ? overflow : RealOverflow::error, indexes.has_value()));
}

struct BoundedArrays {
  LazyArray values;
  LazyArray bounds;
};

BoundedArrays make_bounded_arrays(const LocatedFormula& source, Scalar scalar, size_t size,
                                  const std::optional<LazyArray>& indexes) {
  const LazyArray bytes = mark_as_formula(
      make_lazy_array("bounded formula", Scalar::u8, size * get_bounded_value_size(scalar),
                      get_generator_inputs(source, indexes), generate_bounded_values, source,
                      scalar, indexes.has_value()));
  LazyArray bounds = make_byte_slice(bytes, 0, get_bound_scalar(scalar), size);
  return {make_byte_slice(bytes, bounds.get_byte_size(), scalar, size), std::move(bounds)};
}

// Returns the type in which a kernel computes `formula`, or nothing for integer arithmetic.
std::optional<Scalar> find_arithmetic_scalar(const Formula& formula, Scalar output) {
  if (is_floating(output)) return output == Scalar::f64 ? Scalar::f64 : Scalar::f32;
  const auto has_input = [&](Scalar scalar) {
    return std::ranges::contains(formula.get_inputs(), scalar, &LazyArray::scalar);
  };
  if (has_input(Scalar::f32) || has_input(Scalar::f16)) return Scalar::f32;
  return has_input(Scalar::f64) ? std::optional(Scalar::f64) : std::nullopt;
}

// `is_bounded` is true if `source` has an error model.
ExpectedOutputSpec make_expected_output(const LocatedFormula& source, bool is_bounded,
                                        Scalar scalar, size_t scalar_count,
                                        const Tolerance& tolerance,
                                        const std::optional<LazyArray>& indexes) {
  const size_t size = indexes ? indexes->size : scalar_count;
  ExpectedOutputSpec expected{
      .tolerance = tolerance, .indexes = indexes, .is_sampled = indexes.has_value()};
  if (is_bounded) {
    BoundedArrays arrays = make_bounded_arrays(source, scalar, size, indexes);
    expected.values = std::move(arrays.values);
    expected.absolute_error_bounds = std::move(arrays.bounds);
  } else {
    // An expected value overflows as the kernel's result does.
    expected.values = make_formula_array(source, scalar, size, RealOverflow::infinity, indexes);
  }
  expected.make_sample = [=](const LazyArray& other_indexes) {
    return make_expected_output(source, is_bounded, scalar, scalar_count, tolerance, other_indexes);
  };
  return expected;
}

}  // namespace

LazyArray plan_initial_formula(const ValueSpec& spec, const Scope& scope, const Buffer& buffer) {
  return make_formula_array(bind_formula(parse_value(spec, scope), spec.location, scope),
                            buffer.type.scalar, buffer.get_scalar_count(), RealOverflow::error,
                            std::nullopt);
}

ExpectedOutputSpec plan_expected_formula(const ValueSpec& spec, const Scope& scope,
                                         const Buffer& buffer,
                                         const std::optional<LazyArray>& indexes,
                                         const std::optional<Tolerance>& tolerance,
                                         const KernelArithmetic& arithmetic,
                                         const std::optional<ValueSpec>& where) {
  const Scalar scalar = buffer.type.scalar;
  Expression expression = parse_value(spec, scope);
  FormulaOptions options{.rounded_arguments = arithmetic.rounded_arguments};
  const std::optional<Scalar> precision = find_arithmetic_scalar(
      bind_formula(expression, spec.location, scope, options).formula, scalar);
  if (precision && (!tolerance || arithmetic.may_flush(*precision))) {
    options.error_model = ErrorModel({.output = scalar,
                                      .arithmetic = *precision,
                                      .includes_rounding = !tolerance,
                                      .may_flush = arithmetic.may_flush(*precision)});
  }
  const auto plan = [&](const Scope& formula_scope) {
    const Tolerance default_tolerance{.rule = precision ? Tolerance::Rule::formula
                                                        : Tolerance::Rule::exact};
    return make_expected_output(bind_formula(expression, spec.location, formula_scope, options),
                                options.error_model.has_value(), scalar, buffer.get_scalar_count(),
                                tolerance.value_or(default_tolerance), indexes);
  };
  if (where) {
    // As an element of an array, the condition has no rounding error that would widen the bounds.
    const std::string name = "#selection";
    Scope selecting_scope = scope;
    selecting_scope.get_initial_values = [&](const std::string& buffer_name) {
      return buffer_name == name ? plan_selection(*where, scope, buffer, arithmetic)
                                 : scope.get_initial_values(buffer_name);
    };
    const Expression condition = make_node(
        {.kind = Node::Kind::element,
         .name = name,
         .operands = {parse_expression(fmt::format("floor_div(i, {})", buffer.type.width))}});
    expression = make_node(
        {.kind = Node::Kind::conditional, .operands = {condition, expression, make_constant(0)}});
    return plan(selecting_scope);
  }
  return plan(scope);
}

LazyArray plan_selection(const ValueSpec& where, const Scope& scope, const Buffer& buffer,
                         const KernelArithmetic& arithmetic) {
  const LocatedFormula source = bind_formula(parse_value(where, scope), where.location, scope,
                                             {.rounded_arguments = arithmetic.rounded_arguments});
  return mark_as_formula(make_lazy_array("selection", Scalar::u8, buffer.count,
                                         source.formula.get_inputs(), generate_selection, source,
                                         size_t{buffer.type.width}));
}

size_t get_formula_chunk_size(size_t count) {
  // Small chunks, because one value can be a long sum; but not below 16 lanes where that is
  // possible.
  return std::clamp<size_t>(std::max(count / 64, std::min<size_t>(count / 4, 16)), 1, 16384);
}

}  // namespace clbench
