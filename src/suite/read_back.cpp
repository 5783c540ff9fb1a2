#include "suite/read_back.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/buffer_planner.hpp"
#include "suite/evaluation.hpp"
#include "suite/spec.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Calls a function for each value of a step, with a placeholder that is valid in its position.
class StepValueVisitor {
 public:
  using Visit = std::function<void(ValueSpec& value, size_t placeholder)>;
  explicit StepValueVisitor(Visit visit) : visit_(std::move(visit)) {}

  void operator()(LaunchSpec& launch) const {
    visit_values(launch.global, 1);
    if (launch.local) visit_values(*launch.local, 1);
    if (launch.offset) visit_values(*launch.offset, 0);
    for (NamedSpec<ArgumentSpec>& argument : launch.arguments) std::visit(*this, argument.spec);
  }
  void operator()(FillSpec& fill) const { visit_(fill.value, 0); }
  void operator()(CopySpec& /*copy*/) const {}
  // With two iterations, the preview shows whether the body can vary.
  void operator()(LoopSpec& loop) const { visit_(loop.iteration_count, 2); }

  void operator()(NullArgumentSpec& /*argument*/) const {}
  void operator()(SamplerSpec& /*argument*/) const {}
  void operator()(ValueSpec& value) const { visit_(value, 0); }
  void operator()(ValueListSpec& vector) const { visit_values(vector, 0); }
  void operator()(TypedValueSpec& value) const { visit_values(value.values, 0); }
  void operator()(LocalMemorySpec& local) const { visit_(local.bytes, max_buffer_elements); }
  void operator()(SubBufferSpec& range) const {
    if (range.offset) visit_(*range.offset, 0);
    if (range.count) visit_(*range.count, 1);
  }
  void operator()(StructSpec& spec) const {
    for (StructFieldSpec& field : spec.fields) std::visit(*this, field.form);
  }

 private:
  void visit_values(ValueListSpec& list, size_t placeholder) const {
    for (ValueSpec& item : list.items) visit_(item, placeholder);
  }

  Visit visit_;
};

}  // namespace

bool reads_buffers(const ValueSpec& spec, const Scope& scope, std::span<const Buffer> buffers) {
  if (std::holds_alternative<Number>(spec.value)) return false;
  // Any other word is the name of a buffer, or a mistake that the step's planner describes.
  if (const std::string text = evaluate_text(spec, scope);
      is_identifier(text) &&
      (!scope.names.contains(text) || std::ranges::contains(buffers, text, &Buffer::name)))
    return false;
  return spec.location.attach_to_errors([&] {
    const ScalarExpression expression(parse_value(spec, scope), scope);
    for (const std::string& name : expression.get_read_buffers())
      reject_image(buffers[get_buffer_index(buffers, name)], spec.location);
    return expression.has_read_backs();
  });
}

std::optional<StepSpec> insert_placeholders(const StepSpec& step, const Scope& scope,
                                            std::span<const Buffer> buffers) {
  StepSpec result = step;
  bool has_read_back = false;
  std::visit(StepValueVisitor([&](ValueSpec& value, size_t placeholder) {
               if (!reads_buffers(value, scope, buffers)) return;
               value.value = Number(placeholder);
               has_read_back = true;
             }),
             result.form);
  return has_read_back ? std::optional(std::move(result)) : std::nullopt;
}

std::optional<StepSpec> insert_read_values(const StepSpec& step, Scope scope,
                                           std::span<const Buffer> buffers,
                                           const BufferReader& read) {
  scope.read_element = [&](const std::string& name, size_t scalar_index) {
    const size_t buffer_index = get_buffer_index(buffers, name);
    if (const size_t size = buffers[buffer_index].get_scalar_count(); scalar_index >= size) {
      throw_input_error("the index {} is outside '{}', which has {}", scalar_index, name,
                        format_count(size, "value"));
    }
    return read(buffer_index, scalar_index);
  };
  if (step.condition && !is_true(evaluate_number(*step.condition, scope))) return std::nullopt;
  StepSpec result = step;
  const auto read_value = [&](ValueSpec& value, size_t /*placeholder*/ = 0) {
    if (!reads_buffers(value, scope, buffers)) return false;
    value.value = evaluate_number(value, scope);
    return true;
  };
  if (auto* launch = std::get_if<LaunchSpec>(&result.form)) {
    for (ValueSpec& size : launch->global.items) {
      if (read_value(size) && std::get<Number>(size.value).to_double() == 0) return std::nullopt;
    }
  }
  std::visit(StepValueVisitor(read_value), result.form);
  return result;
}

}  // namespace clbench
