#include "suite/buffer_planner.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "data/kernel_arithmetic.hpp"
#include "data/lazy_array.hpp"
#include "data/type.hpp"
#include "expression/evaluator.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "suite/array_planner.hpp"
#include "suite/evaluation.hpp"
#include "suite/host_planner.hpp"
#include "suite/source_location.hpp"
#include "suite/spec.hpp"
#include "suite/suite.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Evaluates each buffer's count and initial values on first use, which resolves the dependencies
// between buffers.
class BufferPlanner {
 public:
  BufferPlanner(const BenchmarkSpec& benchmark, const Suite& suite, Scope scope,
                const Settings& settings, const KernelArithmetic& arithmetic)
      : specs_(std::get<KernelBenchmarkSpec>(benchmark.form).buffers),
        host_context_{&benchmark, suite.get_source().directory, settings, suite.get_host_runner()},
        scope_(std::move(scope)),
        arrays_(suite, scope_, settings.seed, arithmetic) {
    for (const NamedSpec<BufferSpec>& member : specs_) {
      const TextSpec& type = member.spec.type;
      buffers_.push_back({.name = member.name, .type = type.location.attach_to_errors([&] {
                            return Type::parse(evaluate_text(type, scope_));
                          })});
    }
    for (const Buffer& buffer : buffers_) scope_.buffer_scalars[buffer.name] = buffer.type.scalar;
    scope_.get_length = [this](const std::string& name) {
      return resolve_count(get_buffer_index(buffers_, name)).count;
    };
    scope_.get_initial_values = [this](const std::string& name) {
      const Buffer& buffer = resolve_initial_values(get_buffer_index(buffers_, name));
      if (!buffer.initial_values && awaits_setup_)  // a placeholder, which is never evaluated
        return make_constant_array(buffer.type.scalar, buffer.get_scalar_count(), 0);
      if (!buffer.initial_values) {
        throw_input_error("'{}' has no \"init\", so it has no values before the run", name);
      }
      return *buffer.initial_values;
    };
  }
  BufferPlanner(const BufferPlanner&) = delete;
  BufferPlanner& operator=(const BufferPlanner&) = delete;

  void add_to_plan(const std::optional<BufferValues>& setup_outputs, Plan& plan) {
    generate_initial_values(plan.input_files);
    for (size_t index = 0; index < specs_.size(); ++index) resolve_initial_values(index);
    awaits_setup_ = !setup_outputs;
    for (const auto& [index, values] : setup_outputs.value_or(BufferValues()))
      buffers_[index].initial_values = values;
    for (size_t index = 0; index < specs_.size(); ++index)
      complete_buffer(specs_[index].spec, buffers_[index]);
    plan.buffers = buffers_;
    if (std::get<KernelBenchmarkSpec>(host_context_.benchmark->form).host_reference)
      plan_host_reference(host_context_, scope_, arrays_.get_arithmetic(), plan);
    std::ranges::copy(arrays_.get_input_files(), std::back_inserter(plan.input_files));
  }

 private:
  void reject_cycle(size_t index, std::string_view property) {
    if (started_.emplace(index, property).second) return;
    throw_input_error("the {} of '{}' depends on itself", property, buffers_[index].name);
  }

  Buffer& resolve_count(size_t index) {
    Buffer& buffer = buffers_[index];
    if (buffer.count > 0) return buffer;
    reject_cycle(index, "length");
    const BufferSpec& spec = specs_[index].spec;
    if (spec.image) {
      buffer.image = evaluate_extent(*spec.image, scope_, 1);
      buffer.image_format = evaluate_image_format(spec, buffer.type);
      buffer.count = std::ranges::fold_left(buffer.image, size_t{1}, std::multiplies());
    } else if (spec.count) {
      buffer.count = evaluate_unsigned(*spec.count, scope_, 1, max_buffer_elements);
    } else {
      buffer.count = infer_count(spec, buffer);
    }
    return buffer;
  }

  size_t infer_count(const BufferSpec& spec, const Buffer& buffer) {
    if (const auto count = arrays_.find_element_count(spec.init, buffer)) return *count;
    if (const auto count = arrays_.find_element_count(spec.expect, buffer)) return *count;
    spec.location.throw_error(R"('{}' needs a "count", or a file or a list in "init" or "expect")",
                              buffer.name);
  }

  [[nodiscard]] ImageFormat evaluate_image_format(const BufferSpec& spec, Type type) const {
    std::optional<ChannelType> stated_type;
    std::optional<ChannelOrder> stated_order;
    if (spec.channel_type)
      stated_type = evaluate_enumerator<ChannelType>(*spec.channel_type, scope_);
    if (spec.channel_order)
      stated_order = evaluate_enumerator<ChannelOrder>(*spec.channel_order, scope_);
    const ChannelType channel_type =
        spec.channel_type.value_or(spec.type).location.attach_to_errors(
            [&] { return select_channel_type(type, stated_type); });
    const ChannelOrder channel_order =
        spec.channel_order.value_or(spec.type).location.attach_to_errors(
            [&] { return select_channel_order(type, channel_type, stated_order); });
    return {channel_order, channel_type};
  }

  void generate_initial_values(std::vector<Path>& input_files) {
    std::vector<Buffer> generated;
    for (size_t index = 0; index < specs_.size(); ++index) {
      if (find_generator_use(specs_[index].spec)) generated.push_back(resolve_count(index));
    }
    if (generated.empty()) return;
    const std::vector<LazyArray> arrays =
        plan_generator(host_context_, scope_, generated, input_files);
    for (const auto& [buffer, values] : std::views::zip(generated, arrays))
      buffers_[get_buffer_index(buffers_, buffer.name)].initial_values = values;
  }

  Buffer& resolve_initial_values(size_t index) {
    Buffer& buffer = resolve_count(index);
    const std::optional<InitSpec>& init = specs_[index].spec.init;
    if (init && !buffer.initial_values) {
      reject_cycle(index, "init");
      buffer.initial_values = arrays_.plan_initial_values(*init, buffer);
    }
    return buffer;
  }

  // Sets the fields that no other buffer can depend on.
  void complete_buffer(const BufferSpec& spec, Buffer& buffer) {
    if (spec.access) {
      buffer.access = evaluate_enumerator<Access>(*spec.access, scope_);
      if (buffer.access == Access::read && !buffer.initial_values && !awaits_setup_) {
        spec.access->location.throw_error(R"(a read-only buffer needs an "init")");
      }
    }
    if (spec.expect) {
      buffer.expected = arrays_.plan_expected_output(*spec.expect, spec.tolerance, buffer);
    }
    if (spec.save) buffer.save = arrays_.plan_save_target(*spec.save, buffer);
    buffer.is_scratch = spec.is_scratch;
  }

  const NamedSpecs<BufferSpec>& specs_;
  HostPlanningContext host_context_;
  Scope scope_;
  ArrayPlanner arrays_;
  std::vector<Buffer> buffers_;
  std::set<std::pair<size_t, std::string_view>> started_;  // buffer index and property
  bool awaits_setup_ = false;
};

}  // namespace

void plan_buffers(const BenchmarkSpec& benchmark, const Suite& suite, Scope scope,
                  const Settings& settings, const std::optional<BufferValues>& setup_outputs,
                  Plan& plan) {
  BufferPlanner(benchmark, suite, scope, settings, {}).add_to_plan(setup_outputs, plan);
  const auto& spec = std::get<KernelBenchmarkSpec>(benchmark.form);
  const auto has_formula = [](const NamedSpec<BufferSpec>& buffer) {
    return find_expected_form<FormulaSpec>(buffer.spec.expect) ||
           (buffer.spec.expect && std::holds_alternative<PredicateSpec>(*buffer.spec.expect));
  };
  if (!spec.host_reference && std::ranges::none_of(spec.buffers, has_formula)) return;
  // The copy of `suite` keeps `benchmark` alive.
  plan.replan_buffers = [&benchmark, suite, scope = std::move(scope), settings,
                         setup_outputs](const KernelArithmetic& arithmetic) {
    Plan other;
    BufferPlanner(benchmark, suite, scope, settings, arithmetic).add_to_plan(setup_outputs, other);
    return std::move(other.buffers);
  };
}

size_t get_buffer_index(std::span<const Buffer> buffers, const std::string& name) {
  const auto found = std::ranges::find(buffers, name, &Buffer::name);
  if (found == buffers.end()) throw_unknown_choice(name, get_buffer_names(buffers), "buffer");
  return found - buffers.begin();
}

size_t resolve_buffer(const TextSpec& name, const Scope& scope, std::span<const Buffer> buffers) {
  return name.location.attach_to_errors(
      [&] { return get_buffer_index(buffers, evaluate_text(name, scope)); });
}

void reject_image(const Buffer& buffer, const SourceLocation& location) {
  if (!buffer.image.empty()) location.throw_error("'{}' is an image; use a buffer", buffer.name);
}

StringList get_buffer_names(std::span<const Buffer> buffers) {
  StringList names;
  for (const Buffer& buffer : buffers) names.push_back(buffer.name);
  return names;
}

}  // namespace clbench
