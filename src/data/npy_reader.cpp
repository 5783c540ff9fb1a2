#include "data/npy_reader.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "data/array.hpp"
#include "data/array_shape.hpp"
#include "data/byte_stream.hpp"
#include "data/column_selection.hpp"
#include "data/data_file.hpp"
#include "data/npy.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

size_t count_field_scalars(std::span<const NpyField> fields) {
  size_t count = 0;
  for (const NpyField& field : fields) count += field.get_scalar_count();
  return count;
}

// Whether `fields` are numeric, and have one scalar type.
bool have_same_scalar(std::span<const NpyField> fields) {
  return std::ranges::all_of(fields, [&](const NpyField& field) {
    return field.type && field.type->scalar == fields.front().type->scalar;
  });
}

// `shape` has no extent of 0.
Array transpose_to_c_order(const Array& records, std::vector<size_t> shape, size_t record_size) {
  const size_t count = multiply_extents(shape);
  Array result(records.scalar(), records.size());
  std::vector<size_t> strides;  // of `records`, in bytes
  size_t stride = record_size;
  for (const size_t extent : shape) strides.push_back(std::exchange(stride, stride * extent));
  parallel_for(count, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end;) {
      size_t offset = 0;
      for (size_t axis = shape.size(), quotient = index; axis-- > 0; quotient /= shape[axis])
        offset += quotient % shape[axis] * strides[axis];
      const size_t row_end = std::min(end, round_up(index + 1, shape.back()));
      for (; index < row_end; ++index, offset += strides.back())
        std::memcpy(result.data() + index * record_size, records.data() + offset, record_size);
    }
  });
  return result;
}

void swap_field_bytes(Array& records, const NpyField& field, size_t record_size) {
  const size_t size = get_scalar_size(field.type->scalar);
  parallel_for_each(records.get_byte_size() / record_size, [&](size_t index) {
    std::byte* scalar = records.data() + index * record_size + field.offset;
    for (size_t i = 0; i < field.get_scalar_count(); ++i, scalar += size)
      std::reverse(scalar, scalar + size);
  });
}

Number load_unaligned_scalar(const std::byte* source, Scalar scalar) {
  return visit_scalar_type(scalar, [&]<class T>(T value) {
    std::memcpy(&value, source, sizeof value);
    return Number(value);
  });
}

Array gather_fields(const Array& records, size_t record_size, std::span<const NpyField> fields,
                    Scalar scalar) {
  const size_t record_count = records.get_byte_size() / record_size;
  const size_t row_size = count_field_scalars(fields);
  const size_t scalar_size = get_scalar_size(scalar);
  Array result(scalar, record_count * row_size);
  parallel_for_each(record_count, [&](size_t index) {
    std::byte* destination = result.data() + index * row_size * scalar_size;
    for (const NpyField& field : fields) {
      const std::byte* source = records.data() + index * record_size + field.offset;
      for (size_t i = 0; i < field.get_scalar_count(); ++i, destination += scalar_size) {
        try {
          store_scalar(load_unaligned_scalar(source, field.type->scalar), scalar, destination);
        } catch (const InputError& error) {
          throw_input_error("at index {}, field '{}', {}", index, field.name, error.what());
        }
        source += get_scalar_size(field.type->scalar);
      }
    }
  });
  return result;
}

}  // namespace

NpyReader::NpyReader(ByteStream& stream) : stream_(stream), header_(read_npy_header(stream)) {
  if (Int128(header_.count) * header_.record_size == Int128(stream.get_remaining_size())) return;
  throw_input_error(
      "the header declares {} of {}, but {} follow",
      format_count(header_.count, header_.is_structured ? "record" : "value"),
      header_.is_structured ? format_count(header_.record_size, "byte") : header_.type.get_name(),
      format_count(stream.get_remaining_size(), "byte"));
}

StoredArrayInfo NpyReader::get_info(const std::optional<std::string>& key) const {
  if (!key) return {header_.type, header_.shape, header_.is_structured ? header_.record_size : 0};
  const std::vector<NpyField> fields = find_fields(*key);
  StoredArrayInfo info{{have_same_scalar(fields) ? fields.front().type->scalar : Scalar::f64},
                       header_.shape};
  if (const size_t row_size = count_field_scalars(fields); row_size > 1)
    info.shape.push_back(row_size);
  return info;
}

std::vector<NpyField> NpyReader::find_fields(const std::string& key) const {
  if (!header_.is_structured || header_.fields.empty())
    throw_input_error(R"(the array has no fields, so "key" cannot select '{}')",
                      truncate_text(key));
  StringList names;
  for (const NpyField& field : header_.fields) names.push_back(field.name);
  std::vector<NpyField> fields;
  for (const size_t index : find_key_indexes(key, names, "field")) {
    const NpyField& field = fields.emplace_back(header_.fields[index]);
    if (field.type) continue;
    throw_input_error(R"(the field '{}' has the non-numeric dtype '{}'; name others in "key")",
                      truncate_text(field.name), truncate_text(field.dtype));
  }
  return fields;
}

std::vector<NpyField> NpyReader::select_fields(const std::optional<std::string>& key,
                                               const BufferDescription& buffer) const {
  if (key) return find_fields(*key);
  const std::vector<NpyField>& fields = header_.fields;
  if (!header_.is_structured) return fields;
  // A field may be converted to another type only if the kernel cannot be reading a C struct.
  const bool is_homogeneous = !fields.empty() && have_same_scalar(fields);
  const size_t row_size = is_homogeneous ? count_field_scalars(fields) : 0;
  if (is_homogeneous && row_size == buffer.type.width) return fields;
  const auto named_field = std::ranges::find(fields, buffer.name, &NpyField::name);
  if (named_field != fields.end() && named_field->type && fields.size() > 1) {
    const auto choice = choose_by_count(
        std::array{header_.count * row_size, header_.count * named_field->get_scalar_count()},
        buffer);
    if (!choice) throw InputError(describe_ambiguous_name("field", buffer.name));
    if (*choice == 1) return {*named_field};
  }
  if (is_homogeneous &&
      row_size * get_scalar_size(fields.front().type->scalar) == header_.record_size) {
    return fields;
  }
  throw_input_error(
      R"(the records have padding or fields of several types; give the buffer the type uchar to )"
      R"(read their bytes, or add "key": "FIELD,FIELD" or "*" to convert fields to {})",
      get_name(buffer.type.scalar));
}

void NpyReader::check_fields(std::span<const NpyField> fields,
                             const BufferDescription& buffer) const {
  const auto is_complex = [](const NpyField& field) { return field.type->is_complex; };
  const bool has_complex_field = std::ranges::any_of(fields, is_complex);
  if (has_complex_field && buffer.type.width % 2 != 0) {
    throw_input_error("the file holds complex numbers, but the buffer is {}; use cfloat or cdouble",
                      buffer.type.get_name());
  }
  std::vector<size_t> shape = header_.shape;
  const size_t row_size = count_field_scalars(fields);
  if (!header_.is_structured && has_complex_field && buffer.type.width > 2 && !shape.empty()) {
    shape.back() *= row_size;  // an element holds several complex numbers
  } else if (row_size > 1) {
    shape.push_back(row_size);
  }
  check_array_shape(shape, buffer);
}

std::optional<size_t> NpyReader::count_unconverted(const std::optional<std::string>& key,
                                                   const BufferDescription& buffer) const {
  if (key || header_.is_structured || header_.type.scalar != buffer.type.scalar)
    return std::nullopt;
  check_fields(header_.fields, buffer);
  return header_.count * header_.type.width;
}

Array NpyReader::read_records() {
  const Scalar scalar = header_.type.scalar;
  Array records(scalar, stream_.get_remaining_size() / get_scalar_size(scalar));
  stream_.read(records.data(), records.get_byte_size());
  for (const NpyField& field : header_.fields) {
    if (field.type && field.is_big_endian()) swap_field_bytes(records, field, header_.record_size);
  }
  if (!header_.is_fortran_order || header_.shape.size() < 2 || header_.count == 0) return records;
  return transpose_to_c_order(records, header_.shape, header_.record_size);
}

Array NpyReader::read(const std::optional<std::string>& key, const BufferDescription& buffer) {
  const Scalar scalar = buffer.type.scalar;
  if (header_.is_structured && !key && buffer.type.get_byte_size() == 1) {
    const Array records = read_records();
    Array bytes(scalar, records.size());
    parallel_copy(bytes.data(), records.data(), records.size());
    return bytes;
  }
  const std::vector<NpyField> fields = select_fields(key, buffer);
  check_fields(fields, buffer);
  Array records = read_records();
  if (header_.is_structured) return gather_fields(records, header_.record_size, fields, scalar);
  if (records.scalar() == scalar) return records;
  return records.convert_to(scalar);
}

}  // namespace clbench
