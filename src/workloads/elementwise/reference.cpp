#include "workloads/elementwise/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/comparator.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "support/parallel.hpp"
#include "workloads/elementwise/flush_to_zero.hpp"
#include "workloads/elementwise/op.hpp"

namespace clbench {
namespace {

constexpr size_t reference_chunk_size = 4096;

Type replace_scalar(Type type, Scalar scalar) { return {scalar, type.width, type.is_complex}; }

// An inexact op is computed in a wider type, from widened operands.
void generate_op_reference(Array& out, const ArrayList& inputs, const Op& op, Type type,
                           Type wide) {
  const bool widens = wide != type;
  const Type result = op.get_result_type(wide);
  const auto process_chunk = [&](size_t begin, size_t end) {
    Operands in{};
    std::vector<Array> copies;
    for (size_t k = 0; k < inputs.size(); ++k) {
      in.at(k) = inputs[k]->data() + begin * type.get_byte_size();
      if (!widens) continue;
      Array& copy = copies.emplace_back(wide.scalar, (end - begin) * type.width);
      convert_elements(type, std::exchange(in.at(k), copy.data()), wide, copy.data(), end - begin);
    }
    op.apply(wide, in, out.data() + begin * result.get_byte_size(), end - begin);
  };
  parallel_for(inputs[0]->size() / type.width, process_chunk, reference_chunk_size);
}

LazyArray make_op_reference(const Op& op, Type type, bool widens,
                            const std::vector<LazyArray>& operands) {
  const Type wide = widens ? replace_scalar(type, get_reference_scalar(type.scalar)) : type;
  const Type result = op.get_result_type(wide);
  return make_lazy_array("elementwise op", result.scalar,
                         operands[0].size / type.width * result.width, operands,
                         generate_op_reference, op, type, wide);
}

// `inputs` are the operands, followed by the reference result.
void generate_dont_care_masks(Array& out, const ArrayList& inputs, const Op& op) {
  const auto get_element = [](const Array& array, size_t i) {
    return ComplexDouble(array.at(2 * i).to_double(), array.at(2 * i + 1).to_double());
  };
  parallel_for_each(out.size() / 2, [&](size_t i) {
    std::array<ComplexDouble, 3> in{};
    for (size_t k = 0; k + 1 < inputs.size(); ++k) in.at(k) = get_element(*inputs[k], i);
    const ComplexDouble result = get_element(*inputs.back(), i);
    for (const size_t component : {0, 1})
      out.as<DontCareMask>()[2 * i + component] = op.options.dont_care_rule(in, result, component);
  });
}

LazyArray make_dont_care_masks(const Op& op, const LazyArray& values,
                               std::vector<LazyArray> operands) {
  operands.push_back(values);
  return make_lazy_array("don't-care masks", Scalar::u8, values.size, operands,
                         generate_dont_care_masks, op);
}

BuiltinLimits get_builtin_limits(bool is_double, bool is_embedded_profile) {
  if (is_embedded_profile)
    return {.is_double = is_double, .divide = 3, .sqrt = 4, .exp = 4, .log = 4, .log1p = 4};
  return {.is_double = is_double,
          .divide = is_double ? 0.5 : 2.5,
          .sqrt = is_double ? 0.5 : 3,
          .exp = 3,
          .log = 3,
          .log1p = 2};
}

double get_ulp_limit(const OpOptions& options, Type type, const DeviceInfo& device,
                     bool is_gpu_form) {
  const bool is_double = type.scalar == Scalar::f64;
  double ulp = is_double ? options.double_ulp.value_or(options.ulp) : options.ulp;
  if (device.is_embedded_profile) ulp = std::max(ulp, options.embedded_ulp);
  if (!options.derive_ulp || (!is_gpu_form && !device.is_embedded_profile)) return ulp;
  return std::max(
      ulp,
      std::ceil(options.derive_ulp(get_builtin_limits(is_double, device.is_embedded_profile))));
}

}  // namespace

ExpectedOutputSpec make_expected_op_output(const Op& op, Type type,
                                           const std::vector<LazyArray>& operands,
                                           const DeviceInfo& device, bool is_gpu_form) {
  const OpOptions& options = op.options;
  const double ulp = get_ulp_limit(options, type, device, is_gpu_form);
  ExpectedOutputSpec expected{make_op_reference(op, type, ulp > 0, operands),
                              ulp > 0 ? Tolerance::from_ulp(ulp) : Tolerance()};
  // In the embedded profile, a zero from a float addition or multiplication may always be +0.
  const bool may_lose_zero_sign = device.is_embedded_profile && type.scalar == Scalar::f32;
  expected.tolerance.signed_zeros =
      is_floating(expected.values->scalar) && !options.ignores_zero_sign && !may_lose_zero_sign;
  expected.tolerance.of_larger_component =
      ulp > 0 && op.get_result_type(type).is_complex && !options.is_componentwise;
  if (options.dont_care_rule)
    expected.dont_care_masks = make_dont_care_masks(op, *expected.values, operands);
  if (!device.float_subnormals) allow_flush_to_zero(op, type, operands, expected);
  return expected;
}

Baseline make_op_baseline(const Op& op, Type type, const std::vector<LazyArray>& operands) {
  const Type result = op.get_result_type(type);
  const size_t count = operands[0].size / type.width;
  return {fmt::format("C++ loop of {} on {}", op.name, type.get_name()), operands,
          [=](const ArrayList& inputs) {
            Operands in{};
            for (size_t k = 0; k < inputs.size(); ++k) in.at(k) = inputs[k]->data();
            return [=, out = make_prefaulted_array(result.scalar, count * result.width)] {
              op.apply(type, in, out->data(), count);
            };
          }};
}

}  // namespace clbench
