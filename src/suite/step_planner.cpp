#include "suite/step_planner.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "data/type.hpp"
#include "expression/evaluator.hpp"
#include "expression/functions.hpp"
#include "expression/parser.hpp"
#include "plan/bind.hpp"
#include "plan/execution_plan.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/argument_planner.hpp"
#include "suite/buffer_planner.hpp"
#include "suite/evaluation.hpp"
#include "suite/read_back.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool have_same_layout(const Buffer& first, const Buffer& second) {
  return first.type == second.type && first.count == second.count && first.image == second.image &&
         first.image_format == second.image_format;
}

class StepPlanner {
 public:
  StepPlanner(const Scope& scope, const SharedBuffers& buffers)
      : scope_(scope), buffers_(buffers) {}

  Step operator()(const LaunchSpec& spec) const {
    Launch launch{.kernel = evaluate_text(spec.kernel, scope_),
                  .global = evaluate_extent(spec.global, scope_, 1),
                  .location = spec.location.to_string()};
    const auto evaluate_matching_extent = [&](const ValueListSpec& sizes, std::string_view key,
                                              uint64_t minimum) {
      Extent extent = evaluate_extent(sizes, scope_, minimum);
      if (extent.size() != launch.global.size()) {
        sizes.location.throw_error(R"("{}" has {}, but "global" has {})", key,
                                   format_count(extent.size(), "dimension"), launch.global.size());
      }
      return extent;
    };
    if (spec.local) launch.local = evaluate_matching_extent(*spec.local, "local", 1);
    if (spec.offset) launch.offset = evaluate_matching_extent(*spec.offset, "offset", 0);
    for (const NamedSpec<ArgumentSpec>& argument : spec.arguments) {
      launch.args.push_back(plan_argument(argument.spec, scope_, *buffers_));
      if (spec.has_argument_names) launch.arg_names.push_back(argument.name);
    }
    return launch;
  }

  Step operator()(const FillSpec& spec) const {
    const Fill fill{resolve_writable_buffer(spec.buffer), evaluate_number(spec.value, scope_)};
    reject_image((*buffers_)[fill.buffer_index], spec.buffer.location);
    const Type scalar_type{(*buffers_)[fill.buffer_index].type.scalar};
    // Rejects a value that the buffer's type cannot hold.
    spec.value.location.attach_to_errors(
        [&] { return encode_value(std::vector{fill.value}, scalar_type); });
    return fill;
  }

  Step operator()(const CopySpec& spec) const {
    const Transfer copy{resolve_buffer(spec.source, scope_, *buffers_),
                        resolve_writable_buffer(spec.destination)};
    const Buffer& source = (*buffers_)[copy.source_index];
    const Buffer& destination = (*buffers_)[copy.destination_index];
    const SourceLocation& location = spec.destination.location;
    if (&source == &destination) location.throw_error("'{}' is also the source", source.name);
    if (source.type.scalar != destination.type.scalar ||
        source.get_scalar_count() != destination.get_scalar_count() ||
        source.get_byte_size() != destination.get_byte_size()) {
      location.throw_error(
          "'{}' has {} of {}, but '{}' has {} of {}; a copy needs the same scalar type and size",
          source.name, source.count, source.type.get_name(), destination.name, destination.count,
          destination.type.get_name());
    }
    if (!source.image.empty() && !destination.image.empty() &&
        !have_same_layout(source, destination)) {
      location.throw_error("the images '{}' and '{}' need the same extents and format", source.name,
                           destination.name);
    }
    return copy;
  }

  Step operator()(const LoopSpec& spec) const {
    const std::string variable = spec.variable ? spec.variable->text : "";
    if (spec.variable && (!is_identifier(variable) || scope_.names.contains(variable))) {
      spec.variable->location.throw_error(
          "'{}' is already defined or is not a valid name; choose another loop variable",
          truncate_text(variable));
    }
    Loop loop{
        .iteration_count = evaluate_unsigned(spec.iteration_count, scope_, 0, max_buffer_elements),
        .body_varies = spec.variable.has_value()};
    loop.make_body = [body = spec.body, scope = scope_, buffers = buffers_,
                      variable](size_t iteration) {
      Scope body_scope = scope;
      if (!variable.empty()) body_scope.names[variable] = make_constant(iteration);
      return plan_steps(*body, body_scope, buffers);
    };
    for (const SwapSpec& swap : spec.swaps) loop.swaps.push_back(plan_swap(swap));
    if (spec.until_zero) {
      loop.until_zero = resolve_buffer(*spec.until_zero, scope_, *buffers_);
      reject_image((*buffers_)[*loop.until_zero], spec.until_zero->location);
    }
    // Reports the body's errors before anything runs.
    if (loop.iteration_count > 0) loop.make_body(0);
    return loop;
  }

 private:
  [[nodiscard]] size_t resolve_writable_buffer(const TextSpec& name) const {
    const size_t index = resolve_buffer(name, scope_, *buffers_);
    if (const Buffer& buffer = (*buffers_)[index]; buffer.access == Access::read) {
      name.location.throw_error(R"(this step modifies '{}', but its "access" is "read")",
                                buffer.name);
    }
    return index;
  }

  [[nodiscard]] std::pair<size_t, size_t> plan_swap(const SwapSpec& spec) const {
    const std::pair indexes{resolve_writable_buffer(spec.first),
                            resolve_writable_buffer(spec.second)};
    const Buffer& first = (*buffers_)[indexes.first];
    const Buffer& second = (*buffers_)[indexes.second];
    if (!have_same_layout(first, second)) {
      spec.location.throw_error("'{}' and '{}' need the same type and size to be swapped",
                                first.name, second.name);
    }
    return indexes;
  }

  const Scope& scope_;
  const SharedBuffers& buffers_;
};

Step plan_step(const StepSpec& spec, const Scope& scope, const SharedBuffers& buffers) {
  const bool reads_condition = spec.condition && reads_buffers(*spec.condition, scope, *buffers);
  if (spec.condition && !reads_condition && !is_true(evaluate_number(*spec.condition, scope)))
    return Loop();  // it has no iterations
  const std::optional<StepSpec> preview_spec = insert_placeholders(spec, scope, *buffers);
  Step step = std::visit(StepPlanner(scope, buffers), (preview_spec ? *preview_spec : spec).form);
  if (!preview_spec && !reads_condition) return step;
  const auto make_steps = [spec, scope, buffers](const BufferReader& read) {
    const std::optional<StepSpec> resolved = insert_read_values(spec, scope, *buffers, read);
    return resolved ? Steps{std::visit(StepPlanner(scope, buffers), resolved->form)} : Steps();
  };
  return DeferredStep{make_steps, {std::move(step)}};
}

}  // namespace

Steps plan_steps(const StepListSpec& spec, const Scope& scope, const SharedBuffers& buffers) {
  if (spec.items.empty()) spec.location.throw_error("the list is empty; give at least one step");
  Steps steps;
  for (const StepSpec& step : spec.items) steps.push_back(plan_step(step, scope, buffers));
  return steps;
}

}  // namespace clbench
