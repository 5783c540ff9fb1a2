// The ops of a type, and the conversions between all types.
#include "workloads/elementwise/op.hpp"

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/type.hpp"
#include "support/text.hpp"
#include "workloads/kernels.hpp"

namespace clbench {
namespace {

// A real becomes an integer by truncation and saturation, and NaN becomes 0. Integers wrap.
template <class To, class From>
To convert_value(From value) {
  if constexpr (is_real<From> && !is_real<To>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= From(Limits::min())) return Limits::min();
    if (value >= From(Limits::max())) return Limits::max();
  }
  return To(value);
}

std::string make_conversion_expression(Type from, Type to) {
  const std::string scalar = get_name(to.scalar);
  const auto convert = [&](const std::string& value) {
    if (is_floating(from.scalar) && !is_floating(to.scalar)) {
      return fmt::format("CONCAT(CONCAT(convert_, LANES({0})), _sat)({1} == {1} ? {1} : R(0))",
                         scalar, value);
    }
    return fmt::format("CONVERT({}, {})", scalar, value);
  };
  std::string first = convert(from.is_complex ? "a.re" : "a");
  if (!to.is_complex) return first;
  return fmt::format("{}, {}", first, from.is_complex ? convert("a.im") : "(LANES(OUT))0");
}

}  // namespace

StringList get_element_type_names() {
  StringList names = get_number_type_names();
  names.insert(names.end(), {"cfloat", "cdouble"});
  return names;
}

Type Op::get_result_type(Type operand) const {
  switch (result) {
    case Result::same: return operand;
    case Result::flag: return {Scalar::u8};
    case Result::component: return {operand.scalar};
    case Result::conversion: return target;
  }
  std::unreachable();
}

void Op::apply(Type type, const Operands& in, void* out, size_t count) const {
  if (get_host_loop) return get_host_loop(type.scalar)(in, out, count);
  convert_elements(type, in[0], target, out, count);
}

std::vector<Op> get_ops(Type type) {
  const auto& scalar_ops = is_floating(type.scalar) ? get_real_ops() : get_integer_ops();
  std::vector<Op> ops = type.is_complex ? get_complex_ops() : scalar_ops;
  for (const std::string& name : get_element_type_names()) {
    const Type target = Type::parse(name);
    ops.push_back({.name = "convert_" + name,
                   .expression = make_conversion_expression(type, target),
                   .options = {.a = is_floating(type.scalar) ? std::optional(Range{-300, 300})
                                                             : std::nullopt},
                   .result = Op::Result::conversion,
                   .target = target});
  }
  return ops;
}

void convert_elements(Type from, const void* in, Type to, void* out, size_t count) {
  visit_scalar_type(from.scalar, [&]<class From>(From) {
    visit_scalar_type(to.scalar, [&]<class To>(To) {
      if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>) {
        const auto* values = static_cast<const From*>(in);
        auto* results = static_cast<To*>(out);
        if (from.width == to.width) {
          std::transform(values, values + count * to.width, results, convert_value<To, From>);
          return;
        }
        for (size_t i = 0; i < count; ++i) {
          results[i * to.width] = convert_value<To>(values[i * from.width]);
          if (to.is_complex) results[2 * i + 1] = 0;
        }
      }
    });
  });
}

}  // namespace clbench
