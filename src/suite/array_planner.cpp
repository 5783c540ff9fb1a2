#include "suite/array_planner.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "data/array.hpp"
#include "data/array_file.hpp"
#include "data/array_shape.hpp"
#include "data/comparator.hpp"
#include "data/data_file.hpp"
#include "data/lazy_array.hpp"
#include "data/number.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "expression/evaluator.hpp"
#include "plan/plan.hpp"
#include "suite/check_planner.hpp"
#include "suite/evaluation.hpp"
#include "suite/formula_array.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

void require_scalar_count(std::string_view subject, size_t size, const Buffer& buffer,
                          const SourceLocation& location) {
  if (size == buffer.get_scalar_count()) return;
  location.throw_error("{} has {}, but '{}' needs {} ({} of {})", subject,
                       format_count(size, "value"), buffer.name, buffer.get_scalar_count(),
                       buffer.count, buffer.type.get_name());
}

// Returns the indexes of the items that are not null.
std::vector<size_t> find_present_indexes(const ScalarListSpec& spec) {
  std::vector<size_t> indexes;
  for (size_t index = 0; index < spec.items.size(); ++index) {
    if (spec.items[index]) indexes.push_back(index);
  }
  return indexes;
}

Tolerance evaluate_tolerance(const ToleranceSpec& spec, const Scope& scope) {
  if (spec.ulp) return Tolerance::from_ulp(evaluate_non_negative(spec.ulp, scope));
  return {.rule = Tolerance::Rule::absolute_relative,
          .rel = evaluate_non_negative(spec.rel, scope),
          .abs = evaluate_non_negative(spec.abs, scope)};
}

std::string get_channel_order_name(const Buffer& buffer) {
  return buffer.image.empty() ? "" : get_name(buffer.image_format.channel_order);
}

// The components of a vector may be the last extent of `spec`, but are not one of the result.
Extent evaluate_saved_shape(const ValueListSpec& spec, const Scope& scope, const Buffer& buffer) {
  Extent shape = evaluate_extent(spec, scope, 1);
  const size_t size = multiply_extents(shape);
  if (size == buffer.count) return shape;
  if (size != buffer.get_scalar_count() || shape.back() != buffer.type.width) {
    spec.location.throw_error(R"(the "shape" {} has {}, but '{}' has {} of {})",
                              format_shape(shape), format_count(size, "element"), buffer.name,
                              buffer.count, buffer.type.get_name());
  }
  shape.pop_back();
  return shape;
}

}  // namespace

LazyArray ArrayPlanner::plan_initial_values(const InitSpec& spec, const Buffer& buffer) {
  return std::visit([&](const auto& form) { return plan_values(form, buffer); }, spec);
}

ExpectedOutputSpec ArrayPlanner::plan_expected_output(const ExpectSpec& spec,
                                                      const std::optional<ToleranceSpec>& tolerance,
                                                      const Buffer& buffer) {
  const std::optional<Tolerance> stated = tolerance.transform(
      [&](const ToleranceSpec& limits) { return evaluate_tolerance(limits, scope_); });
  return std::visit(
      [&]<class Form>(const Form& form) {
        if constexpr (std::is_same_v<Form, FormulaSpec>) {
          return plan_expected_formula(form.expression, scope_, buffer, plan_sample(form, buffer),
                                       stated, arithmetic_);
        } else if constexpr (std::is_same_v<Form, PredicateSpec>) {
          return ExpectedOutputSpec{.predicate =
                                        plan_predicate(form.expression, scope_, arithmetic_)};
        } else if constexpr (std::is_same_v<Form, AnyOrderSpec>) {
          return plan_any_order(form, scope_, buffer, plan_unordered_values(form, buffer), stated,
                                arithmetic_);
        } else {
          ExpectedOutputSpec expected = plan_expected(form, buffer);
          expected.tolerance = stated.value_or(Tolerance::get_default(buffer.type.scalar));
          return expected;
        }
      },
      spec);
}

SaveTarget ArrayPlanner::plan_save_target(const DataFileSpec& spec, const Buffer& buffer) const {
  SaveTarget target{.file = evaluate_data_file(spec, scope_, suite_.get_source().directory),
                    .row_length = buffer.row_length,
                    .channel_order = get_channel_order_name(buffer)};
  if (target.file.format == FileFormat::npz && !target.file.key) target.file.key = buffer.name;
  if (spec.shape) {
    target.shape = evaluate_saved_shape(*spec.shape, scope_, buffer);
    target.row_length = target.shape.size() > 1 ? target.shape.back() : 1;
  }
  spec.path.location.attach_to_errors([&] {
    if (!spec.shape) target.shape = get_default_shape(buffer, target.file.format);
    check_save_target(target, buffer.type);
  });
  return target;
}

Extent ArrayPlanner::get_default_shape(const Buffer& buffer, FileFormat format) const {
  if (!buffer.image.empty()) return {buffer.image.rbegin(), buffer.image.rend()};
  const auto picture = input_pictures_.find(buffer.name);
  if (picture == input_pictures_.end() || !is_picture_format(format)) return buffer.shape;
  Extent shape = read_stored_array_info(picture->second, buffer.name).value().shape;
  if (buffer.type.width > 1) shape.pop_back();
  return multiply_extents(shape) == buffer.count ? shape : buffer.shape;
}

std::optional<size_t> ArrayPlanner::find_element_count(const std::optional<InitSpec>& spec,
                                                       const Buffer& buffer) {
  if (!spec) return std::nullopt;
  return count_elements(std::get_if<ScalarListSpec>(&*spec), std::get_if<DataFileSpec>(&*spec),
                        buffer);
}

std::optional<size_t> ArrayPlanner::find_element_count(const std::optional<ExpectSpec>& spec,
                                                       const Buffer& buffer) {
  return count_elements(find_expected_form<ScalarListSpec>(spec),
                        find_expected_form<DataFileSpec>(spec), buffer);
}

std::optional<size_t> ArrayPlanner::count_elements(const ScalarListSpec* list,
                                                   const DataFileSpec* file, const Buffer& buffer) {
  const Type type = buffer.type;
  if (file) return load_file(*file, buffer).size / type.width;
  if (!list) return std::nullopt;
  if (list->items.empty() || list->items.size() % type.width != 0) {
    list->location.throw_error("the list has {}, but {} elements need a positive multiple of {}",
                               format_count(list->items.size(), "value"), type.get_name(),
                               type.width);
  }
  return list->items.size() / type.width;
}

LazyArray ArrayPlanner::load_file(const DataFileSpec& spec, const Buffer& buffer) {
  const DataFile file = evaluate_data_file(spec, scope_, suite_.get_source().directory);
  if (spec.shape) spec.path.location.throw_error(R"("shape" applies only to saving; remove it)");
  input_files_.push_back(file.path);
  if (is_picture_format(file.format)) input_pictures_.insert_or_assign(buffer.name, file);
  const BufferDescription description{
      .type = buffer.type,
      .name = buffer.name,
      .count = buffer.count > 0 ? std::optional(buffer.count) : std::nullopt,
      .image = buffer.image,
      .channel_order = get_channel_order_name(buffer)};
  return spec.path.location.attach_to_errors([&] {
    file.check_options(/*is_output=*/false);
    return suite_.get_data_files().get_array(file, description);
  });
}

LazyArray ArrayPlanner::plan_values(const ValueSpec& spec, const Buffer& buffer) const {
  return spec.location.attach_to_errors([&] {
    return make_constant_array(buffer.type.scalar, buffer.get_scalar_count(),
                               evaluate_number(spec, scope_));
  });
}

// Skips the null items.
LazyArray ArrayPlanner::plan_values(const ScalarListSpec& spec, const Buffer& buffer) const {
  require_scalar_count("this", spec.items.size(), buffer, spec.location);
  const Scalar scalar = buffer.type.scalar;
  Array values(scalar, find_present_indexes(spec).size());
  if (values.size() == 0) spec.location.throw_error("the list holds no numbers");
  std::byte* destination = values.data();
  for (const std::optional<ValueSpec>& item : spec.items) {
    if (!item) continue;
    item->location.attach_to_errors(
        [&] { store_scalar(evaluate_number(*item, scope_), scalar, destination); });
    destination += get_scalar_size(scalar);
  }
  return make_list_array(std::move(values));
}

LazyArray ArrayPlanner::plan_values(const DataFileSpec& spec, const Buffer& buffer) {
  LazyArray values = load_file(spec, buffer);
  require_scalar_count(evaluate_text(spec.path, scope_), values.size, buffer, spec.path.location);
  return values;
}

LazyArray ArrayPlanner::plan_values(const FormulaSpec& spec, const Buffer& buffer) const {
  return plan_initial_formula(spec.expression, scope_, buffer);
}

LazyArray ArrayPlanner::plan_values(const UniformSpec& spec, const Buffer& buffer) const {
  const Number low = evaluate_number(spec.low, scope_);
  const Number high = evaluate_number(spec.high, scope_);
  return spec.location.attach_to_errors([&] {
    return make_uniform_array({seed_, buffer.name}, buffer.type.scalar, buffer.get_scalar_count(),
                              low, high);
  });
}

LazyArray ArrayPlanner::plan_values(const NormalSpec& spec, const Buffer& buffer) const {
  const double mean = evaluate_number(spec.mean, scope_).to_double();
  const double deviation = evaluate_number(spec.deviation, scope_).to_double();
  return spec.location.attach_to_errors([&] {
    return make_normal_array({seed_, buffer.name}, buffer.type.scalar, buffer.get_scalar_count(),
                             mean, deviation);
  });
}

LazyArray ArrayPlanner::plan_values(const PermutationSpec& spec, const Buffer& buffer) const {
  return spec.location.attach_to_errors([&] {
    return make_permutation_array({seed_, buffer.name}, buffer.type.scalar,
                                  buffer.get_scalar_count(), buffer.get_scalar_count());
  });
}

LazyArray ArrayPlanner::plan_values(const GeneratorOutputSpec& spec, const Buffer& /*buffer*/) {
  spec.location.throw_error(R"(only a benchmark with a "source" can have a "generator")");
}

ExpectedOutputSpec ArrayPlanner::plan_expected(const ValueSpec& spec, const Buffer& buffer) const {
  return {.values = plan_values(spec, buffer)};
}

ExpectedOutputSpec ArrayPlanner::plan_expected(const ScalarListSpec& spec,
                                               const Buffer& buffer) const {
  ExpectedOutputSpec expected{.values = plan_values(spec, buffer)};
  const std::vector<size_t> present = find_present_indexes(spec);
  if (present.size() < spec.items.size()) {
    Array indexes(Scalar::u64, present.size());
    std::ranges::copy(present, indexes.as<uint64_t>().begin());
    expected.indexes = make_list_array(std::move(indexes));
  }
  return expected;
}

ExpectedOutputSpec ArrayPlanner::plan_expected(const DataFileSpec& spec, const Buffer& buffer) {
  return {.values = plan_values(spec, buffer)};
}

std::optional<LazyArray> ArrayPlanner::plan_sample(const FormulaSpec& spec,
                                                   const Buffer& buffer) const {
  const size_t scalar_count = buffer.get_scalar_count();
  const size_t sample_size =
      spec.sample_size ? evaluate_unsigned(*spec.sample_size, scope_, 1, UINT64_MAX) : scalar_count;
  if (sample_size >= scalar_count) return std::nullopt;
  return make_index_sample_array({seed_, "sample " + buffer.name}, sample_size, scalar_count);
}

ExpectedOutputSpec ArrayPlanner::plan_expected(const ReferenceOutputSpec& /*spec*/,
                                               const Buffer& /*buffer*/) {
  return {};
}

std::optional<LazyArray> ArrayPlanner::plan_unordered_values(const AnyOrderSpec& spec,
                                                             Buffer buffer) {
  const auto* list = std::get_if<ScalarListSpec>(&spec.values);
  const auto* file = std::get_if<DataFileSpec>(&spec.values);
  if (!list && !file) return std::nullopt;
  if (spec.count) {  // the values may be fewer than the buffer's
    buffer.count =
        std::min(buffer.count,
                 count_elements(list, file, {.name = buffer.name, .type = buffer.type}).value());
  }
  return list ? plan_values(*list, buffer) : plan_values(*file, buffer);
}

}  // namespace clbench
