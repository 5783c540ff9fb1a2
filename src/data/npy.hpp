// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/byte_stream.hpp"
#include "data/type.hpp"

namespace clbench {

constexpr std::string_view npy_magic = "\x93NUMPY";

// A named field of a structured dtype. The fields of a nested dtype are named "outer.inner".
struct NpyField {
  std::string name;
  std::string dtype;         // as in the header, such as "<f4"
  std::optional<Type> type;  // a scalar or a complex type; absent if `dtype` is not numeric
  size_t count = 1;          // more than 1 for a subarray
  size_t offset = 0;         // in bytes, within a record

  [[nodiscard]] bool is_big_endian() const { return dtype.starts_with('>'); }
  // Only for a numeric field.
  [[nodiscard]] size_t get_scalar_count() const { return count * type->width; }
};

struct NpyHeader {
  Type type;  // a scalar or a complex type; uchar for a structured dtype
  bool is_structured = false;
  std::vector<NpyField> fields;  // a dtype that is not structured has one, without a name
  size_t record_size = 0;        // in bytes, with padding
  std::vector<size_t> shape;
  size_t count = 0;  // the product of `shape`
  bool is_fortran_order = false;
};

// These leave the position of the input at the first value, and throw an InputError.
NpyHeader read_npy_header(ByteStream& stream);
NpyHeader read_npy_header(std::FILE* file);

[[nodiscard]] std::string format_npy_header(Type type, std::vector<size_t> shape);

}  // namespace clbench
