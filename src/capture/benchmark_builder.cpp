#include "capture/benchmark_builder.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "capture/data_store.hpp"
#include "capture/trace_format.hpp"
#include "capture/unique_names.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "expression/parser.hpp"
#include "plan/image_format.hpp"
#include "plan/signature.hpp"
#include "plan/steps.hpp"
#include "suite/spec.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

using Kind = KernelParameter::Kind;

constexpr size_t max_stem_length = 100;

// By the values of CL_ADDRESS_NONE and the following constants.
constexpr std::array<std::pair<uint64_t, SamplerAddressing>, 5> addressing_codes{
    {{0x1130, SamplerAddressing::none},
     {0x1131, SamplerAddressing::clamp_to_edge},
     {0x1132, SamplerAddressing::clamp},
     {0x1133, SamplerAddressing::repeat},
     {0x1134, SamplerAddressing::mirrored_repeat}}};
constexpr uint64_t linear_filter_code = 0x1141;

ValueListSpec make_size_list(const std::vector<uint64_t>& sizes) {
  ValueListSpec list;
  for (const uint64_t size : sizes) list.items.push_back({Number(size)});
  return list;
}

SamplerSpec make_sampler_spec(const TracedArgument& argument) {
  for (const auto& [code, addressing] : addressing_codes) {
    if (code != argument.addressing_mode) continue;
    const bool is_linear = argument.filter_mode == linear_filter_code;
    return {argument.is_normalized != 0, TextSpec{get_name(addressing)},
            TextSpec{get_name(is_linear ? SamplerFilter::linear : SamplerFilter::nearest)}};
  }
  throw_input_error("the sampler has an unknown addressing mode");
}

// A driver does not report the fields of a struct, so its bytes become an array.
ArgumentSpec make_value_argument(std::string_view bytes, const std::optional<Type>& type) {
  if (bytes.empty() || (type && bytes.size() != type->get_byte_size()))
    throw_input_error("the value has {}", format_count(bytes.size(), "byte"));
  if (type) {
    bytes = bytes.substr(0, type->width * get_scalar_size(type->scalar));
    return TypedValueSpec{*type, {make_value_specs(bytes, type->scalar)}};
  }
  const Scalar scalar = bytes.size() % 4 == 0 ? Scalar::u32 : Scalar::u8;
  return StructSpec{{{TypedValueSpec{{scalar}, {make_value_specs(bytes, scalar)}}}}};
}

class BenchmarkBuilder {
 public:
  BenchmarkBuilder(const std::string& name, const TracedLaunch& launch, const KernelInfo& kernel,
                   DataStore& data)
      : launch_(launch), kernel_(kernel), data_(data), benchmark_{.name = name} {
    for (const char* reserved_name : {"nan", "inf", "pi"}) buffer_names_.add_name(reserved_name);
  }

  CapturedBenchmark build() && {
    if (kernel_.parameters.size() != launch_.arguments.size()) {
      throw_input_error("the captured source gives it {}, but the application set {}",
                        format_count(kernel_.parameters.size(), "parameter"),
                        launch_.arguments.size());
    }
    LaunchSpec step{.kernel = {launch_.kernel_name},
                    .global = make_size_list(launch_.global),
                    .has_argument_names = !launch_.arguments.empty()};
    if (!launch_.local.empty()) step.local = make_size_list(launch_.local);
    if (std::ranges::any_of(launch_.offset, std::identity()))
      step.offset = make_size_list(launch_.offset);
    for (const auto& [parameter, argument] :
         std::views::zip(kernel_.parameters, launch_.arguments)) {
      step.has_argument_names &= is_valid_key(parameter.name);
      try {
        step.arguments.push_back({parameter.name, make_argument(parameter, argument)});
      } catch (const InputError& error) {
        throw_input_error("argument {} ({}): {}", step.arguments.size() + 1,
                          parameter.format_declaration(), error.what());
      }
    }
    benchmark_.spec.steps.items.push_back({std::move(step)});
    return std::move(benchmark_);
  }

 private:
  struct NamedBuffer {
    std::string name;
    Type type;
  };
  // What all the parameters that take one memory object say about it.
  struct MemoryUse {
    std::optional<Type> declared_type;  // other than bytes
    std::optional<Type> byte_type;
    bool is_writable = false;
    uint64_t alignment = 0;  // the largest size that divides the offsets and sizes of all ranges
  };

  static bool is_valid_key(const std::string& name) {
    return is_identifier(name) && name != "nan" && name != "inf";
  }

  static bool takes_memory(const KernelParameter& parameter, const TracedArgument& argument) {
    return argument.memory_byte_count > 0 && parameter.kind != Kind::value;
  }

  ArgumentSpec make_argument(const KernelParameter& parameter, const TracedArgument& argument) {
    if (takes_memory(parameter, argument)) return make_memory_argument(parameter, argument);
    const bool is_null = argument.bytes.find_first_not_of('\0') == std::string::npos;
    switch (parameter.kind) {
      case Kind::value: return make_value_argument(argument.bytes, Type::find(parameter.element));
      case Kind::local: return LocalMemorySpec{{Number(argument.size)}};
      case Kind::sampler: return make_sampler_spec(argument);
      case Kind::global:
      case Kind::constant:
        if (is_null) return NullArgumentSpec{};
        [[fallthrough]];
      case Kind::image: throw_input_error("the memory object was created through an extension");
      case Kind::unknown: break;
    }
    if (argument.bytes.empty()) return LocalMemorySpec{{Number(argument.size)}};
    if (argument.addressing_mode != 0) return make_sampler_spec(argument);
    return make_value_argument(argument.bytes, std::nullopt);
  }

  ArgumentSpec make_memory_argument(const KernelParameter& parameter,
                                    const TracedArgument& argument) {
    if (!buffers_.contains(argument.memory_index))
      buffers_[argument.memory_index] = add_buffer(parameter.name, argument.memory_index);
    const auto& [name, type] = buffers_.at(argument.memory_index);
    if (argument.memory_byte_count == launch_.memories[argument.memory_index].byte_count)
      return ValueSpec{name};
    return SubBufferSpec{{name},
                         ValueSpec{Number(argument.memory_offset / type.get_byte_size())},
                         ValueSpec{Number(argument.memory_byte_count / type.get_byte_size())}};
  }

  [[nodiscard]] MemoryUse find_memory_use(size_t memory_index) const {
    MemoryUse use{.alignment = launch_.memories[memory_index].byte_count};
    for (const auto& [parameter, argument] :
         std::views::zip(kernel_.parameters, launch_.arguments)) {
      if (!takes_memory(parameter, argument) || argument.memory_index != memory_index) continue;
      use.is_writable |= !parameter.read_only;
      use.alignment =
          std::gcd(use.alignment, std::gcd(argument.memory_offset, argument.memory_byte_count));
      const std::optional<Type> type = Type::find(parameter.element);
      if (type) (get_scalar_size(type->scalar) == 1 ? use.byte_type : use.declared_type) = type;
    }
    return use;
  }

  Type select_buffer_type(const std::string& name, const TracedMemory& memory,
                          const MemoryUse& use) {
    std::optional<Type> type = use.declared_type;
    // Without a type, a replay on another device would have to match every rounding error.
    if (!type && (!use.byte_type || use.byte_type->width == 1)) {
      const auto scalar =
          infer_floating_scalar(data_.read_contents(memory.output_digest, memory.byte_count));
      if (scalar && use.alignment % get_scalar_size(*scalar) == 0) {
        if (memory.input_digest != memory.output_digest) {
          benchmark_.notes.push_back(fmt::format(
              "The type of '{}', {}, is inferred from its values.", name, get_name(*scalar)));
        }
        return {*scalar};
      }
    }
    if (!type) type = use.byte_type.value_or(Type{Scalar::u8});
    if (use.alignment % type->get_byte_size() == 0) return *type;
    if (use.alignment % get_scalar_size(type->scalar) == 0) return {type->scalar};
    throw_input_error("the buffer's {} are no whole number of {} values",
                      format_count(memory.byte_count, "byte"), get_name(type->scalar));
  }

  static Type describe_image(const TracedMemory& memory, BufferSpec& spec) {
    const auto format =
        find_image_format(uint32_t(memory.channel_order), uint32_t(memory.channel_type));
    if (!format) throw_input_error("the image's format is that of an extension");
    const Type type = get_pixel_type(*format);
    if (std::ranges::fold_left(memory.image_extent, type.get_byte_size(), std::multiplies()) !=
        memory.byte_count)
      throw_input_error("the image's pixels are not stored as {}", type.get_name());
    spec.image = make_size_list(memory.image_extent);
    spec.channel_type = TextSpec{get_name(format->channel_type)};
    spec.channel_order = TextSpec{get_name(format->channel_order)};
    return type;
  }

  NamedBuffer add_buffer(const std::string& parameter_name, size_t memory_index) {
    const TracedMemory& memory = launch_.memories[memory_index];
    const MemoryUse use = find_memory_use(memory_index);
    const std::string name =
        buffer_names_.add_name(is_identifier(parameter_name) ? parameter_name : "buffer");
    const bool is_image = !memory.image_extent.empty();
    BufferSpec spec;
    const Type type =
        is_image ? describe_image(memory, spec) : select_buffer_type(name, memory, use);
    spec.type = {type.get_name()};
    std::vector<size_t> shape(memory.image_extent.rbegin(), memory.image_extent.rend());
    if (!is_image) {
      shape = {memory.byte_count / type.get_byte_size()};
      spec.count = ValueSpec{Number(shape.front())};
    }

    const std::string stem = benchmark_.name + '.' + name.substr(0, max_stem_length);
    const auto store = [&](const std::string& digest, const std::string& suffix) {
      return data_.store_array({digest, memory.byte_count, type, shape}, stem + suffix);
    };
    spec.init = convert_values<InitSpec>(store(memory.input_digest, ""));
    const bool has_changed = memory.input_digest != memory.output_digest;
    if (has_changed || (use.is_writable && (is_image || memory.is_write_only != 0))) {
      spec.expect = convert_values<ExpectSpec>(store(memory.output_digest, ".expected"));
    } else {
      spec.access = TextSpec{"read"};
    }
    if (!has_changed && use.is_writable) benchmark_.unchanged_writable_buffers.push_back(name);
    if (use.declared_type && type.scalar == Scalar::f64)
      benchmark_.spec.required_extensions = {{"cl_khr_fp64"}};
    benchmark_.spec.buffers.push_back({name, std::move(spec)});
    return {name, type};
  }

  const TracedLaunch& launch_;
  const KernelInfo& kernel_;
  DataStore& data_;
  CapturedBenchmark benchmark_;
  UniqueNames buffer_names_;
  std::map<uint64_t, NamedBuffer> buffers_;  // by memory index
};

}  // namespace

CapturedBenchmark build_benchmark(const std::string& name, const TracedLaunch& launch,
                                  const KernelInfo& kernel, DataStore& data) {
  return BenchmarkBuilder(name, launch, kernel, data).build();
}

}  // namespace clbench
