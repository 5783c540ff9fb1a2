#include "plan/bind.hpp"

#include <algorithm>
#include <cstddef>
#include <expected>
#include <initializer_list>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using ParameterKind = KernelParameter::Kind;

// Returns how a suite writes an argument for a parameter of this kind.
const char* get_argument_syntax(ParameterKind kind) {
  switch (kind) {
    case ParameterKind::unknown:
    case ParameterKind::value: return "a value";
    case ParameterKind::global:
    case ParameterKind::constant: return "a buffer's name";
    case ParameterKind::local: return R"({"local": BYTES})";
    case ParameterKind::image: return R"(a buffer with "image")";
    case ParameterKind::sampler: return R"({"sampler": {...}})";
  }
  std::unreachable();
}

// Returns how to change an image of `type` so that it suits the functions of `kind`.
std::string suggest_image_format(ImageValueKind kind, Type type) {
  if (kind == ImageValueKind::real) {
    if (const auto normalized = find_normalized_channel_type(type.scalar))
      return fmt::format(R"(give it "channel_type": "{}")", get_name(*normalized));
    return fmt::format(R"(make its "type" {})", Type{Scalar::f32, type.width}.get_name());
  }
  const Type integer_type{
      get_integer_scalar(get_scalar_size(type.scalar), kind == ImageValueKind::signed_integer),
      type.width};
  return fmt::format(R"(give it "type": "{}" and no "channel_type")", integer_type.get_name());
}

// Each overload binds one kind of argument, or throws an InputError with the reason.
class ArgumentBinder {
 public:
  ArgumentBinder(const KernelParameter& parameter, std::span<const BufferLayout> buffers)
      : parameter_(parameter), type_(Type::find(parameter.element)), buffers_(buffers) {}

  Argument operator()(const BufferArgument& argument) const {
    const BufferLayout& buffer = buffers_[argument.buffer_index];
    // An image1d_buffer_t has the memory of a buffer.
    if (buffer.image.empty() || (buffer.image.size() == 1 && parameter_.is_pointer())) {
      require_kind({ParameterKind::global, ParameterKind::constant},
                   fmt::format("the buffer '{}'", buffer.name));
      check_element_type(buffer, argument.range.has_value());
    } else {
      require_kind({ParameterKind::image}, fmt::format("the image '{}'", buffer.name));
      check_image(buffer);
    }
    return argument;
  }

  Argument operator()(const NumberArgument& argument) const {
    require_kind({ParameterKind::value}, "a number");
    const std::optional<Type> type = argument.type ? argument.type : type_;
    if (!type) {
      throw_input_error(
          "{}", parameter_.size > 0
                    ? R"(it is a struct; give {"struct": [{"int": 1}, {"float": 2}]})"
                    : R"(the driver does not report its type; state it, as in {"float": 2})");
    }
    if (type_ && (type->scalar != type_->scalar || type->width != type_->width)) {
      throw_input_error("it is {}, but the suite states {}", type_->get_name(), type->get_name());
    }
    return check_byte_size({encode_value(argument.values, *type)});
  }

  Argument operator()(const BytesArgument& argument) const {
    require_kind({ParameterKind::value}, "a struct");
    if (type_) throw_input_error("it is {}, not a struct; give a number", type_->get_name());
    return check_byte_size(argument);
  }

  Argument operator()(const NullArgument& argument) const {
    require_kind({ParameterKind::global, ParameterKind::constant}, "null");
    return argument;
  }

  Argument operator()(const LocalArgument& argument) const {
    require_kind({ParameterKind::local}, "local memory");
    if (argument.bytes < parameter_.size) {
      throw_input_error("{} of local memory cannot hold one {}",
                        format_count(argument.bytes, "byte"), parameter_.type_name);
    }
    return argument;
  }

  Argument operator()(const SamplerArgument& argument) const {
    require_kind({ParameterKind::sampler}, "a sampler");
    return argument;
  }

 private:
  void require_kind(std::initializer_list<ParameterKind> kinds,
                    const std::string& argument_description) const {
    if (parameter_.kind == ParameterKind::unknown || std::ranges::contains(kinds, parameter_.kind))
      return;
    throw_input_error("it was given {}; give {}", argument_description,
                      get_argument_syntax(parameter_.kind));
  }

  void check_element_type(const BufferLayout& buffer, bool is_sub_buffer) const {
    if (type_ && !can_point_to(*type_, buffer.type)) {
      throw_input_error("the buffer '{}' holds {}; make its type {}", buffer.name,
                        buffer.type.get_name(), type_->get_name());
    }
    if (!type_ && !is_sub_buffer && parameter_.size > 0 &&
        buffer.get_byte_size() % parameter_.size != 0) {
      throw_input_error("the {} of '{}' are not a multiple of the struct's {} bytes",
                        format_count(buffer.get_byte_size(), "byte"), buffer.name, parameter_.size);
    }
  }

  // The source may select one of several functions by a macro, so one that suits is enough.
  void check_image_functions(const BufferLayout& buffer) const {
    const StringList& functions = parameter_.image_functions;
    const ChannelType channel_type = buffer.image_format.channel_type;
    if (functions.empty() ||
        std::ranges::contains(functions, get_value_kind(channel_type), find_value_kind))
      return;
    throw_input_error(
        "the kernel calls {}, which is undefined for the channel type {} of '{}'; {}",
        functions.front(), get_name(channel_type), buffer.name,
        suggest_image_format(find_value_kind(functions.front()).value(), buffer.type));
  }

  void check_image(const BufferLayout& buffer) const {
    if (parameter_.kind == ParameterKind::unknown) return;
    const std::optional<ImageType> type = find_image_type(parameter_.type_name);
    if (!type) throw_input_error("the host cannot create an {}", parameter_.type_name);
    if (get_extent_count(*type) != buffer.image.size()) {
      throw_input_error(R"('{}' has {}; make its "image" [{}])", buffer.name,
                        format_count(buffer.image.size(), "extent"), format_extent_names(*type));
    }
    const bool is_depth_parameter = parameter_.type_name.contains("_depth");
    if (is_depth_parameter != (buffer.image_format.channel_order == ChannelOrder::depth)) {
      throw_input_error(R"(the "channel_order" of '{}' must {}be "depth")", buffer.name,
                        is_depth_parameter ? "" : "not ");
    }
    check_image_functions(buffer);
    if (buffer.access == (parameter_.read_only ? Access::write : Access::read) ||
        (parameter_.is_read_write && buffer.access != Access::read_write)) {
      throw_input_error(R"(the "access" of '{}' is "{}", which forbids this use)", buffer.name,
                        get_name(buffer.access));
    }
  }

  [[nodiscard]] Argument check_byte_size(const BytesArgument& argument) const {
    if (parameter_.size > 0 && argument.bytes.size() != parameter_.size) {
      throw_input_error("it takes {}, but was given {}", format_count(parameter_.size, "byte"),
                        argument.bytes.size());
    }
    return argument;
  }

  const KernelParameter& parameter_;
  std::optional<Type> type_;
  std::span<const BufferLayout> buffers_;
};

Outcome<std::vector<Argument>> order_named_arguments(const Launch& launch,
                                                     const KernelInfo& kernel) {
  StringList names;
  for (const KernelParameter& parameter : kernel.parameters) {
    if (parameter.kind == ParameterKind::unknown) {
      return make_launch_error(
          launch, "the driver does not report argument names; give the arguments as a list");
    }
    names.push_back(parameter.name);
  }
  for (const std::string& name : launch.arg_names) {
    if (contains(names, name)) continue;
    return make_launch_error(
        launch, fmt::format("it has no argument '{}'; {}", name, format_suggestion(name, names)));
  }
  std::vector<Argument> args;
  for (const KernelParameter& parameter : kernel.parameters) {
    const auto found = std::ranges::find(launch.arg_names, parameter.name);
    if (found == launch.arg_names.end()) {
      return make_launch_error(
          launch, fmt::format("argument '{}' is missing", parameter.format_declaration()));
    }
    args.push_back(launch.args[found - launch.arg_names.begin()]);
  }
  return args;
}

// OpenCL leaves the result undefined if one launch reads an image and writes it through another
// argument. `args` are in the order of the signature.
Outcome<> reject_aliased_images(const Launch& launch, const KernelInfo& kernel,
                                const std::vector<Argument>& args,
                                std::span<const BufferLayout> buffers) {
  std::map<size_t, const KernelParameter*> first_uses;  // by buffer index
  for (const auto& [parameter, argument] : std::views::zip(kernel.parameters, args)) {
    const auto* image = std::get_if<BufferArgument>(&argument);
    if (!image || parameter.kind != ParameterKind::image) continue;
    const KernelParameter& first =
        *first_uses.try_emplace(image->buffer_index, &parameter).first->second;
    if (first.read_only == parameter.read_only) continue;
    return make_launch_error(
        launch,
        fmt::format("the image '{}' is read as '{}' and written as '{}', which is undefined; write "
                    "to a second image",
                    buffers[image->buffer_index].name, (first.read_only ? first : parameter).name,
                    (first.read_only ? parameter : first).name));
  }
  return {};
}

}  // namespace

std::unexpected<CaseFailure> make_launch_error(const Launch& launch, const std::string& problem) {
  return make_failure(Status::launch_error,
                      fmt::format("{}{}kernel {}: {}", launch.location,
                                  launch.location.empty() ? "" : ": ", launch.kernel, problem));
}

std::unexpected<CaseFailure> make_argument_error(const Launch& launch, const KernelInfo& kernel,
                                                 size_t index, const std::string& problem) {
  return make_launch_error(launch,
                           fmt::format("argument {} ({}): {}", index + 1,
                                       kernel.parameters[index].format_declaration(), problem));
}

bool can_point_to(Type pointee, Type element) {
  if (pointee.get_byte_size() == 1) return true;
  const bool are_similar_integers =
      !is_floating(pointee.scalar) && !is_floating(element.scalar) &&
      get_scalar_size(pointee.scalar) == get_scalar_size(element.scalar);
  // Any other pointee would address the padding of 3-vectors.
  return (pointee.scalar == element.scalar || are_similar_integers) &&
         (element.width != 3 || pointee.get_slot_count() == 4);
}

std::vector<std::byte> encode_value(const std::vector<Number>& values, Type type) {
  if (values.size() != 1 && values.size() != type.width) {
    throw_input_error("{} takes {}, but was given {}", type.get_name(),
                      format_count(type.width, "number"), values.size());
  }
  std::vector<std::byte> bytes(type.get_byte_size());
  for (size_t component = 0; component < (type.is_complex ? values.size() : type.width);
       ++component) {
    store_scalar(values[component % values.size()], type.scalar,
                 &bytes[component * get_scalar_size(type.scalar)]);
  }
  return bytes;
}

Outcome<std::vector<Argument>> bind_arguments(const Launch& launch, const KernelInfo& kernel,
                                              std::span<const BufferLayout> buffers) {
  std::vector<Argument> args = launch.args;
  if (!launch.arg_names.empty()) args = CLBENCH_TRY(order_named_arguments(launch, kernel));
  const size_t parameter_count = kernel.parameters.size();
  if (args.size() != parameter_count) {
    const std::string missing =
        args.size() < parameter_count
            ? fmt::format("; '{}' is missing", kernel.parameters[args.size()].format_declaration())
            : "";
    return make_launch_error(
        launch, fmt::format("{} takes {}, but was given {}{}", kernel.format_signature(),
                            format_count(parameter_count, "argument"), args.size(), missing));
  }
  for (size_t index = 0; index < parameter_count; ++index) {
    try {
      args[index] = std::visit(ArgumentBinder(kernel.parameters[index], buffers), args[index]);
    } catch (const InputError& error) {
      return make_argument_error(launch, kernel, index, error.what());
    }
  }
  CLBENCH_TRY(reject_aliased_images(launch, kernel, args, buffers));
  return args;
}

}  // namespace clbench
