#include "suite/argument_planner.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "data/number.hpp"
#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "plan/bind.hpp"
#include "plan/plan.hpp"
#include "plan/steps.hpp"
#include "suite/buffer_planner.hpp"
#include "suite/evaluation.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// A value in OpenCL C's memory layout.
struct EncodedField {
  std::vector<std::byte> bytes;
  size_t alignment = 1;
};

// A field with the values of several elements is an array.
EncodedField encode_field(const TypedValueSpec& spec, const Scope& scope) {
  const SourceLocation& location = spec.values.location;
  const std::vector<Number> values = evaluate_numbers(spec.values, scope);
  if (values.empty()) location.throw_error("the list is empty; give at least one value");
  const size_t stride = values.size() % spec.type.width == 0 ? spec.type.width : values.size();
  EncodedField field{.alignment = spec.type.get_byte_size()};
  for (auto first = values.begin(); first != values.end(); first += long(stride)) {
    const auto bytes = location.attach_to_errors(
        [&] { return encode_value(std::vector<Number>(first, first + long(stride)), spec.type); });
    field.bytes.insert(field.bytes.end(), bytes.begin(), bytes.end());
  }
  return field;
}

EncodedField encode_field(const StructSpec& spec, const Scope& scope) {
  EncodedField result;
  for (const StructFieldSpec& field_spec : spec.fields) {
    const EncodedField field =
        std::visit([&](const auto& form) { return encode_field(form, scope); }, field_spec.form);
    result.bytes.resize(round_up(result.bytes.size(), field.alignment));
    result.bytes.insert(result.bytes.end(), field.bytes.begin(), field.bytes.end());
    result.alignment = std::max(result.alignment, field.alignment);
  }
  result.bytes.resize(round_up(result.bytes.size(), result.alignment));
  return result;
}

class ArgumentPlanner {
 public:
  ArgumentPlanner(const Scope& scope, std::span<const Buffer> buffers)
      : scope_(scope), buffers_(buffers) {}

  Argument operator()(const NullArgumentSpec& /*spec*/) const { return NullArgument{}; }

  Argument operator()(const ValueSpec& spec) const {
    if (const auto index = find_named_buffer(spec)) return BufferArgument{*index};
    return NumberArgument{{evaluate_number(spec, scope_)}};
  }

  Argument operator()(const ValueListSpec& spec) const {
    return NumberArgument{evaluate_numbers(spec, scope_)};
  }

  Argument operator()(const TypedValueSpec& spec) const {
    return NumberArgument{evaluate_numbers(spec.values, scope_), spec.type};
  }

  Argument operator()(const SubBufferSpec& spec) const {
    const size_t index = resolve_buffer(spec.buffer, scope_, buffers_);
    const Buffer& buffer = buffers_[index];
    reject_image(buffer, spec.buffer.location);
    const size_t offset =
        spec.offset ? evaluate_unsigned(*spec.offset, scope_, 0, buffer.count - 1) : 0;
    if (!spec.count) return BufferArgument{index, BufferRange{offset, buffer.count - offset}};
    const size_t count = evaluate_unsigned(*spec.count, scope_, 1, max_buffer_elements);
    if (offset + count > buffer.count) {
      spec.count->location.throw_error("the sub-buffer ends at element {}, but '{}' has {}",
                                       offset + count, buffer.name, buffer.count);
    }
    return BufferArgument{index, BufferRange{offset, count}};
  }

  Argument operator()(const LocalMemorySpec& spec) const {
    return LocalArgument{evaluate_unsigned(spec.bytes, scope_, 1, max_buffer_elements)};
  }

  Argument operator()(const SamplerSpec& spec) const {
    SamplerArgument sampler{.normalized = spec.is_normalized};
    if (spec.filter) sampler.filter = evaluate_enumerator<SamplerFilter>(*spec.filter, scope_);
    if (!spec.addressing) return sampler;
    sampler.addressing = evaluate_enumerator<SamplerAddressing>(*spec.addressing, scope_);
    const bool repeats = sampler.addressing == SamplerAddressing::repeat ||
                         sampler.addressing == SamplerAddressing::mirrored_repeat;
    if (repeats && !sampler.normalized) {
      spec.addressing->location.throw_error(R"(this addressing mode needs "normalized": true)");
    }
    return sampler;
  }

  Argument operator()(const StructSpec& spec) const {
    return BytesArgument{encode_field(spec, scope_).bytes};
  }

 private:
  // Returns the index of the buffer that `spec` names, or nothing if `spec` is a numeric
  // expression.
  [[nodiscard]] std::optional<size_t> find_named_buffer(const ValueSpec& spec) const {
    if (std::holds_alternative<Number>(spec.value)) return std::nullopt;
    const std::string text = evaluate_text(spec, scope_);
    const bool is_parameter = scope_.names.contains(text);
    if (std::ranges::contains(buffers_, text, &Buffer::name)) {
      if (!is_parameter) return get_buffer_index(buffers_, text);
      spec.location.throw_error("'{}' names both a buffer and a parameter; rename one", text);
    }
    if (is_parameter || !is_identifier(text) || contains({"nan", "inf", "pi"}, text)) {
      return std::nullopt;
    }
    StringList known_names = get_buffer_names(buffers_);
    for (const auto& entry : scope_.names) known_names.push_back(entry.first);
    spec.location.throw_error("'{}' is not a buffer or a parameter; {}", truncate_text(text),
                              format_suggestion(text, known_names));
  }

  const Scope& scope_;
  std::span<const Buffer> buffers_;
};

}  // namespace

Argument plan_argument(const ArgumentSpec& spec, const Scope& scope,
                       std::span<const Buffer> buffers) {
  return std::visit(ArgumentPlanner(scope, buffers), spec);
}

}  // namespace clbench
