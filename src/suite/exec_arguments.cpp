#include "suite/exec_arguments.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array_file.hpp"
#include "data/array_shape.hpp"
#include "data/data_file.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/bind.hpp"
#include "plan/image_format.hpp"
#include "plan/signature.hpp"
#include "suite/buffer_reader.hpp"
#include "suite/exec_data_file.hpp"
#include "suite/json.hpp"
#include "suite/keys.hpp"
#include "suite/option_values.hpp"
#include "suite/spec.hpp"
#include "suite/step_reader.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool is_json_text(const std::string& text) {
  return text.starts_with('{') || text.starts_with('[') || text == "null";
}

Json parse_json_option(const std::string& text) { return Json::parse({"the value", text}); }

// A pointer to a struct gets a buffer of bytes.
std::string get_element_type_name(const KernelParameter& parameter) {
  return parameter.element.empty() ? "uchar" : parameter.element;
}

// Whether a file of `stored` values binds to `parameter` as it is, and is not converted by value.
bool keeps_stored_type(const KernelParameter& parameter, Type stored) {
  const std::optional<Type> pointee = Type::find(parameter.element);
  return !pointee || (pointee->scalar != stored.scalar && pointee->width != 3 &&
                      can_point_to(*pointee, stored));
}

// Returns nothing if the kernel's use of the image is unknown, and `real` for several kinds.
std::optional<ImageValueKind> find_image_value_kind(const KernelParameter& parameter) {
  const StringList& functions = parameter.image_functions;
  if (functions.empty()) return std::nullopt;
  if (std::ranges::contains(functions, ImageValueKind::real, find_value_kind))
    return ImageValueKind::real;
  return find_value_kind(functions.front());
}

Type get_default_pixel_type(const KernelParameter& parameter) {
  if (parameter.type_name.contains("_depth")) return {Scalar::f32};
  const std::optional<ImageValueKind> kind = find_image_value_kind(parameter);
  if (kind == ImageValueKind::signed_integer) return {Scalar::i32, 4};
  return {kind == ImageValueKind::unsigned_integer ? Scalar::u32 : Scalar::f32, 4};
}

// Channels of 8 and 16 bits are normalized, unless the kernel reads or writes them as integers.
BufferSpec make_image_buffer(const KernelParameter& parameter, Type type, ValueListSpec extents) {
  BufferSpec buffer{.type = {type.get_name()}, .image = std::move(extents)};
  const std::optional<ChannelType> normalized = find_normalized_channel_type(type.scalar);
  if (normalized &&
      find_image_value_kind(parameter).value_or(ImageValueKind::real) == ImageValueKind::real)
    buffer.channel_type = TextSpec{get_name(*normalized)};
  if (parameter.type_name.contains("_depth")) buffer.channel_order = TextSpec{"depth"};
  return buffer;
}

// `stored` has the extents of the image in reverse order, and then optionally the channels.
BufferSpec make_file_image(const KernelParameter& parameter, StoredArrayInfo stored,
                           bool is_picture) {
  const ImageType image_type = find_image_type(parameter.type_name).value_or(ImageType::image2d);
  const size_t extent_count = get_extent_count(image_type);
  std::vector<size_t>& shape = stored.shape;
  if (is_picture) {
    if (shape.back() > 1) shape.back() = 4;
    if (extent_count == 1 && shape.front() == 1) shape.erase(shape.begin());
  } else if (shape.size() == extent_count) {
    shape.push_back(stored.type.width);
  }
  if (stored.record_size > 0 || shape.size() != extent_count + 1 ||
      !std::ranges::contains(std::array<size_t, 3>{1, 2, 4}, shape.back())) {
    throw_input_error(
        "the file's shape is {}, but an {} needs {} and then 1, 2 or 4 channels; reshape the "
        "array, "
        "or write the buffer in JSON, as in a suite",
        format_shape(shape), parameter.type_name, format_count(extent_count, "extent"));
  }
  // No image has channels of 64 bits, which are NumPy's default.
  Scalar scalar = stored.type.scalar;
  if (get_scalar_size(scalar) > 4)
    scalar = is_floating(scalar) ? Scalar::f32 : get_integer_scalar(4, is_signed(scalar));
  ValueListSpec extents;
  for (size_t axis = extent_count; axis-- > 0;) extents.items.push_back({Number(shape[axis])});
  return make_image_buffer(parameter, {scalar, shape.back()}, std::move(extents));
}

std::string choose_file_element_type(const KernelParameter& parameter,
                                     const StoredArrayInfo& stored, bool is_picture) {
  const std::optional<Type> pointee = Type::find(parameter.element);
  if (!pointee && parameter.size > 1 && stored.record_size > 0 &&
      stored.record_size != parameter.size) {
    throw_input_error(
        "the file's records have {}, but {} has {}; give the dtype the same fields, with "
        "align=True",
        format_count(stored.record_size, "byte"), parameter.type_name, parameter.size);
  }
  // A kernel that reads the bytes of a picture takes each for one sample.
  const bool splits_samples =
      is_picture && pointee && pointee->get_byte_size() == 1 && stored.type.get_byte_size() > 1;
  return keeps_stored_type(parameter, stored.type) && !splits_samples
             ? stored.type.get_name()
             : get_element_type_name(parameter);
}

BufferSpec make_file_buffer(const KernelParameter& parameter, const std::string& text) {
  const bool is_image = parameter.kind == KernelParameter::Kind::image;
  const std::optional<DataFileSpec> spec = parse_exec_data_file(text);
  if (!spec && !is_image) {
    throw_input_error(
        "expected a {} file, signed:COUNT, uniform:COUNT, zeros:COUNT or out:COUNT, not '{}'",
        data_file_extensions, truncate_text(text));
  }
  BufferSpec buffer{.type = {get_element_type_name(parameter)}};
  if (spec) {
    const DataFile file{.path = spec->path.text,
                        .format = find_format_by_extension(spec->path.text).value(),
                        .key = spec->key.transform([](const TextSpec& key) { return key.text; }),
                        .is_normalized = spec->is_normalized};
    // A path with ${...} has no value yet, which matters only if the file must give the type.
    const bool has_own_type = !is_image && Type::parse(buffer.type.text).get_byte_size() > 1;
    const auto stored = has_own_type && text.contains("${")
                            ? std::nullopt
                            : read_stored_array_info(file, parameter.name);
    const bool is_picture = is_picture_format(file.format);
    if (stored && is_image) buffer = make_file_image(parameter, *stored, is_picture);
    if (stored && !is_image)
      buffer.type = {choose_file_element_type(parameter, *stored, is_picture)};
    buffer.init = *spec;
  }
  if (is_image && !buffer.image) {
    throw_input_error("expected a picture, a .npy file, {}, or a buffer in JSON, as in a suite",
                      get_exec_placeholder(parameter));
  }
  return buffer;
}

// Removes ":TYPE" from the end of `text`, and returns that type.
std::optional<Type> take_type_suffix(std::string& text) {
  // Each conditional in the size has a colon too.
  if (std::ranges::count(text, ':') <= std::ranges::count(text, '?')) return std::nullopt;
  const size_t colon = text.rfind(':');
  const Type type = Type::parse(text.substr(colon + 1));
  text.erase(colon);
  return type;
}

// `text` is COUNT or COUNT:TYPE, and for an image has its extents in place of COUNT.
BufferSpec make_sized_buffer(const KernelParameter& parameter, std::string text) {
  const std::optional<Type> type = take_type_suffix(text);
  if (parameter.kind == KernelParameter::Kind::image) {
    return make_image_buffer(parameter, type.value_or(get_default_pixel_type(parameter)),
                             parse_exec_values(text));
  }
  if (!type && parameter.element.empty() && parameter.size > 1)
    text = fmt::format("({}) * {}", text, parameter.size);
  return {.type = {type ? type->get_name() : get_element_type_name(parameter)},
          .count = parse_exec_value(text)};
}

// `prefix` is "signed:", "uniform:", "zeros:" or "out:", and `size` is the text after it.
BufferSpec make_generated_buffer(const KernelParameter& parameter, const std::string& prefix,
                                 std::string size) {
  BufferSpec buffer = make_sized_buffer(parameter, size);
  if (prefix == "zeros:") buffer.init = ValueSpec{Number(0)};
  if (prefix == "zeros:" || prefix == "out:") return buffer;
  if (parameter.is_pointer() && parameter.element.empty() && !take_type_suffix(size)) {
    throw_input_error(
        "{0}COUNT cannot generate a {1}; give a file, zeros:COUNT, or {0}COUNT:TYPE for COUNT "
        "values of TYPE",
        prefix, parameter.type_name);
  }
  const Scalar scalar = Type::parse(buffer.type.text).scalar;
  if (prefix == "signed:" && !is_signed(scalar)) {
    throw_input_error("{} has no negative values; use uniform:COUNT", buffer.type.text);
  }
  const int high = is_floating(scalar) ? 1 : 100;
  buffer.init =
      UniformSpec{.low = {Number(prefix == "signed:" ? -high : 0)}, .high = {Number(high)}};
  return buffer;
}

// A pointer that is not const may still be an input, so it gets random values too.
std::string get_buffer_placeholder(const KernelParameter& parameter) {
  const std::optional<Type> type = Type::find(parameter.element);
  if (parameter.type_name == "void") return "uniform:COUNT:TYPE";
  if (!type) return "FILE.bin";
  if (type->get_byte_size() == 1) return "uniform:COUNT:" + parameter.element;
  return is_signed(type->scalar) ? "signed:COUNT" : "uniform:COUNT";
}

std::string get_image_placeholder(const KernelParameter& parameter) {
  const ImageType type = find_image_type(parameter.type_name).value_or(ImageType::image2d);
  return fmt::format("{}:{}:{}", parameter.read_only || parameter.is_read_write ? "uniform" : "out",
                     format_extent_names(type, ","), get_default_pixel_type(parameter).get_name());
}

}  // namespace

ValueSpec parse_exec_value(const std::string& text) {
  const auto number = Number::parse(text);
  return {number ? Value(*number) : Value(text)};
}

ValueListSpec parse_exec_values(const std::string& text) {
  ValueListSpec values;
  for (const std::string& item : split_list(text)) values.items.push_back(parse_exec_value(item));
  return values;
}

BufferSpec parse_exec_buffer(const KernelParameter& parameter, const std::string& text) {
  if (text.starts_with('{')) return read_buffer_spec(parse_json_option(text));
  const std::string prefix = text.substr(0, text.find(':') + 1);
  if (contains({"signed:", "uniform:", "zeros:", "out:"}, prefix))
    return make_generated_buffer(parameter, prefix, text.substr(prefix.size()));
  if (!text.starts_with('[') || parameter.kind == KernelParameter::Kind::image)
    return make_file_buffer(parameter, text);
  return {.type = {get_element_type_name(parameter)},
          .init = read_init_spec(parse_json_option(text))};
}

ArgumentSpec parse_exec_argument(const KernelParameter& parameter, const std::string& text) {
  if (parameter.kind == KernelParameter::Kind::local) {
    constexpr std::string_view prefix = "local:";
    if (!text.starts_with(prefix)) throw_input_error("expected local:BYTES");
    return LocalMemorySpec{parse_exec_value(text.substr(prefix.size()))};
  }
  if (is_json_text(text)) return read_argument_spec(parse_json_option(text));
  ValueListSpec values = parse_exec_values(text);
  if (values.items.size() == 1) return values.items[0];
  return values;
}

std::string get_exec_placeholder(const KernelParameter& parameter) {
  using enum KernelParameter::Kind;
  switch (parameter.kind) {
    case unknown: return "VALUE";
    case value: return parameter.element.empty() ? R"({"struct": [{"int": VALUE}]})" : "VALUE";
    case global:
    case constant: return get_buffer_placeholder(parameter);
    case local: return "local:BYTES";
    case image: return get_image_placeholder(parameter);
    case sampler: return R"({"sampler": {}})";
  }
  std::unreachable();
}

ExpectSpec parse_exec_expect(const std::string& text) {
  if (text == "reference") return ReferenceOutputSpec{};
  if (is_json_text(text)) return read_expect_spec(parse_json_option(text));
  if (const auto file = parse_exec_data_file(text)) return *file;
  return FormulaSpec{{text}};
}

ToleranceSpec parse_exec_tolerance(const std::string& text) {
  ToleranceSpec tolerance;
  for (const std::string& rule : split_list(text)) {
    const size_t colon = rule.find(':');
    if (colon == std::string::npos) throw_input_error("expected NAME=ulp:N or NAME=rel:R,abs:A");
    const std::string name = rule.substr(0, colon);
    require_choice(name, get_keys("tolerance"), "rule");
    const ValueSpec limit = parse_exec_value(rule.substr(colon + 1));
    if (name == "ulp") tolerance.ulp = limit;
    if (name == "rel") tolerance.rel = limit;
    if (name == "abs") tolerance.abs = limit;
  }
  return tolerance;
}

}  // namespace clbench
